// Decoders one after another: the general way to decode, for whole texts and for streams.
#pragma once

#include <utility>
#include <vector>

#include "tokload/api/limits.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/stages/decoders/make_decoder.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/growth.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline Error decoded_text_too_long() { return text_grew_too_much("decoded"); }

/// Tokens on their way through a chain. Reusable, so that decoding need not allocate.
struct TokenBatch {
  StringsBuilder tokens;
  Buffer<TokenKind> kinds;
  StringsBuilder spare;

  void clear() {
    tokens.clear();
    kinds.clear();
  }
  void push_back(std::string_view spelling, TokenKind kind) {
    tokens.push_back(spelling);
    kinds.push_back(kind);
  }
  /// Notes that a special token was left out.
  void push_skipped() { push_back("", TokenKind::Hole); }

  [[nodiscard]] std::size_t bytes_held() const {
    return sum_of_bytes(tokens.bytes, tokens.offsets, kinds, spare.bytes, spare.offsets);
  }
};

using ChainState = std::vector<DecoderState>;

class DecoderChain {
 public:
  TOKLOAD_COLD static Result<DecoderChain> make(Span<const spec::Decoder> specs) {
    DecoderChain chain;
    for (const spec::Decoder& spec : specs) TOKLOAD_TRY(make_decoder(spec, chain.decoders_));
    Unit unit = Unit::Token;
    for (const auto& decoder : chain.decoders_) {
      if (unit != Unit::WholeText) ++chain.token_steps_;
      chain.context_.add(decoder->context(unit));
      unit = decoder->output_unit(unit);
    }
    return chain;
  }

  [[nodiscard]] const Context& context() const { return context_; }

  /// Puts `state` at the start of a text, or if `continues` in the middle of one.
  void start(ChainState& state, bool continues) const {
    state.resize(decoders_.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
      state[i].held.clear();
      state[i].pending.clear();
      state[i].waiting = false;
      state[i].started = continues && i < token_steps_;
      state[i].inside = continues && i >= token_steps_;
    }
  }

  /// Whether `state` is past the start of the text, with nothing held back.
  [[nodiscard]] bool is_at_rest(const ChainState& state) const {
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (!state[i].held.empty() || !state[i].pending.empty() || state[i].waiting) return false;
      if (!(i < token_steps_ ? state[i].started : state[i].inside)) return false;
    }
    return true;
  }

  /// Decodes `batch`, and gives the text that is now certain. The view lasts as long as `batch`.
  Result<std::string_view> feed(TokenBatch& batch, ChainState& state, bool ends_text,
                                BadBytes bad_bytes) const {
    StringsBuilder* in = &batch.tokens;
    StringsBuilder* out = &batch.spare;
    std::size_t source = in->bytes.size() + in->size();
    for (std::size_t i = 0; i < decoders_.size(); ++i) {
      out->clear();
      source += state[i].held.size() + state[i].pending.size();
      DecodeStep step{*out, state[i], bad_bytes};
      TOKLOAD_TRY(run(*decoders_[i], *in, i == 0 ? batch.kinds.data() : nullptr, step));
      if (ends_text) decoders_[i]->finish(step);
      if (out->bytes.size() > most_grown(source)) return decoded_text_too_long();
      std::swap(in, out);
    }
    return view(in->bytes);
  }

  /// Appends what a token adds in the middle of a text.
  Status rewrite(Piece piece, TokenBatch& scratch, Buffer<char>& out) const {
    if (decoders_.empty()) append(out, piece.text);
    const std::size_t most = most_grown(piece.text.size());
    for (std::size_t i = 0; i < decoders_.size(); ++i) {
      Buffer<char>& between = (i % 2 == 0 ? scratch.tokens : scratch.spare).bytes;
      Buffer<char>& to = i + 1 == decoders_.size() ? out : between;
      between.clear();
      piece.begins = piece.ends = i < token_steps_;
      const std::size_t before = to.size();
      TOKLOAD_TRY(decoders_[i]->rewrite(piece, to));
      if (to.size() > std::min(before + most, limits::kTextBytes)) return decoded_text_too_long();
      piece = {view(to)};
    }
    return {};
  }

 private:
  static Status run(const Decoder& decoder, const StringsBuilder& in, const TokenKind* kinds,
                    DecodeStep& step) {
    for (std::size_t i = 0; i < in.size(); ++i) {
      const TokenKind kind = kinds != nullptr ? kinds[i] : TokenKind::Normal;
      if (kind == TokenKind::Hole) {
        decoder.skip(step);
      } else {
        TOKLOAD_TRY(offer(decoder, in[i], kind, true, step));
      }
    }
    const std::string_view unfinished = view(in.bytes).substr(in.offsets[in.size()]);
    if (!unfinished.empty())
      TOKLOAD_TRY(offer(decoder, unfinished, TokenKind::Normal, false, step));
    return {};
  }

  /// Gives `decoder` what it can take of a token's text so far, and holds the rest.
  static Status offer(const Decoder& decoder, std::string_view text, TokenKind kind, bool ends,
                      DecodeStep& step) {
    DecoderState& state = step.state;
    const std::size_t seen = state.held.size();
    if (seen != 0) text = state.held += text;
    Piece piece{text, kind, !state.started, !state.inside, ends};
    if (!ends) piece.text = text.substr(0, decoder.settled(piece, seen));

    if (ends || !piece.text.empty()) {
      state.inside = !ends;
      state.started = state.started || ends;
      TOKLOAD_TRY(decoder.take(piece, step));
    }
    if (seen != 0) {
      state.held.erase(0, piece.text.size());
    } else if (piece.text.size() != text.size()) {
      state.held = text.substr(piece.text.size());
    }
    const std::size_t size = step.out.bytes.size() + state.held.size();
    if (size > limits::kTextBytes) return decoded_text_too_long();
    return {};
  }

  Decoders decoders_;
  std::size_t token_steps_ = 0;  ///< The decoders after so many get the whole text as one token.
  Context context_;
};

}  // namespace tokload::TOKLOAD_DETAIL
