#pragma once

#include <optional>

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/table_store.hpp"
#include "tokload/detail/support/trie.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a SentencePiece model gives a token of this kind for the text that spells it.
constexpr bool can_match_text(TokenKind kind) {
  return kind == TokenKind::Normal || kind == TokenKind::UserDefined;
}

/// The form in which text reaches a model. Where the last stage only respells the text, it is left
/// out and the vocabulary is respelled the other way, once.
enum class Surface : std::uint8_t {
  Spelled,  ///< As the vocabulary spells it.
  Bytes,    ///< Raw bytes, for a vocabulary in the byte alphabet.
  Spaces,   ///< With a space for each U+2581.
};

/// A vocabulary, with each token as it looks in the text that the model gets.
class SurfaceVocabulary {
 public:
  SurfaceVocabulary(const spec::Vocabulary& vocabulary, Surface surface, TableStore& store)
      : vocabulary_(vocabulary), surface_(surface), store_(store), forms_(vocabulary.spellings()) {
    if (surface == Surface::Spelled) return;
    std::optional<Strings> made;
    const auto respelled = [&] {
      if (!made) made = respell();
      return *made;
    };
    const auto any = [](const Table<char>&) { return true; };
    forms_.bytes = store.get<char>("forms.bytes", [&] { return respelled().bytes; }, any);
    // Offsets that are made anew do not fit stored bytes, so they bring their own.
    forms_.offsets = store.get<std::uint32_t>(
        "forms.offsets", [&] { return (forms_ = respelled()).offsets; },
        [&](const auto& offsets) { return valid_offsets(offsets, size(), forms_.bytes.size()); });
  }

  [[nodiscard]] const spec::Vocabulary& spelled() const { return vocabulary_; }
  [[nodiscard]] Surface surface() const { return surface_; }
  [[nodiscard]] TableStore& store() const { return store_; }
  [[nodiscard]] std::size_t size() const { return vocabulary_.size(); }

  /// By id; empty for a token that no text can hold.
  [[nodiscard]] const Strings& forms() const { return forms_; }

  /// The token for each byte in byte fallback, or kNoToken.
  [[nodiscard]] TOKLOAD_COLD std::array<TokenId, 256> byte_tokens(bool enabled) const {
    std::array<TokenId, 256> ids{};
    for (std::size_t byte = 0; byte < 256; ++byte) {
      ids[byte] =
          enabled ? vocabulary_.find(byte_token(static_cast<std::uint8_t>(byte))) : kNoToken;
    }
    return ids;
  }

  [[nodiscard]] StringIndex make_index() const {
    if (surface_ == Surface::Spelled) return vocabulary_.index;
    const auto make = [&] {
      return StringIndex(forms_, [&](std::size_t id) { return !forms_[id].empty(); }).slots();
    };
    const auto valid = [&](const auto& slots) { return StringIndex::valid(slots, size()); };
    return {forms_, store_.get<std::uint32_t>("forms.index", make, valid)};
  }

  /// Of the tokens whose id `wanted` accepts.
  template <class Wanted>
  [[nodiscard]] Trie make_trie(const Wanted& wanted) const {
    return Trie(store_.get<Trie::Node>(
        "forms.trie", [&] { return Trie(forms_, wanted).nodes(); },
        [&](const auto& nodes) { return Trie::valid(nodes, size()); }));
  }

 private:
  [[nodiscard]] TOKLOAD_LOAD_LOOP Strings respell() const {
    constexpr std::size_t kRun = 64;
    const Strings& spellings = vocabulary_.spellings();
    StringsBuilder forms;
    forms.bytes.room(spellings.bytes.size());
    prefault(forms.bytes.data(), spellings.bytes.size() / 3 * 2);  // Forms are shorter.
    forms.offsets.room_to_fill(size());
    for (std::size_t first = 0; first < size(); first += kRun) {
      const std::size_t end = lesser(first + kRun, size());
      if (surface_ == Surface::Bytes && unspell_run(first, end, forms)) continue;
      for (std::size_t id = first; id < end; ++id) {
        if (surface_ == Surface::Bytes) {
          unspell_bytes(spellings[id], forms.bytes);
        } else {
          unmark_spaces(spellings[id], forms.bytes);
        }
        forms.close();
      }
    }
    return std::move(forms).finish();
  }

  /// Unspells neighbouring tokens as one text, since the end of a loop for each cannot be
  /// predicted. Does nothing if one of them is not in the byte alphabet.
  bool unspell_run(std::size_t first, std::size_t end, StringsBuilder& forms) const {
    const Strings& spellings = vocabulary_.spellings();
    const std::size_t run_size = spellings.offsets[end] - spellings.offsets[first];
    if (!unspell_bytes({spellings[first].data(), run_size}, forms.bytes)) return false;
    std::uint32_t offset = forms.offsets.back();
    std::uint32_t* to = forms.offsets.room(end - first);
    for (std::size_t id = first; id < end; ++id) *to++ = offset += unspelled_size(spellings[id]);
    forms.offsets.set_end(to);
    return true;
  }

  /// In the byte alphabet, a character is one byte of ASCII or two bytes with their top bit set.
  static std::uint32_t unspelled_size(std::string_view padded) {
    constexpr std::uint64_t kOnes = in_each_byte(1);
    std::size_t high_bytes = 0;
    for (std::size_t at = 0; at < padded.size(); at += 16) {
      const Bytes16 bytes = load_first(&padded[at], lesser<std::size_t>(padded.size() - at, 16));
      high_bytes += to_u32(((bytes.low >> 7 & kOnes) + (bytes.high >> 7 & kOnes)) * kOnes >> 56);
    }
    return to_u32(padded.size() - high_bytes / 2);
  }

  /// Appends nothing for a token with a real space, since spaces never reach the model as such.
  static void unmark_spaces(std::string_view padded, Buffer<char>& out) {
    // Nearly every token has its only mark, if any, at its start.
    constexpr std::uint32_t kMark = 0x8196E2;
    const std::size_t leading_marks =
        load_first(padded.data(), lesser<std::size_t>(padded.size(), 3)).low == kMark;
    const std::string_view rest(padded.data() + 3 * leading_marks,
                                padded.size() - 3 * leading_marks);
    char* to = out.room(padded.size());
    *to = ' ';
    to += leading_marks;
    if (!holds_byte(rest, {' ', 0xE2})) return out.set_end(copy_padded(rest, to));
    for (std::size_t at = 0; at < rest.size();) {
      if (rest[at] == ' ') return;
      const bool mark = (load<std::uint32_t>(&rest[at]) & 0xFFFFFF) == kMark;
      *to++ = mark ? ' ' : rest[at];
      at += mark ? 3 : 1;
    }
    out.set_end(to);
  }

  static bool holds_byte(std::string_view padded, std::array<std::uint8_t, 2> either) {
    const auto found_in = [&](std::uint64_t word) {
      return bytes_equal_to(word, either[0]) | bytes_equal_to(word, either[1]);
    };
    for (;; padded.remove_prefix(16)) {
      const Bytes16 bytes = load_first(padded.data(), lesser<std::size_t>(padded.size(), 16));
      if ((found_in(bytes.low) | found_in(bytes.high)) != 0) return true;
      if (TOKLOAD_LIKELY(padded.size() <= 16)) return false;
    }
  }

  const spec::Vocabulary& vocabulary_;
  Surface surface_;
  TableStore& store_;
  Strings forms_;
};

}  // namespace tokload::TOKLOAD_DETAIL
