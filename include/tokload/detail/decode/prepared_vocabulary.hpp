// What decoding builds at its first use.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "tokload/detail/decode/decode_table.hpp"
#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/vocabulary/decode_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A vocabulary that has been through a chain of decoders.
class PreparedVocabulary {
 public:
  PreparedVocabulary(DecodeVocabulary source, const DecoderChain& chain)
      : vocabulary(std::move(source)), tabular(chain.shape().tabular) {
    vocabulary.index_added_tokens();
    table = DecodeTable(rewrite_tokens(chain), chain.shape().watched);
    for (const AddedToken& token : vocabulary.added()) {
      if (token.special) table.mark_special(DecodeVocabulary::id_of(token));
    }
    if (chain.shape().start_matters) {
      lost_at_start = std::make_unique<std::atomic<std::uint8_t>[]>(vocabulary.size());
    }
  }

  DecodeVocabulary vocabulary;
  DecodeTable table;
  bool tabular;  ///< The table can stand in for a chain at rest.
  /// For each id that has begun a text and left the chain at rest, 1 + the number of leading
  /// bytes that it lost there. Otherwise 0.
  std::unique_ptr<std::atomic<std::uint8_t>[]> lost_at_start;

 private:
  /// If the chain fails on a token, that and the rest get no bytes, and the table is not used.
  Strings rewrite_tokens(const DecoderChain& chain) {
    StringsBuilder bytes;
    bytes.bytes.room(vocabulary.model_bytes());
    bytes.offsets.room(vocabulary.size());
    TokenBatch scratch;
    bool failed = false;
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      const DecodeVocabulary::Entry token = vocabulary[id];
      if (token.kind != TokenKind::Hole && !failed) {
        failed = !chain.rewrite({token.spelling, token.kind}, scratch, bytes.bytes);
        if (failed) bytes.bytes.resize(bytes.offsets.back());
      }
      bytes.close();
    }
    if (failed) tabular = false;
    return std::move(bytes).finish();
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
