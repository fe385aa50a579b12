// Ids to text. The chain of decoders defines the result, and there is one short cut: while the
// chain is at rest, past the start of the text and holding nothing back, the table can stand in for
// it. So the chain takes the first tokens, the table the middle, and the chain whatever is left:
// the last token if that is treated differently, or all the rest if the table's result is in doubt.
// What a first token gives is remembered. A stream follows the same rule, a token at a time.
#pragma once

#include <string>
#include <utility>

#include "tokload/api/decode_options.hpp"
#include "tokload/detail/decode/first_tokens.hpp"
#include "tokload/detail/decode/transcripts.hpp"
#include "tokload/detail/support/lazy.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The buffers of a call.
struct DecodeScratch {
  static constexpr Slot kSlot = Slot::Decoding;

  Buffer<char> text;
  Buffer<TokenId> shown_ids;
  TokenBatch batch;
  ChainState state;

  [[nodiscard]] std::size_t bytes_held() const {
    std::size_t held = sum_of_bytes(text, shown_ids, batch);
    for (const DecoderState& each : state) held += each.held.capacity() + each.pending.capacity();
    return held;
  }
};

/// Safe to share between threads.
class Detokenizer {
 public:
  /// Refers to `tokens`. The ids that follow them, up to `id_count`, decode to nothing.
  Detokenizer(DecoderChain chain, const TokenTable& tokens, std::size_t id_count,
              Transcripts transcripts = {})
      : chain_(std::move(chain)), tokens_(tokens), id_count_(id_count), transcripts_(transcripts) {}

  /// Writes the bytes that fit, and returns the number of all.
  Result<std::size_t> decode_into(Span<const TokenId> ids, Span<char> text,
                                  const DecodeOptions& options) const {
    const Borrowed<DecodeScratch> scratch;
    TOKLOAD_TRY(decode_to_scratch(ids, options, *scratch));
    view(scratch->text).copy(text.data(), text.size());
    return scratch->text.size();
  }

  Result<std::string> decode(Span<const TokenId> ids, const DecodeOptions& options) const {
    const Borrowed<DecodeScratch> scratch;
    TOKLOAD_TRY(decode_to_scratch(ids, options, *scratch));
    return std::string(view(scratch->text));
  }

  /// What each id adds in the middle of a text; a byte token adds its byte.
  [[nodiscard]] const Strings& token_bytes() const {
    return token_bytes_.get([this] { return all_token_texts(tokens_, chain_); });
  }

  /// Whether the space that a word's token adds in the middle of a text is dropped at its start.
  [[nodiscard]] TOKLOAD_COLD bool strips_prefix_space() const {
    TokenBatch batch;
    ChainState state;
    const auto starts_with_space = [&](std::string_view spelling, bool continues) {
      batch.clear();
      batch.push_back(spelling, TokenKind::Normal);
      chain_.start(state, continues);
      const auto text = chain_.feed(batch, state, true, BadBytes::AsReference);
      return text && starts_with(*text, " ");
    };
    // " a" as itself, after U+2581, and in the byte alphabet.
    for (const char* word : {" a", "\xE2\x96\x81\x61", "\xC4\xA0\x61"}) {
      if (starts_with_space(word, true) && !starts_with_space(word, false)) return true;
    }
    return false;
  }

  // The parts that a stream is made of.

  [[nodiscard]] const DecoderChain& chain() const { return chain_; }
  [[nodiscard]] const TokenTable& tokens() const { return tokens_; }
  [[nodiscard]] const Transcripts& transcripts() const { return transcripts_; }
  [[nodiscard]] const DecodeTable& table() const {
    return table_.get([this] { return DecodeTable(tokens_, chain_); });
  }

  /// Runs the chain on `ids`, and appends what it gives to the scratch's text.
  TOKLOAD_NOINLINE Status feed(Span<const TokenId> ids, bool skip_special, bool ends_text,
                               BadBytes bad_bytes, ChainState& state,
                               DecodeScratch& scratch) const {
    constexpr std::size_t kBatch = 1024;
    do {
      const Span<const TokenId> some = ids.first(std::min(ids.size(), kBatch));
      ids = ids.from(some.size());
      TOKLOAD_TRY(spell(some, skip_special, scratch.batch));
      TOKLOAD_ASSIGN(const std::string_view text,
                     chain_.feed(scratch.batch, state, ends_text && ids.empty(), bad_bytes));
      if (scratch.text.size() + text.size() > limits::kTextBytes) return decoded_text_too_long();
      append(scratch.text, text);
    } while (!ids.empty());
    return {};
  }

