#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "tokload/detail/regex/backtracker.hpp"
#include "tokload/detail/regex/compiler.hpp"
#include "tokload/detail/regex/literal_search.hpp"
#include "tokload/detail/support/errors.hpp"

#if TOKLOAD_HAS_RE2
#include "tokload/detail/regex/re2_executor.hpp"
#endif

namespace tokload::TOKLOAD_DETAIL {

/// A compiled pattern. Immutable, and safe to share between threads.
///
/// The backtracker runs a pattern unless its shape makes RE2 the faster. Where the backtracker's
/// budget runs out, RE2 finishes the text if it can express the pattern. So such patterns get RE2's
/// linear searches, and no load waits for RE2 to compile.
class Regex {
 public:
  TOKLOAD_COLD static Result<Regex> compile(const regex::Tree& tree) {
    Regex compiled;
    if (const auto text = regex::as_literal(tree); text && !text->empty()) {
      compiled.literal_.emplace(*text);
      return compiled;
    }
    TOKLOAD_ASSIGN(compiled.program_, regex::Compiler().compile(tree));
#if TOKLOAD_HAS_RE2
    compiled.re2_ = std::make_unique<regex::Re2Executor>(tree);
    compiled.re2_goes_first_ = regex::is_faster_on_re2(tree);
#endif
    return compiled;
  }

  /// Appends the matches that `tokenizers` finds in valid UTF-8: empty ones too, but not right
  /// after another match, and none at all in an empty text. If the text `continues` an earlier
  /// one, \A and ^ do not hold at its start. Fails only if the budget of steps runs out.
  Status find_all(std::string_view padded, Buffer<Range>& matches, bool continues = false) const {
    TOKLOAD_ASSERT(is_padded(padded));
    if (literal_) {
      literal_->find_all(padded, matches);
    } else if (!padded.empty() && may_match(padded)) {
      return search_all(padded, matches, continues);
    }
    return {};
  }

  /// A position from `at` on, before which no match starts, however the text is cut into pieces.
  [[nodiscard]] std::size_t earliest_match(std::string_view padded, std::size_t at) const {
    const ByteSet& first_bytes = program_.first_bytes;
    if (literal_ || first_bytes.contains(regex::kEndOfText)) return at;
    return first_bytes.contains(byte_of(padded[at])) ? at : simd::find(padded, at, first_bytes);
  }

 private:
  Regex() = default;

  /// Turns away most short texts without setting up a search.
  [[nodiscard]] bool may_match(std::string_view padded) const {
    const ByteSet& first_bytes = program_.first_bytes;
    if (first_bytes.contains(byte_of(padded[0]))) return true;
    if (program_.starts == regex::Starts::AtFirstPosition) return false;
    return padded.size() > simd::kBlock || first_bytes.contains(regex::kEndOfText) ||
           simd::find(padded, 0, first_bytes) < padded.size();
  }

  TOKLOAD_NOINLINE Status search_all(std::string_view padded, Buffer<Range>& matches,
                                     bool continues) const {
    regex::Cursor cursor;
    if (re2_goes_first_ && re2_->find_matches(padded, cursor, matches)) return {};
    regex::Backtracker backtracker(program_, padded, continues);
    if (regex::find_matches(backtracker, padded, cursor, matches)) return {};
    if (re2_ && re2_->find_matches(padded, cursor, matches)) return {};
    return fail(ErrorCode::LimitExceeded,
                {"a regular expression of the tokenizer backtracks too much on the text at ",
                 quote(padded.substr(cursor.from))});
  }

  std::optional<regex::LiteralSearch> literal_;
  regex::Program program_;
  std::unique_ptr<const regex::OptionalExecutor> re2_;  ///< Null in a build without RE2.
  bool re2_goes_first_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
