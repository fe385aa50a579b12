#pragma once

#include <string>

#include "tokload/api/config.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What one decoder remembers between batches of tokens.
struct DecoderState {
  std::string held;      ///< Text of an unfinished token that could not be decoded yet.
  std::string pending;   ///< The decoder's own: bytes of a character, or the previous token.
  bool waiting = false;  ///< The decoder's own: the previous token awaits the next.
  bool inside = false;   ///< Part of the unfinished token has been decoded.
  bool started = false;  ///< The first token is past.
};

}  // namespace tokload::TOKLOAD_DETAIL
