#pragma once

#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// One token for each word or, for SentencePiece's word and char models, each unit of the text.
class WordLevel final : public Model {
 public:
  WordLevel(const spec::WordLevel& spec, const SurfaceVocabulary& vocabulary)
      : spec_(spec),
        kinds_(vocabulary.spelled().kinds),
        index_(vocabulary.make_index()),
        byte_tokens_(vocabulary.byte_tokens(spec.byte_fallback)),
        user_defined_(vocabulary.make_trie([&](std::size_t id) {
          return vocabulary.spelled().kinds[id] == TokenKind::UserDefined;
        })) {}

  Status encode(std::string_view text, ModelOutput& out) const override {
    bool after_unknown = false;
    for (std::size_t at = 0, size = 0; at < text.size(); at += size) {
      size = unit_size(text.substr(at));
      const std::string_view unit = text.substr(at, size);
      const TokenId id = index_.find_padded(unit);
      const bool unknown = !is_known(id);
      if (!unknown) {
        out.add(id, at, at + size);
      } else if (spec_.byte_fallback) {
        for (const char byte : unit) out.add(byte_or_unknown(byte), at, at + size);
      } else if (spec_.unk == kNoToken) {
        return no_unknown_token(unit);
      } else {
        out.add(spec_.unk, at, at + size);
        if (after_unknown) out.fuse_last_two();
      }
      after_unknown = unknown;
    }
    return {};
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = index_.strings()[to_u32(id)];
    return id == spec_.unk || parse_byte_token(form) ? 0 : form.size();
  }

  [[nodiscard]] bool has_units() const override { return spec_.unit != Unit::Word; }

  /// A unit must end there, and be known, as an unknown one would fuse with the next.
  [[nodiscard]] bool can_cut(std::string_view before, char32_t next) const override {
    std::string joint(before.substr(utf8::char_start(before, before.size() - 1)));
    std::string_view unit = before.substr(before.size() - joint.size());
    utf8::append(joint, next);
    if (spec_.unit == Unit::SentencePieceWord) {
      const std::size_t mark = before.rfind(utf8::kSpaceMark);
      if (mark == before.npos || !ends_with(joint, utf8::kSpaceMark)) return false;
      unit = before.substr(mark);
    } else if (any_token_holds(joint)) {
      return false;
    }
    return is_known(index_.find(unit));
  }

 private:
  using Unit = spec::WordLevel::Unit;

  [[nodiscard]] bool is_known(TokenId id) const {
    return id != kNoToken && id != spec_.unk &&
           (spec_.unit == Unit::Word || can_match_text(kinds_[to_u32(id)]));
  }

  [[nodiscard]] std::size_t unit_size(std::string_view rest) const {
    if (spec_.unit == Unit::Word) return rest.size();
    if (spec_.unit == Unit::SentencePieceWord)
      return std::min(rest.find(utf8::kSpaceMark, 1), rest.size());
    return std::max(user_defined_.longest(rest).size, utf8::char_size(rest[0]));
  }

  /// Neighbouring tokens that spell it between them count too, which is only cautious.
  [[nodiscard]] bool any_token_holds(std::string_view text) const {
    const Table<char>& all = index_.strings().bytes;
    return std::string_view(all.data(), all.size()).find(text) != text.npos;
  }

  [[nodiscard]] TokenId byte_or_unknown(char byte) const {
    const TokenId id = byte_tokens_[byte_of(byte)];
    return id != kNoToken ? id : std::max(spec_.unk, 0);
  }

  spec::WordLevel spec_;
  Table<TokenKind> kinds_;
  StringIndex index_;
  std::array<TokenId, 256> byte_tokens_;
  Trie user_defined_;
};

}  // namespace tokload::TOKLOAD_DETAIL
