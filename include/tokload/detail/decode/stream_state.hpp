#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokload/detail/decode/space_tidier.hpp"
#include "tokload/detail/decode/stop_strings.hpp"
#include "tokload/detail/stages/decoders/decoder_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// All that a stream remembers. StreamDecoder works on it.
struct StreamState {
  StreamState(bool skips_special, std::vector<std::string> stop_strings)
      : skip_special(skips_special), stops(std::move(stop_strings)) {}

  bool skip_special;
  bool timestamps = false;
  bool at_rest = false;             ///< The table can stand in for the chain.
  std::vector<DecoderState> chain;  ///< Empty before the first token of a text.
  std::string owed;                 ///< The end of the prompt's text, which the chain still holds.
  std::string text;                 ///< What the last call gave out, and then what it held back.
  std::size_t given = 0;
  std::optional<SpaceTidier> tidier;  ///< If spaces are cleaned up.
  StopStrings stops;
  std::optional<std::size_t> stopped_by;
};

}  // namespace tokload::TOKLOAD_DETAIL
