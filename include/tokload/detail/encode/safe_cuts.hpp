#pragma once

#include <array>
#include <string>

#include "tokload/detail/encode/stages.hpp"
#include "tokload/detail/encode/token_matcher.hpp"
#include "tokload/detail/stages/models/make_model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Places where a text can be cut so that its parts encode to the ids of the whole.
///
/// A cut lies between a letter and a separator that two more letters follow. Letters that a stage
/// or an added token could tie to anything further away are left out, so what happens at the
/// separator depends on nothing else, and running the stages on a sample shows whether it is safe.
class SafeCuts {
 public:
  /// The bytes after a cut that decide whether it is one.
  static constexpr std::size_t kLookAhead = 9;

  TOKLOAD_COLD SafeCuts(const Spec& spec, const Stages& stages, const AddedTokens& added,
                        const BuiltModel& model)
      : model_(model) {
    constexpr char32_t kShortI = 0x439;  // The one letter that decomposes.
    CharSet letters =
        ~stages.entangled() - entangled_by(spec.normalizers) - CharSet(kShortI, kShortI);
    letters = letters - entangled_by(added.raw, nullptr) - entangled_by(added.normalized, &stages);
    std::array<std::string, kScripts.size()> samples;
    for (std::size_t script = 0; script < kScripts.size(); ++script) {
      const CharSet some = letters & CharSet(kScripts[script].first, kScripts[script].last);
      if (some.empty() || !survives_normalizers(some, stages)) continue;
      letters_ = letters_ | some;
      utf8::append(samples[script], some.ranges()[0].first);
    }
    for (std::size_t at = 0; at < rules_.size(); ++at) {
      const std::string &left = samples[at / kScripts.size() % kScripts.size()],
                        &right = samples[at % kScripts.size()];
      const std::string_view separator = kSeparators[at / (kScripts.size() * kScripts.size())];
      if (!left.empty() && !right.empty())
        rules_[at] = try_cut(stages, left, concat({separator, right, right}));
    }
  }

  /// If not, the part after a cut needs the path score that the part before it ended with.
  [[nodiscard]] bool are_independent() const { return model_.path == nullptr; }

  /// Whether the cut at `at` lies inside one of the model's pieces, and not between two.
  [[nodiscard]] bool is_inside_piece(std::string_view text, std::size_t at) const {
    return rule_at(text, at).safe == Rule::Safe::UnlessJoined;
  }

  /// The first cut from `at` on, or the size of the text.
  [[nodiscard]] std::size_t next(std::string_view text, std::size_t at) const {
    for (at = std::max<std::size_t>(at, 1); !letters_.empty() && at < text.size(); ++at) {
      if (is_cut(text, at)) return at;
    }
    return text.size();
  }

  /// The last cut, or 0.
  [[nodiscard]] std::size_t last(std::string_view text) const {
    for (std::size_t at = text.size(); !letters_.empty() && at-- > 1;) {
      if (is_cut(text, at)) return at;
    }
    return 0;
  }

 private:
  // Small Latin and Cyrillic letters, and Han; a space, a newline and the full-width comma.
  static constexpr std::array<CharRange, 3> kScripts{
      {{'a', 'z'}, {0x430, 0x44F}, {0x4E00, 0x9FA5}}};
  static constexpr std::array<std::string_view, 3> kSeparators{" ", "\n", "\xEF\xBC\x8C"};

  struct Rule {
    enum class Safe : std::uint8_t { Never, Always, UnlessJoined } safe = Safe::Never;
    char next = 0;  ///< What the model sees after the cut, where that is inside a piece.
  };

  static std::size_t separator_for(char first) { return first == ' ' ? 0 : first == '\n' ? 1 : 2; }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE bool is_cut(std::string_view text, std::size_t at) const {
    if (text[at] != kSeparators[separator_for(text[at])][0]) return false;
    const Rule rule = rule_at(text, at);
    return rule.safe == Rule::Safe::Always || (rule.safe == Rule::Safe::UnlessJoined &&
                                               !model_.junctions->joins(text[at - 1], rule.next));
  }

  [[nodiscard]] TOKLOAD_NOINLINE Rule rule_at(std::string_view text, std::size_t at) const {
    const std::size_t separator = separator_for(text[at]);
    std::string_view after = text.substr(at);
    if (!starts_with(after, kSeparators[separator])) return {};
    after.remove_prefix(kSeparators[separator].size());
    const std::size_t reach = std::min<std::size_t>(at, 3);  // No letter here has more bytes.
    std::string_view before = text.substr(at - reach, reach);
    before.remove_prefix(utf8::char_start(before, before.size() - 1));

    // A letter's size tells its script.
    const std::size_t left = take_letter(before), right = take_letter(after);
    if (left == 0 || !before.empty() || right == 0 || take_letter(after) == 0) return {};
    return rules_[(separator * kScripts.size() + left - 1) * kScripts.size() + right - 1];
  }

  /// The size of the letter that `bytes` start with, which is taken off them; or 0.
  std::size_t take_letter(std::string_view& bytes) const {
    if (bytes.empty()) return 0;
    const utf8::Char first = utf8::decode_checked(bytes);
    bytes.remove_prefix(first.size);
    return letters_.contains(first.code) ? first.size : 0;
  }