 private:
  Status spell(Span<const TokenId> ids, bool skip_special, TokenBatch& batch) const {
    batch.clear();
    for (const TokenId id : ids) {
      if (transcripts_.is_timestamp(id) && tokens_.kind(id) == TokenKind::Hole) {
        batch.push_back(transcripts_.spell_timestamp(id), TokenKind::UserDefined);
        continue;
      }
      if (to_u32(id) >= id_count_) {
        return fail(ErrorCode::InvalidArgument,
                    {"id ", id, " is out of range: this tokenizer has ", id_count_, " ids"});
      }
      const TokenTable::Decoded token = tokens_.decoded(id);
      if (skip_special && token.skippable) {
        batch.push_skipped();
      } else if (token.piece_type != TokenKind::Hole) {
        batch.push_back(token.text, token.piece_type);
      }
    }
    return {};
  }

  TOKLOAD_NOINLINE Status decode_to_scratch(Span<const TokenId> ids, const DecodeOptions& options,
                                            DecodeScratch& scratch) const {
    scratch.text.clear();
    // Growing by steps would copy a long text, and touch twice the memory.
    constexpr std::size_t kManyIds = std::size_t{64} << 10, kAmpleBytesPerId = 8;
    if (ids.size() > kManyIds)
      scratch.text.room(std::min(ids.size(), limits::kTextBytes / kAmpleBytesPerId) *
                        kAmpleBytesPerId);
    if (transcripts_.apply()) {
      transcripts_.select(ids, options, scratch.shown_ids);
      ids = scratch.shown_ids;
    }
    TOKLOAD_TRY(join(ids, options, scratch));
    if (options.clean_up_spaces) tidy_spaces(Tidying::Transformers, 0, scratch.text);
    return {};
  }

  Status join(Span<const TokenId> ids, const DecodeOptions& options, DecodeScratch& scratch) const {
    const DecodeTable& table = this->table();
    const Context& context = chain_.context();
    const BadBytes bad_bytes = options.raw_bytes ? BadBytes::Kept : BadBytes::AsReference;
    const auto by_chain = [&](Span<const TokenId> some, bool ends_text) {
      return feed(some, options.skip_special, ends_text, bad_bytes, scratch.state, scratch);
    };
    const auto finish_from_rest = [&](Span<const TokenId> some) {
      chain_.start(scratch.state, true);
      return by_chain(some, true);
    };

    // The table lacks the timestamps that have no token.
    const bool by_table = table.is_usable() && !(options.timestamps && transcripts_.apply());
    if (!by_table ||
        (context.first_token && !options.continues && !take_first(ids, options, scratch))) {
      chain_.start(scratch.state, options.continues);
      do {
        if (ids.size() <= 1 || !by_table) return by_chain(ids, true);
        TOKLOAD_TRY(by_chain(ids.first(1), false));
        ids = ids.from(1);
      } while (!chain_.is_at_rest(scratch.state));
    }

    std::size_t middle = ids.size();
    while (context.last_token && middle != 0 &&
           !table.text_of(ids[--middle], options.skip_special)) {
    }
    const std::size_t middle_begin = scratch.text.size();
    if (table.append_text(ids.first(middle), options, id_count_, scratch.text)) {
      if (!context.last_token) return {};
      const std::size_t middle_end = scratch.text.size();
      TOKLOAD_TRY(finish_from_rest(ids.from(middle)));
      // If the end of the text took all of the last token, it may reach further back.
      if (scratch.text.size() != middle_end) return {};
    }
    scratch.text.resize(middle_begin);
    return finish_from_rest(ids);
  }

  /// Moves the first token of a text from `ids` to the scratch, if its text there is known.
  bool take_first(Span<const TokenId>& ids, const DecodeOptions& options,
                  DecodeScratch& scratch) const {
    while (options.skip_special && !ids.empty() && tokens_.decoded(ids[0]).skippable)
      ids = ids.from(1);
    if (ids.empty()) return false;
    const FirstTokens& first = first_.get([this] { return FirstTokens(tokens_, chain_, table()); });
    const auto text = first.text_of(ids[0], options.skip_special, scratch.batch, scratch.state);
    if (!text) return false;
    append(scratch.text, *text);
    ids = ids.from(1);
    return true;
  }

  DecoderChain chain_;
  const TokenTable& tokens_;
  std::size_t id_count_;
  Transcripts transcripts_;
  Lazy<DecodeTable> table_;
  Lazy<FirstTokens> first_;
  Lazy<Strings> token_bytes_;
};

}  // namespace tokload::TOKLOAD_DETAIL
