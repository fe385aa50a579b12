#pragma once

#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What one thread decodes with.
struct DecodeScratch {
  static constexpr Slot kSlot = Slot::Decoding;

  Buffer<char> text, tail;
  TokenBatch batch;
  ChainState state;
  bool chain_ran = false;

  [[nodiscard]] std::size_t bytes_held() const { return sum_of_bytes(text, tail); }
};

}  // namespace tokload::TOKLOAD_DETAIL
