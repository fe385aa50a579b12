// Ids to text. The chain of decoders defines the result. Where the chain's shape allows, the middle
// of the text is copied from a table that the same decoders filled, and the chain runs only on the
// first and last tokens, or on a text in which the table's result shows to be in doubt.
#pragma once

#include <simdjson.h>

#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tokload/api/decode_options.hpp"
#include "tokload/detail/decode/decode_scratch.hpp"
#include "tokload/detail/decode/prepared_vocabulary.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/stages/decoders/chain.hpp"
#include "tokload/detail/support/lazy.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Safe to share between threads.
class Detokenizer {
 public:
  /// `added` is the spec's added tokens as they decode: normalized, and no longer special if that
  /// changed them.
  TOKLOAD_COLD static Result<Detokenizer> make(const Spec& spec, std::vector<AddedToken> added) {
    TOKLOAD_ASSIGN(DecoderChain chain, DecoderChain::make(spec.decoders));
    return Detokenizer(std::move(chain), spec, std::move(added));
  }

  /// Writes the bytes that fit, and returns the number of all.
  Result<std::size_t> decode_into(Span<const TokenId> ids, Span<char> text,
                                  const DecodeOptions& options) const {
    const Borrowed<DecodeScratch> scratch;
    TOKLOAD_TRY(decode_to_scratch(ids, options, *scratch));
    const std::string_view decoded = view((*scratch).text);
    decoded.copy(text.data(), text.size());
    return decoded.size();
  }

  Result<std::string> decode(Span<const TokenId> ids, const DecodeOptions& options) const {
    const Borrowed<DecodeScratch> scratch;
    TOKLOAD_TRY(decode_to_scratch(ids, options, *scratch));
    return std::string(view((*scratch).text));
  }

  /// What each id adds in the middle of a text; a byte token adds its byte.
  [[nodiscard]] const Strings& token_bytes() const { return prepared().table.bytes(); }

