#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/stages/pre_tokenizers/byte_level.hpp"
#include "tokload/detail/stages/pre_tokenizers/class_split.hpp"
#include "tokload/detail/stages/pre_tokenizers/fixed_length.hpp"
#include "tokload/detail/stages/pre_tokenizers/join_words.hpp"
#include "tokload/detail/stages/pre_tokenizers/metaspace.hpp"
#include "tokload/detail/stages/pre_tokenizers/recognize.hpp"
#include "tokload/detail/stages/pre_tokenizers/scanner.hpp"
#include "tokload/detail/stages/pre_tokenizers/seam.hpp"
#include "tokload/detail/stages/pre_tokenizers/split.hpp"
#include "tokload/detail/stages/pre_tokenizers/unicode_scripts.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct PreTokenizers {
  std::vector<std::unique_ptr<const PreTokenizer>> steps;
  std::vector<SeamRule> seam_rules;  ///< The same stages, as they treat a cut.
};

/// Turns stages into steps, choosing the fastest for the shape of each.
class PreTokenizerMaker {
 public:
  /// With `last_is_folded`, the last stage leaves its respelling to the vocabulary.
  TOKLOAD_COLD static Result<PreTokenizers> make(Span<const spec::PreTokenizer> stages,
                                                 bool last_is_folded,
                                                 Edition edition = Edition::Tokenizers0) {
    PreTokenizerMaker maker;
    maker.edition_ = edition;
    for (const spec::PreTokenizer& stage : stages) {
      maker.folded_ = last_is_folded && &stage + 1 == stages.end();
      TOKLOAD_TRY(std::visit([&](const auto& one) { return maker.add(one); }, stage));
      maker.follows_whitespace_split_ = std::holds_alternative<spec::WhitespaceSplit>(stage);
    }
    return std::move(maker.made_);
  }

 private:
  using Behavior = spec::Behavior;

  /// The last steps, where a scanner that follows could do their work in its own pass.
  struct CutFirst {
    std::size_t step_count = 0;
    CharSet digits, islands;
    std::uint32_t digit_group = 0;
  };

  template <class Step, class... Args>
  Status push(Args&&... args) {
    return push(std::unique_ptr<const PreTokenizer>(new Step(std::forward<Args>(args)...)));
  }
  TOKLOAD_NOINLINE Status push(std::unique_ptr<const PreTokenizer> step) {
    made_.steps.push_back(std::move(step));
    cut_first_ = {};
    return {};
  }
  TOKLOAD_COLD TOKLOAD_NOINLINE Status push_classes(const CharSet& dropped, const CharSet& alone,
                                                    const CharSet& grouped,
                                                    const CharSet& leaders = {}) {
    return push<ClassSplit>(ClassSplit::Classes{dropped, alone, {grouped}, leaders});
  }

  TOKLOAD_COLD Status push_metaspace(const Metaspace::Options& options) {
    made_.seam_rules.emplace_back(MarkRule{options});
    return push<Metaspace>(options);
  }

  /// A stage that drops one class of characters, sets each of a second apart, and groups a third.
  Status add_classes(const CharSet& dropped, const CharSet& alone, const CharSet& grouped) {
    made_.seam_rules.emplace_back(SplitRule{regex::Tree(dropped), Behavior::Removed});
    made_.seam_rules.emplace_back(SplitRule{regex::Tree(alone), Behavior::Isolated});
    made_.seam_rules.emplace_back(SplitRule{regex::Tree(grouped), Behavior::Contiguous});
    return push_classes(dropped, alone, grouped);
  }

  Status add(spec::Whitespace /*stage*/) {
    return add_classes(unicode::white_space(), {}, unicode::word_chars());
  }
  Status add(spec::WhitespaceSplit /*stage*/) {
    return add_classes(unicode::white_space(), {}, {});
  }
  Status add(spec::BertPreTokenizer /*stage*/) {
    return add_classes(unicode::white_space(), unicode::bert_punctuation(edition_), {});
  }
  Status add(const spec::CharDelimiterSplit& stage) {
    return add_classes(CharSet::of(stage.delimiter), {}, {});
  }
  Status add(spec::Digits stage) {
    return add_split(regex::Tree(unicode::numeric(edition_)),
                     stage.individual ? Behavior::Isolated : Behavior::Contiguous, false);
  }
  Status add(spec::Punctuation stage) {
    // `tokenizers` 1.0 has its newer table only for these two.
    const bool is_apart =
        stage.behavior == Behavior::Isolated || stage.behavior == Behavior::Removed;
    const Edition edition = is_apart ? edition_ : Edition::Tokenizers0;
    return add_split(regex::Tree(unicode::bert_punctuation(edition)), stage.behavior, false);
  }

  Status add(spec::UnicodeScripts /*stage*/) {
    made_.seam_rules.emplace_back(WholePieceRule{});
    return push<UnicodeScripts>();
  }
  Status add(spec::FixedLength stage) {
    made_.seam_rules.emplace_back(WholePieceRule{});
    return push<FixedLength>(stage.length);
  }
  Status add(const spec::JoinWords& stage) {
    made_.seam_rules.emplace_back(WholePieceRule{});
    return push<JoinWords>(stage.mark);
  }