  [[nodiscard]] TOKLOAD_COLD Rule try_cut(const Stages& stages, const std::string& left,
                                          const std::string& right) const {
    const std::string whole = stages.pieces_of(left + left + right, false);
    std::string before = stages.pieces_of(left + left, false);
    const std::string after = stages.pieces_of(right, true);
    if (before.empty() || after.empty()) return {};
    if (whole == before + after && are_independent()) return {Rule::Safe::Always};
    before.pop_back();
    if (whole == before + after && model_.junctions && ends_with(before, left))
      return {Rule::Safe::UnlessJoined, after[0]};
    return {};
  }

  TOKLOAD_LOAD_LOOP static std::string spell_out(const CharSet& letters) {
    Buffer<char> all;
    for (const CharRange range : letters.ranges()) {
      char* end = all.room(4 * std::size_t{range.last - range.first + 1});
      for (char32_t code = range.first; code <= range.last; ++code) end += utf8::encode(code, end);
      all.set_end(end);
    }
    return std::string(view(all));
  }

  /// Whether normalizers leave each letter as it is, but for spaces around it.
  TOKLOAD_COLD static bool survives_normalizers(const CharSet& letters, const Stages& stages) {
    if (!stages.normalizes()) return true;
    const std::string all = spell_out(letters);
    Result<std::string> normalized = stages.normalized(all, true);
    if (!normalized) return false;
    if (*normalized != all)
      normalized->erase(std::remove(normalized->begin(), normalized->end(), ' '),
                        normalized->end());
    return *normalized == all;
  }

  TOKLOAD_COLD static CharSet entangled_by(const std::vector<spec::Normalizer>& normalizers) {
    CharSet entangled;
    for (const spec::Normalizer& normalizer : normalizers) {
      if (const auto* replace = std::get_if<spec::Replace>(&normalizer)) {
        const Result<regex::Tree> tree = parse(replace->pattern);
        entangled = entangled | (tree ? regex::alphabet(*tree) : ~CharSet());
      }
      const auto* piece = std::get_if<spec::SentencePieceNormalizer>(&normalizer);
      if (piece != nullptr && !piece->charsmap.empty())
        entangled = entangled | entangled_by(*piece);
    }
    return entangled;
  }

  /// Its rules can be of any length, and unlike Precompiled it does not stop at a grapheme. So a
  /// letter may only start rules, and none that a separator continues.
  TOKLOAD_COLD static CharSet entangled_by(const spec::SentencePieceNormalizer& normalizer) {
    const Result<Charsmap> map = Charsmap::parse(normalizer.charsmap);
    if (!map) return ~CharSet();
    const ByteSet later = map->later_bytes();
    std::string entangled;
    for (const CharRange script : kScripts) {
      for (char32_t code = script.first; code <= script.last; ++code) {
        char bytes[4];
        const std::string_view letter(bytes, utf8::encode(code, bytes));
        Charsmap::Node node = map->root();
        for (const char byte : letter) node = map->child(node, byte_of(byte));
        const auto goes_on = [&](std::string_view separator) {
          return static_cast<bool>(map->child(node, byte_of(separator[0])));
        };
        if (later.contains(byte_of(letter[0])) ||
            std::any_of(kSeparators.begin(), kSeparators.end(), goes_on)) {
          entangled += letter;
        }
      }
    }
    for (const std::string& piece : normalizer.verbatim) {
      for (const std::string_view separator : kSeparators) {
        if (piece.find(separator) != piece.npos) entangled += piece;
      }
    }
    return CharSet::of(entangled);
  }

  /// A token's first and last characters, and those before anything that a separator may become.
  TOKLOAD_COLD static CharSet entangled_by(const TokenMatcher& matcher, const Stages* normalizers) {
    ByteSet separators;
    for (const std::string_view separator : kSeparators) {
      separators.add(byte_of(separator[0]));
      if (normalizers == nullptr) continue;
      const Result<std::string> normalized =
          normalizers->normalized(concat({"a", separator, "a"}), true);
      if (normalized && normalized->size() > 1) separators.add(byte_of((*normalized)[1]));
    }
    std::string entangled;
    for (std::size_t token = 0; token < matcher.tokens().size(); ++token) {
      const std::string_view content = matcher.contents()[token];
      if (content.empty()) continue;
      if (matcher.tokens()[token].single_word && separators.contains(byte_of(content[0])))
        return ~CharSet();
      entangled += content.substr(0, utf8::char_size(content[0]));
      for (std::size_t at = 1; at <= content.size(); ++at) {
        if (at != content.size() && !separators.contains(byte_of(content[at]))) continue;
        utf8::append(entangled, utf8::decode_before(content, at).code);
      }
    }
    return CharSet::of(entangled);
  }

  const BuiltModel& model_;
  CharSet letters_;
  std::array<Rule, kSeparators.size() * kScripts.size() * kScripts.size()> rules_{};
};

}  // namespace tokload::TOKLOAD_DETAIL
