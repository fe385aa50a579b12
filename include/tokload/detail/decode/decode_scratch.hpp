#pragma once

#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/support/per_thread.hpp"

namespace tokload::detail {

/// The calling thread's working space, cut back to a bounded size at the end of the scope.
class DecodeScratch {
 public:
  struct Space {
    Buffer<char> text, tail;
    TokenBatch batch;
    ChainState state;
    bool chain_ran = false;
  };

  DecodeScratch() : space_(of_thread()) {}
  DecodeScratch(const DecodeScratch&) = delete;
  DecodeScratch& operator=(const DecodeScratch&) = delete;
  ~DecodeScratch() {
    space_.text.release_above(kDecodeScratchBytes);
    if (space_.chain_ran) release_chain_space();
  }
  Space& operator*() const { return space_; }

 private:
  static Space& of_thread() { return per_thread<Space>(); }

  TOKLOAD_NOINLINE void release_chain_space() {
    space_.chain_ran = false;
    space_.tail.release_above(kDecodeScratchBytes);
    for (StringsBuilder* list : {&space_.batch.tokens, &space_.batch.spare}) {
      list->bytes.release_above(kDecodeScratchBytes);
      list->offsets.release_above(kDecodeScratchBytes);
    }
    std::size_t held = 0;
    for (const DecoderState& state : space_.state) {
      held += state.held.capacity() + state.pending.capacity();
    }
    if (held > kDecodeScratchBytes) space_.state.clear();
  }

  Space& space_;
};

}  // namespace tokload::detail
