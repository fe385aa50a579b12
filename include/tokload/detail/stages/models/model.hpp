#pragma once

#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Where a model puts its tokens, and memory for it to work in.
struct ModelOutput {
  Buffer<TokenId> ids;
  /// If `wants_spans`, the bytes of the word that each new id covers.
  Buffer<Range> spans;
  bool wants_spans = false;
  Buffer<std::uint64_t> scratch;

  void clear(bool with_spans) {
    ids.clear();
    spans.clear();
    wants_spans = with_spans;
  }

  TOKLOAD_ALWAYS_INLINE void add(TokenId id, std::size_t begin, std::size_t end) {
    ids.push_back(id);
    if (wants_spans) spans.push_back({to_u32(begin), to_u32(end)});
  }

  /// Makes the last token but one cover the last as well.
  void fuse_last_two() {
    ids.pop_back();
    if (!wants_spans) return;
    spans[spans.size() - 2].end = spans.back().end;
    spans.pop_back();
  }

  /// Uninitialised space for `count` elements, until the next call.
  template <class T>
  T* reserve_scratch(std::size_t count) {
    return reinterpret_cast<T*>(scratch.room(count * sizeof(T) / sizeof(std::uint64_t) + 1));
  }
};

/// Turns a word into tokens. Immutable, so safe to share between threads.
class Model {
 public:
  virtual ~Model() = default;

  /// Appends the tokens of `word`, which is not empty and may be over-read by kPadding.
  virtual Status encode(std::string_view word, ModelOutput& out) const = 0;

  /// Appends the ids of each word, and sets `ends[i]` to the size of `out.ids` after word `i`.
  virtual Status encode_many(Span<const std::string_view> words, ModelOutput& out,
                             std::uint32_t* ends) const {
    for (const std::string_view word : words) {
      TOKLOAD_TRY(encode(word, out));
      *ends++ = to_u32(out.ids.size());
    }
    return {};
  }

  /// The bytes of a word that `id` usually covers, and never more than it does. So if the widths
  /// of a word's tokens add up to its size, they give the spans.
  [[nodiscard]] virtual std::size_t width(TokenId id) const = 0;

  /// Whether it cuts a word into units by itself, so that `can_cut` may hold.
  [[nodiscard]] virtual bool has_units() const { return false; }

  /// Whether a word may be cut where it has just had `before`, and `next` follows.
  [[nodiscard]] virtual bool can_cut(std::string_view /*before*/, char32_t /*next*/) const {
    return false;
  }

 protected:
  TOKLOAD_COLD static Error no_unknown_token(std::string_view text) {
    return fail(
        ErrorCode::InvalidArgument,
        {"cannot encode ", quote(text), ": the vocabulary has neither it nor an unknown token"});
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
