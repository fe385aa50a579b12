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
  BadBytes bad_bytes;
};

/// What each string in a list stands for. Some decoders join the strings that they are given.
enum class Unit : std::uint8_t { Token, TokenOrByteRun, WholeText };

/// What a decoder's result for a token depends on, besides the token. Where none of this applies,
/// the result is what `rewrite` gives, and so can be kept in a table.
struct Context {
  bool first_token = false;  ///< Whether it is at the start of the text.
  bool last_token = false;
  std::string pattern{};  ///< Whether it spells this together with its neighbours.
  bool anything = false;  ///< No table can hold its results.

  static Context none() { return {}; }
  static Context start_if(bool matters) { return {matters}; }
  static Context end() { return {false, true}; }
  static Context unbounded() { return {false, false, {}, true}; }

  /// This, for a decoder that takes each string for one token.
  [[nodiscard]] Context of_tokens(Unit input) const {
    return input == Unit::Token ? *this : unbounded();
  }

  /// For a decoder that replaces `pattern` with `content`.
  static Context of_replacing(Unit input, std::string_view pattern, std::string_view content) {
    if (input == Unit::Token) return none();
    // A match across tokens must survive the matches within tokens, to be noticed afterwards.
    const bool can_overlap = pattern.empty() || pattern.find(pattern[0], 1) != pattern.npos;
    return can_overlap || content.empty() ? unbounded()
                                          : Context{false, false, std::string(pattern)};
  }

  /// Adds the context of the next decoder in a chain.
  void add(const Context& next) {
    // Only the last decoder can know that its output ends the text.
    anything |= next.anything || last_token || (!pattern.empty() && !next.pattern.empty());
    first_token |= next.first_token;
    last_token |= next.last_token;
    if (pattern.empty()) pattern = next.pattern;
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

  /// Tells the first decoder that a special token was left out here.
  virtual void skip(DecodeStep& /*step*/) const {}

  /// Gives out what is pending, when the text ends.
  virtual void finish(DecodeStep& /*step*/) const {}

  /// How many bytes of an unfinished token can be taken, whatever follows. The first `seen` of
  /// them were offered before, and left.
  [[nodiscard]] virtual std::size_t settled(const Piece& /*piece*/, std::size_t /*seen*/) const {
    return 0;
  }

  [[nodiscard]] virtual Unit output_unit(Unit input) const { return input; }
  [[nodiscard]] virtual Context context(Unit input) const = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
