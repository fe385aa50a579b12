// Tells from a pattern's tree whether a scanner can run it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/regex/analysis.hpp"
#include "tokload/detail/regex/parser.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/stages/pre_tokenizers/split_family.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Reads a pattern's alternatives in order, and compares each with the trees of known ones.
class FamilyRecognizer {
 public:
  static std::optional<SplitFamily> recognize(const regex::Tree& pattern) {
    FamilyRecognizer reader(pattern);
    if (!reader.read_words() || !reader.read_numbers() || !reader.read_punctuation() ||
        !reader.read_white_space()) {
      return std::nullopt;
    }
    return std::move(reader.family_);
  }

  /// The set of a pattern such as "[a-z]+" or "\p{N}{1,3}", if it takes from 1 to `most` of it.
  static const CharSet* run_of(const regex::Tree& pattern, std::uint32_t most) {
    const bool is_run = pattern.kind == regex::Kind::Repeat &&
                        pattern.greed != regex::Greed::Lazy && pattern.min == 1 &&
                        pattern.max == most && pattern.child().kind == regex::Kind::Set;
    return is_run ? &pattern.child().set : nullptr;
  }

  /// The sets of a pattern such as "[a-z]+|[0-9]+", if no two overlap. Otherwise none.
  TOKLOAD_COLD static std::vector<CharSet> groups_of(const regex::Tree& pattern) {
    std::vector<CharSet> groups;
    CharSet all;
    for (const regex::Tree& choice : regex::parts_of(pattern, regex::Kind::Alternation)) {
      const CharSet* run = run_of(choice, regex::kUnbounded);
      if (run == nullptr || !(all & *run).empty()) return {};
      all = all | groups.emplace_back(*run);
    }
    return groups;
  }

  /// The first set of a pattern such as " ?[a-z]+".
  static const CharSet* leaders_of(const regex::Tree& pattern) {
    if (pattern.kind != regex::Kind::Sequence || pattern.children.size() != 2 ||
        run_of(pattern.children[1], regex::kUnbounded) == nullptr)
      return nullptr;
    const regex::Tree& first = pattern.children[0];
    const bool is_optional = first.kind == regex::Kind::Repeat &&
                             first.greed == regex::Greed::Greedy && first.min == 0 &&
                             first.max == 1 && first.child().kind == regex::Kind::Set;
    return is_optional ? &first.child().set : nullptr;
  }

 private:
  using Tree = regex::Tree;
  using Words = SplitFamily::Words;
  using Contractions = SplitFamily::Contractions;

  TOKLOAD_COLD explicit FamilyRecognizer(const Tree& pattern) {
    for (const Tree& choice : regex::parts_of(pattern, regex::Kind::Alternation)) {
      relax(choices_.emplace_back(choice));
    }
  }

  /// Makes a possessive repeat greedy where nothing after it could use what it gave back.
  TOKLOAD_COLD static void relax(Tree& choice) {
    const Span<Tree> items =
        choice.kind == regex::Kind::Sequence ? Span<Tree>(choice.children) : Span<Tree>(&choice, 1);
    for (std::size_t at = 0; at < items.size(); ++at) {
      if (items[at].greed != regex::Greed::Possessive) continue;
      const auto is_apart = [&](const Tree& later) {
        return later.kind == regex::Kind::Repeat &&
               (regex::alphabet(later) & regex::alphabet(items[at])).empty();
      };
      if (std::all_of(&items[at] + 1, items.end(), is_apart))
        items[at].greed = regex::Greed::Greedy;
    }
  }

  static Tree tree_of(std::string_view pattern) {
    return *regex::parse(pattern, regex::Syntax::Tiktoken);
  }
  static CharSet set_of(std::string_view pattern) { return tree_of(pattern).set; }

  /// Passes the next alternative if it is `pattern`, with `sets` in its repeats after the first.
  bool take(std::string_view pattern, std::initializer_list<const CharSet*> sets = {}) {
    if (next_ == choices_.size()) return false;
    Tree known = tree_of(pattern);
    std::size_t repeat = 1;
    for (const CharSet* set : sets) known.children[repeat++].children[0].set = *set;
    if (choices_[next_] != known) return false;
    ++next_;
    return true;
  }