  Status add(const spec::Metaspace& stage) {
    const std::string_view mark = folded_ ? std::string_view(" ") : stage.replacement;
    return push_metaspace({folded_ ? stage.replacement : " ", std::string(mark), stage.prepend,
                           stage.split, folded_ && follows_whitespace_split_, edition_});
  }

  Status add(spec::ByteLevel stage) {
    if (stage.add_prefix_space)
      TOKLOAD_TRY(push_metaspace({"", " ", spec::Metaspace::Prepend::Always, false, false}));
    if (stage.use_regex)
      TOKLOAD_TRY(add(spec::Split{{std::string(kGpt2Pattern), spec::Pattern::Syntax::Oniguruma}}));
    if (folded_) return {};
    made_.seam_rules.emplace_back(SpellRule{});
    return push<SpellBytes>();
  }

  TOKLOAD_COLD Status add(const spec::Split& stage) {
    TOKLOAD_ASSIGN(const regex::Tree tree, parse(stage.pattern));
    const Status added = add_split(tree, stage.behavior, stage.invert);
    return added ? Status() : in_pattern(stage.pattern, added.error());
  }

  TOKLOAD_COLD Status add_split(const regex::Tree& tree, Behavior behavior, bool invert) {
    made_.seam_rules.emplace_back(SplitRule{tree, behavior, invert});
    const bool isolates = behavior == Behavior::Isolated;
    const bool keeps_matches = behavior == Behavior::Removed && invert;
    if (std::optional<SplitFamily> family = FamilyRecognizer::recognize(tree)) {
      const bool leaves_gaps = family->words == SplitFamily::Words::DeepSeek;
      if ((isolates && !family->drops_spaces) || (keeps_matches && !leaves_gaps))
        return add_scanner(*std::move(family));
    }

    CutFirst cut_first = std::move(cut_first_);
    const bool single = tree.kind == regex::Kind::Set;
    const CharSet* run = FamilyRecognizer::run_of(tree, regex::kUnbounded);
    if ((single && behavior == Behavior::Contiguous) || (run != nullptr && isolates)) {
      TOKLOAD_TRY(push_classes({}, {}, single ? tree.set : *run));
      if (cut_first.step_count == 1)
        cut_first_ = {2, cut_first.digits, single ? tree.set : *run, cut_first.digit_group};
    } else if (single && isolates) {
      TOKLOAD_TRY(push_classes({}, tree.set, {}));
      cut_first_ = {1, tree.set, {}, 1};
    } else if (run != nullptr && keeps_matches) {
      TOKLOAD_TRY(push_classes(~*run, {}, {}));
    } else if (std::vector<CharSet> groups = FamilyRecognizer::groups_of(tree);
               !groups.empty() && groups.size() <= ClassSplit::kMostGroups && isolates) {
      TOKLOAD_TRY(push<ClassSplit>(ClassSplit::Classes{{}, {}, std::move(groups), {}}));
    } else if (const CharSet* leaders = FamilyRecognizer::leaders_of(tree); leaders && isolates) {
      TOKLOAD_TRY(push_classes({}, {}, tree.children[1].child().set, *leaders));
    } else {
      TOKLOAD_ASSIGN(Regex regex, Regex::compile(tree));
      TOKLOAD_TRY(push<Split>(std::move(regex), behavior, invert));
      if (const CharSet* three = FamilyRecognizer::run_of(tree, 3); three != nullptr && isolates)
        cut_first_ = {1, *three, {}, 3};
    }
    return {};
  }

  Status add_scanner(SplitFamily family) {
    if (can_cut_first(family)) {
      made_.steps.resize(made_.steps.size() - cut_first_.step_count);
      family.digits_cut_first = true;
      family.digits = cut_first_.digits;
      family.digit_group = cut_first_.digit_group;
      family.punctuation = family.punctuation - family.digits;
      if (!cut_first_.islands.empty()) family.islands = cut_first_.islands;
    }
    return push<Scanner>(std::move(family));
  }

  /// Each group of digits must be one word to the scanner, and islands must be beyond ASCII.
  /// "\s+$" would have to be tried before each of them, which the scanner does only for pieces.
  [[nodiscard]] TOKLOAD_COLD bool can_cut_first(const SplitFamily& family) const {
    const CharSet &digits = cut_first_.digits, &islands = cut_first_.islands;
    if (cut_first_.step_count == 0 || family.drops_spaces || family.last_space_whole ||
        (digits != unicode::numeric(edition_) && digits != *unicode::property("N")))
      return false;
    if (family.words != SplitFamily::Words::DeepSeek)
      return cut_first_.digit_group == 1 && islands.empty() && family.islands.empty();
    return (islands & (digits | family.spaces | CharSet(0, 0x7F))).empty();
  }

  PreTokenizers made_;
  CutFirst cut_first_;
  Edition edition_ = Edition::Tokenizers0;
  bool folded_ = false;
  bool follows_whitespace_split_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
