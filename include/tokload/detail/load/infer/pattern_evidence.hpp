// What a byte-level vocabulary shows of its split pattern: training never merges across a cut, so
// a pattern that cuts a token made by merging is not the one that it was trained with.
#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/families/pre_table.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/spec/spec.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// For each id, 1 if merging makes that token.
TOKLOAD_NOINLINE inline Buffer<std::uint8_t> made_by_merging(const Spec& spec) {
  const auto& bpe = std::get<spec::Bpe>(spec.model);
  Buffer<std::uint8_t> made(spec.vocabulary.size(), bpe.order == spec::Bpe::Order::Merges ? 0 : 1);
  for (const spec::Merge& merge : bpe.merges) made[to_u32(merge.result)] = 1;
  return made;
}

class PatternEvidence {
 public:
  TOKLOAD_COLD explicit PatternEvidence(const Spec& spec) {
    const spec::Vocabulary& vocabulary = spec.vocabulary;
    const Buffer<std::uint8_t> made = made_by_merging(spec);
    Buffer<char> bytes;
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      if (vocabulary.kinds[id] != TokenKind::Normal) continue;
      bytes.clear();
      if (!unspell_bytes(vocabulary.spellings()[id], bytes))
        append(bytes, vocabulary.spellings()[id]);
      const std::string_view token = view(bytes);
      if (token.size() < 2) continue;
      if (made[id] == 0) has_unmade_spaces_ |= token.find_first_not_of(" \t\r\n") == token.npos;
      if (made[id] != 0 && simdjson::validate_utf8(token)) tokens_.push_back(token);
    }
  }

  /// Whether a pattern that a config implies is believable. Published vocabularies have up to one
  /// token in a hundred that their own pattern cuts, and a small one proves little.
  [[nodiscard]] bool allows(const pre::Row& row) const {
    return cuts_at_most(row, std::max<std::size_t>(tokens_.size() / 40, 1000));
  }

  /// The usual pattern that cuts no token, if there is one or one refines all the others. The
  /// error says what the tokens show instead.
  [[nodiscard]] TOKLOAD_COLD Result<const pre::Row*> decide() const {
    // The rows imply nothing but a pattern.
    static constexpr struct {
      std::string_view name, refines;
    } kUsual[] = {
        {"gpt-2", ""},         {"starcoder", "gpt-2"}, {"falcon", "gpt-2"},      {"dbrx", ""},
        {"stablelm2", "dbrx"}, {"minimax-m2", ""},     {"tekken", "minimax-m2"},
    };
    if (has_unmade_spaces_) {
      return fail(ErrorCode::MissingFact, {"its runs of spaces come from no merge"});
    }
    std::vector<std::size_t> fitting;
    std::string names;
    for (std::size_t at = 0; at < std::size(kUsual); ++at) {
      if (!cuts_at_most(*pre::find(kUsual[at].name), 0)) continue;
      names += concat({fitting.empty() ? "" : ", ", kUsual[at].name});
      fitting.push_back(at);
    }
    if (fitting.empty()) return fail(ErrorCode::MissingFact, {"its tokens fit no usual pattern"});
    const auto& finest = kUsual[fitting.back()];
    if (fitting.size() == 1 || (fitting.size() == 2 && finest.refines == kUsual[fitting[0]].name)) {
      return pre::find(finest.name);
    }
    return fail(ErrorCode::MissingFact, {"its tokens fit several patterns (", names, ")"});
  }

 private:
  [[nodiscard]] TOKLOAD_NOINLINE bool cuts_at_most(const pre::Row& row, std::size_t allowed) const {
    Buffer<Range> matches;
    for (const pre::Step& step : row.steps) {
      if (step.op < pre::Op::Split || step.pattern.empty()) continue;
      const Result<Regex> regex =
          compile({std::string(step.pattern), spec::Pattern::Syntax::Oniguruma});
      if (!regex) return false;
      // A token that the earlier steps left whole reaches this one whole.
      for (std::size_t at = 0; at < tokens_.size(); ++at) {
        matches.clear();
        const bool whole = regex->find_all(tokens_[at], matches) &&
                           (matches.empty() || matches[0].size() == tokens_[at].size());
        if (!whole && allowed-- == 0) return false;
      }
    }
    return true;
  }

  StringsBuilder tokens_;  // As text: those made by merging that are whole characters.
  bool has_unmade_spaces_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