  /// Whether the space that a word's token adds in the middle of a text is dropped at its start.
  [[nodiscard]] TOKLOAD_COLD bool strips_prefix_space() const {
    TokenBatch batch;
    ChainState state;
    const auto starts_with_space = [&](std::string_view spelling, bool continues) {
      batch.clear();
      batch.push_back(spelling, TokenKind::Normal);
      chain_.start(state, continues);
      const auto text = chain_.feed(batch, state, Sequel::Nothing, BadBytes::AsReference);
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

  [[nodiscard]] const PreparedVocabulary& prepared() const {
    return prepared_->get([this] { return PreparedVocabulary(source_, chain_); });
  }

  /// Runs the chain on `ids`, and appends what it gives to `out`.
  TOKLOAD_NOINLINE Status feed(Span<const TokenId> ids, bool skip_special, Sequel sequel,
                               BadBytes bad_bytes, ChainState& state, DecodeScratch& space,
                               Buffer<char>& out) const {
    constexpr std::size_t kBatch = 1024;
    space.chain_ran = true;
    do {
      const Span<const TokenId> some = ids.first(std::min(ids.size(), kBatch));
      ids = ids.from(some.size());
      TOKLOAD_TRY(spell(some, skip_special, space.batch));
      TOKLOAD_ASSIGN(
          const std::string_view text,
          chain_.feed(space.batch, state, ids.empty() ? sequel : Sequel::Unknown, bad_bytes));
      if (out.size() + text.size() > limits::kTextBytes) return decoded_text_too_long();
      append(out, text);
    } while (!ids.empty());
    return {};
  }

 private:
  using Space = DecodeScratch;

  Detokenizer(DecoderChain chain, const Spec& spec, std::vector<AddedToken> added)
      : chain_(std::move(chain)),
        source_(spec, std::move(added)),
        prepared_(std::make_unique<Lazy<PreparedVocabulary>>()),
        id_limit_(std::max(source_.size(), spec.model_vocab_size)) {}

  Status spell(Span<const TokenId> ids, bool skip_special, TokenBatch& batch) const {
    const DecodeVocabulary& vocabulary = prepared().vocabulary;
    batch.clear();
    for (const TokenId id : ids) {
      if (id < 0 || to_u32(id) >= id_limit_) {
        return fail(ErrorCode::InvalidArgument,
                    {"id ", id, " is out of range: this tokenizer has ", id_limit_, " ids"});
      }
      const DecodeVocabulary::Entry token = vocabulary[to_u32(id)];
      if (token.kind == TokenKind::Hole) continue;
      if (!skip_special || !token.special) {
        batch.push_back(token.spelling, token.kind);
      } else if (chain_.shape().skipped_tokens_end_runs) {
        batch.push_back("", TokenKind::Control);
      }
    }
    return {};
  }

  static BadBytes bad_bytes_for(const DecodeOptions& options) {
    return options.raw_bytes ? BadBytes::Kept : BadBytes::AsReference;
  }

  TOKLOAD_NOINLINE Status decode_to_scratch(Span<const TokenId> ids, const DecodeOptions& options,
                                            Space& space) const {
    const PreparedVocabulary& tokens = prepared();
    space.text.clear();
    if (TOKLOAD_UNLIKELY(!tokens.tabular || !decode_by_table(tokens.table, ids, options, space))) {
      space.text.clear();
      chain_.start(space.state, options.continues);
      TOKLOAD_TRY(feed(ids, options.skip_special, Sequel::Nothing, bad_bytes_for(options),
                       space.state, space, space.text));
    }
    if (options.clean_up_spaces) tidy_spaces(Tidying::Transformers, 0, space.text);
    return {};
  }

  // These return false to leave the whole text, and any error in it, to the chain.

  bool decode_by_table(const DecodeTable& tokens, Span<const TokenId> ids,
                       const DecodeOptions& options, Space& space) const {
    const ChainShape& shape = chain_.shape();
    if (shape.end_matters && !decode_tail(tokens, ids, options, space)) return false;
    if (shape.start_matters && !options.continues && !decode_head(tokens, ids, options, space)) {
      return false;
    }

    const std::size_t head_size = space.text.size();
    const DecodeTable::Seen seen = tokens.copy(ids, options.skip_special, id_limit_, space.text);
    if (seen.refused) return false;
    const std::string_view middle(space.text.data() + head_size, space.text.size() - head_size);
    if (seen.flags & DecodeTable::kPartial) {
      const bool run_ended = seen.empty || (seen.skipped && shape.skipped_tokens_end_runs);
      if (shape.has_byte_runs && run_ended) return false;
      if (!options.raw_bytes && !simdjson::validate_utf8(middle)) return false;
    }
    if (seen.flags & DecodeTable::kWatched) {
      if (middle.find(shape.watched) != middle.npos) return false;
      if (partial_match_size(middle, shape.watched) != 0) return false;
    }
    if (shape.end_matters) append(space.text, view(space.tail));
    return true;
  }

  /// Takes tokens off the front of `ids` until the chain is at rest.
  bool decode_head(const DecodeTable& tokens, Span<const TokenId>& ids,
                   const DecodeOptions& options, Space& space) const {
    while (!ids.empty() && is_skipped(tokens, ids[0], options)) ids = ids.from(1);
    if (ids.empty() || to_u32(ids[0]) >= tokens.size()) return false;
    const std::size_t first = to_u32(ids[0]);
    const std::size_t known = prepared().lost_at_start[first].load(std::memory_order_relaxed);
    if (known == 0) return decode_new_head(tokens, ids, options, space);
    append(space.text, tokens[first].substr(known - 1));
    ids = ids.from(1);
    return true;
  }

  TOKLOAD_NOINLINE bool decode_new_head(const DecodeTable& tokens, Span<const TokenId>& ids,
                                        const DecodeOptions& options, Space& space) const {
    const std::size_t first = to_u32(ids[0]);
    std::size_t count = 0;
    for (chain_.start(space.state, false); !chain_.is_at_rest(space.state); ++count) {
      if (ids.empty() || !feed(ids.first(1), options.skip_special, Sequel::Text,
                               bad_bytes_for(options), space.state, space, space.text)) {
        return false;
      }
      ids = ids.from(1);
    }

    // What holds when bad bytes are replaced holds when they are kept, but not the reverse.
    if (count != 1 || options.raw_bytes || (tokens.flags(first) & DecodeTable::kPartial))
      return true;
    const std::size_t lost = tokens[first].size() - space.text.size();
    if (ends_with(tokens[first], view(space.text)) && lost < 0xFF) {
      prepared().lost_at_start[first].store(static_cast<std::uint8_t>(lost + 1),
                                            std::memory_order_relaxed);
    }
    return true;
  }

  /// Takes the last token off `ids`, if it alone is what the end of the text changes.
  TOKLOAD_NOINLINE bool decode_tail(const DecodeTable& tokens, Span<const TokenId>& ids,
                                    const DecodeOptions& options, Space& space) const {
    std::size_t count = ids.size();
    while (count != 0 && is_skipped(tokens, ids[count - 1], options)) --count;
    if (count == 0) return false;
    const std::size_t last = to_u32(ids[--count]);
    if (last >= tokens.size() || (tokens.flags(last) & DecodeTable::kPartial)) return false;

    space.tail.clear();
    chain_.start(space.state, true);
    const Status status = feed(ids.from(count), options.skip_special, Sequel::Nothing,
                               bad_bytes_for(options), space.state, space, space.tail);
    ids = ids.first(count);
    return status && !space.tail.empty();
  }

  static bool is_skipped(const DecodeTable& tokens, TokenId id, const DecodeOptions& options) {
    return options.skip_special && to_u32(id) < tokens.size() &&
           (tokens.flags(to_u32(id)) & DecodeTable::kSpecial);
  }

  DecoderChain chain_;
  DecodeVocabulary source_;  ///< Not indexed yet.
  std::unique_ptr<Lazy<PreparedVocabulary>> prepared_;
  std::size_t id_limit_;
};

}  // namespace tokload::TOKLOAD_DETAIL