  /// Every text that starts with one of `starts` and goes on with a match of a small, finite tree.
  TOKLOAD_COLD static bool spell_out(const Tree& tree, std::vector<std::string>& starts) {
    constexpr std::size_t kMost = 64;
    if (tree.kind == regex::Kind::Sequence) {
      return std::all_of(tree.children.begin(), tree.children.end(),
                         [&](const Tree& item) { return spell_out(item, starts); });
    }
    std::vector<std::string> texts;
    if (tree.kind == regex::Kind::Alternation) {
      for (const Tree& choice : tree.children) {
        std::vector<std::string> some = starts;
        if (!spell_out(choice, some) || texts.size() > kMost) return false;
        for (std::string& text : some) texts.push_back(std::move(text));
      }
    }
    if (tree.kind == regex::Kind::Set) {
      for (const CharRange range : tree.set.ranges()) {
        for (char32_t code = range.first; code <= range.last; ++code) {
          if (texts.size() > kMost) return false;
          for (const std::string& start : starts) utf8::append(texts.emplace_back(start), code);
        }
      }
    }
    starts = std::move(texts);
    return !starts.empty();
  }

  /// Compared as sets of texts, since they are spelled in many ways and none starts another.
  TOKLOAD_COLD static Contractions contractions_of(const Tree& tree) {
    constexpr std::pair<Contractions, std::string_view> kKnown[] = {
        {Contractions::Small, "'(?:[sdmt]|ll|ve|re)"},
        {Contractions::AnyAsciiCase, "'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE])"},
        {Contractions::AnyCase, "'(?i:[sdmt]|ll|ve|re)"}};
    std::vector<std::string> texts(1);
    if (!spell_out(tree, texts)) return Contractions::None;
    for (const auto& [contractions, pattern] : kKnown) {
      std::vector<std::string> known(1);
      spell_out(tree_of(pattern), known);
      if (std::is_permutation(texts.begin(), texts.end(), known.begin(), known.end()))
        return contractions;
    }
    return Contractions::None;
  }

  TOKLOAD_COLD void read_tags() {
    for (; next_ < choices_.size(); ++next_) {
      std::optional<std::string> tag = regex::as_literal(choices_[next_]);
      if (!tag || !starts_with(*tag, "<") ||
          !(regex::alphabet(choices_[next_]) & unicode::white_space()).empty())
        return;
      family_.tags.push_back(*std::move(tag));
    }
  }

  TOKLOAD_COLD bool read_words() {
    read_tags();
    const std::size_t tag_count = next_;
    Tree leading(regex::Kind::Alternation);
    for (std::vector<std::string> texts(1);
         next_ < choices_.size() && spell_out(choices_[next_], texts); texts.assign(1, "")) {
      leading.add(Tree(choices_[next_++]));
    }
    family_.contractions = contractions_of(leading);
    if (next_ != tag_count && family_.contractions == Contractions::None) return false;

    family_.drops_spaces = take(R"(\p{L}+)");
    if (family_.drops_spaces) return set_words(Words::Gpt2, R"(\p{L})");
    if (tag_count != 0) return false;
    if (take(R"([^\r\n\p{L}\p{N}]?\p{L}+)")) return set_words(Words::Llama3, R"(\p{L})");
    if (take(R"( ?\p{L}+)")) return set_words(Words::Gpt2, R"(\p{L})");
    if (take(R"([^\r\n\p{L}\p{N}]?[\p{L}\p{M}]+)"))
      return set_words(Words::Llama3, R"([\p{L}\p{M}])");
    if (take(R"([^\r\n\p{L}\p{N}]?(?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+)")) {
      marks_ = set_of(R"(\p{M})");
      return set_words(Words::Phrases, R"([\p{L}\p{M}])");
    }
    if (next_ != 0) return false;
    if (take(R"([!-/:-@\[-`{-~][A-Za-z]+)")) {
      return take(R"([^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+)") &&
             set_words(Words::DeepSeek, R"([\p{L}\p{M}])");
    }
    return read_cased_words();
  }

