// A decoder turns a list of tokens into another. The list may come in batches, and a token in
// parts, so one implementation serves whole texts and streams. In a batch, closed strings are
// finished tokens, and bytes after them are part of a token that a later batch finishes.
#pragma once

#include <string>
#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/api/result.hpp"
#include "tokload/detail/stages/decoders/decoder_state.hpp"
#include "tokload/detail/support/strings.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A token, or a part of one that holds whole characters.
struct Piece {
  std::string_view text;
  TokenKind kind = TokenKind::Normal;  ///< Known to the first decoder only.
  bool first = false;                  ///< It belongs to the first token.
  bool begins = true, ends = true;     ///< It holds its token's beginning, and end.
};

/// What follows a batch.
enum class Sequel : std::uint8_t {
  Unknown,
  Text,     ///< More tokens, of which some text survives decoding.
  Nothing,  ///< The text ends.
};

/// What becomes of bytes that are not UTF-8.
enum class BadBytes : std::uint8_t {
  AsReference,
  Replaced,  ///< They alone become U+FFFD, so that no whole character has to wait.
  Kept,
};

/// What a decoder works with while it takes a batch.
struct DecodeStep {
  StringsBuilder& out;
  DecoderState& state;
  Sequel sequel;
  BadBytes bad_bytes;
};

/// What a chain of decoders needs beyond each token's own spelling.
struct ChainShape {
  /// What the strings in the list stand for.
  enum class Unit : std::uint8_t { Token, TokenOrByteRun, WholeText };
  Unit unit = Unit::Token;
  bool knows_kinds = true;  ///< Only the first decoder does.

  /// In the middle of a text, valid UTF-8 without `watched` is the tokens' rewritings end to end.
  bool tabular = true;
  std::string watched;  ///< Text that gets rewritten even where several tokens spell it.
  bool start_matters = false, end_matters = false;
  bool has_byte_runs = false;  ///< Any other token, even an empty one, ends a run of byte tokens.
  bool skipped_tokens_end_runs = false;

  /// For a decoder that treats each string as one token.
  void require_tokens() { tabular = tabular && unit == Unit::Token; }

  /// For a decoder that replaces `pattern` with `content`.
  TOKLOAD_COLD void add_replacement(std::string_view pattern, std::string_view content) {
    if (unit == Unit::Token) return;
    // A match across tokens must survive the matches within tokens, to be noticed afterwards.
    const bool cannot_overlap = !pattern.empty() && pattern.find(pattern[0], 1) == pattern.npos;
    tabular = tabular && cannot_overlap && watched.empty() && !content.empty();
    watched = pattern;
  }
};

/// Immutable, so safe to share between threads.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// Appends what `piece` becomes by itself. That may be part of a character.
  virtual Status rewrite(const Piece& piece, Buffer<char>& out) const = 0;

  /// Takes the next piece of the list. For decoders that look across tokens to override.
  virtual Status take(const Piece& piece, DecodeStep& step) const {
    Status status = rewrite(piece, step.out.bytes);
    if (piece.ends) step.out.close();
    return status;
  }

  /// Gives out what is pending, when the text ends.
  virtual void finish(DecodeStep& /*step*/) const {}

  /// How many bytes of an unfinished token can be taken, whatever follows. The first `seen` of
  /// them were offered before, and left.
  [[nodiscard]] virtual std::size_t settled(const Piece& /*piece*/, std::size_t /*seen*/,
                                            Sequel /*sequel*/) const {
    return 0;
  }

  /// Adds this decoder to the shape of those before it.
  virtual void describe(ChainShape& shape) const = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
