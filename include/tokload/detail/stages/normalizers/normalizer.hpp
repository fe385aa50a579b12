#pragma once

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/growth.hpp"
#include "tokload/detail/support/text.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// One step of normalization. Immutable, so safe to share between threads.
class Normalizer {
 public:
  virtual ~Normalizer() = default;

  /// Edits `text.input()`, which is not empty. If `continues`, the text carries on from an earlier
  /// one, so nothing that belongs to the start of a text (a prefix, stripping on the left) is done.
  virtual Status apply(Rewriter& text, bool continues) const = 0;

  /// Whether what becomes of the characters in `text` may depend on the text before them, or on a
  /// character after them that starts with one of the bytes in `next`.
  [[nodiscard]] virtual bool is_tied(std::string_view /*text*/, std::string_view /*next*/) const {
    return false;
  }
};

inline Status normalized_text_too_long() { return text_grew_too_much("normalized"); }

}  // namespace tokload::TOKLOAD_DETAIL