  TOKLOAD_COLD bool read_cased_words() {
    if (take(R"(\p{Han}+)")) family_.islands = set_of(R"(\p{Han})");
    if (choices_.size() < next_ + 2) return false;
    std::vector<Tree>&first = choices_[next_].children, &second = choices_[next_ + 1].children;
    if (first.size() == 4 && second.size() == 4) {
      const Tree& ending = first[3];
      const bool optional = ending.kind == regex::Kind::Repeat &&
                            ending.greed != regex::Greed::Lazy && ending.min == 0 &&
                            ending.max == 1;
      if (!optional || ending != second[3]) return false;
      family_.contractions = contractions_of(ending.child());
      if (family_.contractions == Contractions::None) return false;
      first.pop_back();
      second.pop_back();
    }
    family_.words = Words::Cased;
    family_.letters = set_of(R"([\p{L}\p{M}])") - family_.islands;
    family_.capitals = set_of(R"([\p{Lu}\p{Lt}])");
    family_.caseless = set_of(R"([\p{Lm}\p{Lo}\p{M}])") - family_.islands;
    marks_ = set_of(R"(\p{M})");
    const CharSet upper = family_.capitals | family_.caseless,
                  lower = family_.letters - family_.capitals;
    return take(R"([^\r\n\p{L}\p{N}]?U*w+)", {&upper, &lower}) &&
           take(R"([^\r\n\p{L}\p{N}]?U+w*)", {&upper, &lower});
  }

  bool set_words(Words words, std::string_view letters) {
    family_.words = words;
    family_.letters = set_of(letters);
    return true;
  }

  TOKLOAD_COLD bool read_numbers() {
    if (family_.words == Words::DeepSeek) return true;
    family_.digits = set_of(R"(\p{N})");
    family_.digit_group = take(R"(\p{N}{1,3})") ? 3 : take(R"(\p{N})") ? 1 : SplitFamily::kAnyCount;
    if (family_.digit_group != SplitFamily::kAnyCount || take(R"(\p{N}+)")) return true;
    family_.space_leads_digits = take(R"( ?\p{N}+)");
    return family_.space_leads_digits && !family_.drops_spaces;
  }

  TOKLOAD_COLD bool read_punctuation() {
    using Tail = SplitFamily::Tail;
    family_.spaces = unicode::white_space();
    family_.punctuation =
        family_.words == Words::DeepSeek
            ? set_of(R"([\p{P}\p{S}])")
            : ~(family_.spaces | family_.digits | set_of(R"(\p{L})") | family_.letters) | marks_;
    if (family_.drops_spaces) return take(R"([^\s\p{L}\p{N}]+)");
    for (const auto& [tail, pattern] :
         {std::pair{Tail::Newlines, R"( ?x+[\r\n]*)"},
          std::pair{Tail::NewlinesAndSlashes, R"( ?x+[\r\n/]*)"},
          std::pair{Tail::OneNewline, R"( ?x+[\r\n/]?)"}, std::pair{Tail::None, " ?x+"}}) {
      family_.tail = tail;
      if (take(pattern, {&family_.punctuation})) return true;
    }
    return false;
  }

  TOKLOAD_COLD bool read_white_space() {
    if (family_.drops_spaces) return next_ == choices_.size();
    family_.last_space_whole = take(R"(\s++$)") || take(R"(\s+$)");
    family_.newlines_end_space = take(R"(\s*[\r\n]+)") || take(R"(\s*[\r\n])");
    return take(R"(\s+(?!\S))") && (take(R"(\s+)") || take(R"(\s)")) && next_ == choices_.size();
  }

  std::vector<Tree> choices_;
  std::size_t next_ = 0;
  SplitFamily family_;
  CharSet marks_;  ///< Letters that are punctuation too.
};

}  // namespace tokload::TOKLOAD_DETAIL
