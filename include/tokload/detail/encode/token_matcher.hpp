#pragma once

#include <vector>

#include "tokload/api/info.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/text.hpp"
#include "tokload/detail/support/trie.hpp"
#include "tokload/detail/unicode/properties.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Finds added tokens in a text: the leftmost, and there the longest.
class TokenMatcher {
 public:
  struct Token {
    TokenId id;
    bool special, single_word, lstrip, rstrip;
  };

  TokenMatcher() = default;
  /// Of tokens with the same content, the last is found.
  TokenMatcher(Strings contents, std::vector<Token> tokens, Edition edition = Edition::Tokenizers0)
      : edition_(edition),
        contents_(std::move(contents)),
        tokens_(std::move(tokens)),
        trie_(contents_, [](std::size_t) { return true; }) {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string_view content = contents_[at];
      if (content.empty()) continue;
      firsts_.add(byte_of(content[0]));
      if (content.size() > 1)
        seconds_.add(byte_of(content[1]));
      else
        seconds_.add(0, 255);
      has_ordinary_ |= !tokens_[at].special;
      if (tokens_[at].single_word && word_chars_.empty())
        word_chars_ = unicode::token_neighbours(edition);
    }
  }

  [[nodiscard]] const Strings& contents() const { return contents_; }
  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  [[nodiscard]] bool can_match(bool parse_special) const {
    return parse_special ? !tokens_.empty() : has_ordinary_;
  }

  /// Goes through one text.
  class Cursor {
   public:
    Cursor(const TokenMatcher& matcher, std::string_view padded, bool parse_special)
        : matcher_(matcher),
          text_(padded),
          parse_special_(parse_special),
          at_(matcher.can_match(parse_special) ? 0 : padded.size()) {
      TOKLOAD_ASSERT(is_padded(padded));
    }

    /// The next token, with the bytes that it takes; or null. A match that `is_barred(id, bytes)`
    /// counts as none, so a shorter or a later one can take its place.
    template <class IsBarred>
    const Token* next(Range& taken, const IsBarred& is_barred) {
      while (at_ < text_.size() &&
             (at_ = simd::run_widest<TokenMatcher>(matcher_, text_, at_)) < text_.size()) {
        const Token* token = nullptr;
        const std::uint32_t begin = to_u32(at_++);
        Trie::Node node = matcher_.trie_.root();
        for (std::uint32_t end = begin;
             end < text_.size() && matcher_.trie_.step(node, text_[end++]);) {
          if (node.ending == 0 ||
              is_barred(matcher_.tokens_[node.ending - 1U].id, Range{begin, end}))
            continue;
          token = &matcher_.tokens_[node.ending - 1U];
          at_ = end;
        }
        taken = {begin, to_u32(at_)};
        if (token != nullptr && accept(*token, taken)) return token;
      }
      return nullptr;
    }

   private:
    /// The search goes on after the token's text, even if it fails here. But `tokenizers` 1.0 looks
    /// again inside one that is no single word, and not inside white space that one has taken.
    TOKLOAD_NOINLINE bool accept(const Token& token, Range& taken) {
      if (token.special && !parse_special_) return false;
      const bool is_later = matcher_.edition_ == Edition::Tokenizers1;
      const CharSet& word = matcher_.word_chars_;
      if (token.single_word &&
          ((taken.begin != 0 && word.contains(before(taken.begin).code)) ||
           (taken.end != text_.size() && word.contains(after(taken.end).code)))) {
        if (is_later) at_ = taken.begin + 1;
        return false;
      }
      if (token.lstrip) {
        taken.begin = std::max(taken.begin, taken_end_);
        while (taken.begin > taken_end_ && unicode::is_white_space(before(taken.begin).code)) {
          taken.begin -= before(taken.begin).size;
        }
      }
      if (token.rstrip) {
        // Tokens inside white space that is already stripped would scan it again.
        taken.end = std::max(taken.end, stripped_end_);
        while (taken.end < text_.size() && unicode::is_white_space(after(taken.end).code)) {
          taken.end += after(taken.end).size;
        }
        stripped_end_ = taken.end;
        if (is_later) at_ = taken.end;
      }
      if (taken.begin >= taken.end) return false;
      taken_end_ = taken.end;
      return true;
    }

    [[nodiscard]] utf8::Char before(std::size_t at) const { return utf8::decode_before(text_, at); }
    [[nodiscard]] utf8::Char after(std::size_t at) const { return utf8::decode(&text_[at]); }

    const TokenMatcher& matcher_;
    std::string_view text_;
    bool parse_special_;
    std::size_t at_;
    std::uint32_t taken_end_ = 0, stripped_end_ = 0;
  };

  /// The first place from `at` where a token's first byte comes before a token's second.
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE std::size_t run(const TokenMatcher& self, std::string_view text,
                                               std::size_t at) {
    for (; at < text.size(); at += simd::kBlock) {
      const std::uint64_t found =
          Block(&text[at]).in(self.firsts_) & Block(&text[at] + 1).in(self.seconds_);
      if (found != 0) return at + lowest_bit(found);
    }
    return at;
  }

 private:
  Edition edition_ = Edition::Tokenizers0;
  Strings contents_;
  std::vector<Token> tokens_;
  Trie trie_;
  ByteSet firsts_, seconds_;
  CharSet word_chars_;
  bool has_ordinary_ = false;
};

/// The tokens that are matched before the model runs.
struct AddedTokens {
  TokenMatcher raw;         ///< In the input.
  TokenMatcher normalized;  ///< In the normalized text between those.
};

}  // namespace tokload::TOKLOAD_DETAIL
