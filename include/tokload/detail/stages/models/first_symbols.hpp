// The symbols from which BPE starts, for the usual word: no affixes, and nothing unknown.
#pragma once

#include <array>

#include "tokload/detail/stages/models/merge_batch.hpp"
#include "tokload/detail/stages/models/merge_word.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A byte-level model starts from bytes, but most characters would merge into one token before
/// anything else could touch them, so they can start whole. That is so if the character is complete
/// at some rank, and every merge that could take it, or a part of it across its borders, is later.
class FirstSymbols {
 public:
  FirstSymbols(const SurfaceVocabulary& vocabulary, bool byte_fallback, RankedMerges& merges,
               const MergeTable& table)
      : byte_level_(vocabulary.surface() == Surface::Bytes) {
    TableStore& store = vocabulary.store();
    const auto ids_valid = [&](const Table<std::uint32_t>& entries, std::size_t count) {
      return entries.size() == count && holds_for_all(entries, [&](std::uint32_t entry) {
               return ((entry + 1) & kNone) <= to_u32(vocabulary.size());
             });
    };
    bytes_ = store.get<std::uint32_t>(
        "symbols.bytes", [&] { return make_bytes(vocabulary, byte_fallback); },
        [&](const auto& bytes) { return ids_valid(bytes, 256); });
    chars_ = store.get<std::uint32_t>(
        "symbols.chars", [&] { return make_chars(vocabulary, merges, table); },
        [&](const auto& chars) { return ids_valid(chars, kChars); });
    ascii_ranks_ = store.get<std::uint32_t>(
        "symbols.ascii_ranks", [&] { return make_ascii_ranks(table); },
        [](const auto& ranks) { return ranks.size() == 128 * 256; });
    if (!byte_level_) return;
    borders_ = store.get<std::uint16_t>(
        "symbols.borders", [&] { return make_borders(vocabulary, merges, table); },
        [](const auto& borders) { return borders.size() == 256 * 256; });
  }

  /// The token for a byte of a byte-level model, or in byte fallback; else MergeTable::kNone.
  [[nodiscard]] std::uint32_t byte(char value) const { return bytes_[byte_of(value)]; }

  /// Adds a padded word of up to MergeBatch::kMostSymbols bytes to the batch. An unusual one
  /// becomes the symbol MergeTable::kNone.
  TOKLOAD_ALWAYS_INLINE MergeBatch::Place add(std::string_view word, MergeBatch& batch) const {
    if (is_ascii(word)) return batch.add_ascii(word, {chars_.data(), ascii_ranks_.data()});
    std::uint32_t* const ids = batch.next_ids();
    const std::size_t count = byte_level_ ? write<true>(word, ids, batch.next_scripts())
                                          : write<false>(word, ids, batch.next_scripts());
    return count != 0 ? batch.add(count) : batch.add_finished(kNone);
  }

 private:
  static constexpr std::uint32_t kNone = MergeTable::kNone;
  static constexpr std::size_t kChars = 0x10000;
  // An entry of `chars_` is an id under the time at which the character is complete. Times are
  // ranks made coarse enough to fit.
  static constexpr unsigned kTimeShift = 21;
  static constexpr std::uint32_t kNever = 0xFFFFFFFF;
  static constexpr std::uint32_t kLatest = kNever >> kTimeShift;

  static std::uint32_t time_of(std::uint32_t rank, const MergeTable& table) {
    return rank / (table.rank_count() / kLatest + 1);
  }
  static std::size_t border(char left, char right) {
    return std::size_t{byte_of(right)} << 8 | byte_of(left);
  }

  static bool is_ascii(std::string_view padded) {
    for (;; padded.remove_prefix(16)) {
      const Bytes16 bytes = load_first(padded.data(), lesser<std::size_t>(padded.size(), 16));
      if (((bytes.low | bytes.high) & 0x8080808080808080) != 0) return false;
      if (padded.size() <= 16) return true;
    }
  }

  [[nodiscard]] TOKLOAD_LOAD_LOOP Buffer<std::uint32_t> make_ascii_ranks(
      const MergeTable& table) const {
    Buffer<std::uint32_t> ranks(128 * 256, kNone);
    for (std::size_t right = 0; right < 128; ++right) {
      for (std::size_t left = 0; left < 128; ++left) {
        ranks[right << 8 | left] = table.rank(chars_[left], chars_[right]);
      }
    }
    return ranks;
  }

  /// Writes at most an id for each byte, and returns their number; or 0 for an unusual word.
  template <bool ByteLevel>
  TOKLOAD_NOINLINE std::size_t write(std::string_view word, std::uint32_t* const ids,
                                     std::uint8_t* scripts) const {
    const char* const end = word.data() + word.size();
    const std::uint32_t *const chars = chars_.data(), *const bytes = bytes_.data();
    std::uint32_t* out = ids;
    // kNone is all ones, so it alone carries into the next bit.
    std::uint32_t carries = 0;
    const auto add = [&](std::uint32_t id, std::uint8_t script) {
      carries |= (*out++ = id) + 1;
      *scripts++ = script;
    };
    const std::uint16_t* const borders = borders_.data();
    const auto border_before = [&](const char* at) {
      return ByteLevel ? std::uint32_t{borders[load<std::uint16_t>(at - 1)]} : kLatest;
    };
    for (const char* at = word.data(); at < end;) {
      while (byte_of(*at) < 0x80) {
        add(chars[byte_of(*at)], 0);
        if (++at == end) break;
      }
      std::uint32_t left = at == word.data() ? kLatest : border_before(at);
      while (at < end && byte_of(*at) >= 0x80) {
        const utf8::Char next =
            byte_of(*at) >> 4 == 0xE ? utf8::Char{utf8::decode_sized<3>(at), 3} : utf8::decode(at);
        const char* const char_end = at + next.size;
        const std::uint32_t entry = next.size < 4 && char_end <= end ? chars[next.code] : kNever;
        const std::uint32_t right = border_before(char_end) | (char_end >= end ? kLatest : 0);
        if (entry >> kTimeShift < lesser(left, right)) {
          *out++ = entry & kNone;
          *scripts++ = MergeTable::kScriptOf[byte_of(*at)];
        } else if (ByteLevel || next.size < 4) {
          for (const char* byte = at; byte < lesser(char_end, end); ++byte) {
            // A token in byte fallback is spelled in ASCII.
            add(bytes[byte_of(*byte)],
                ByteLevel ? MergeTable::kScriptOf[byte_of(*byte)] : std::uint8_t{0});
          }
        } else {
          return 0;
        }
        at = char_end;
        left = right;
      }
    }
    return carries <= kNone ? static_cast<std::size_t>(out - ids) : 0;
  }

  /// The character that `form` is, if it is one from `chars_`; else 0x10000 or more.
  static char32_t only_char(std::string_view form) {
    if (form.empty() || form.size() != utf8::char_size(form[0])) return utf8::kInvalid;
    return utf8::decode_checked(form).code;
  }

  [[nodiscard]] TOKLOAD_COLD Buffer<std::uint32_t> make_bytes(const SurfaceVocabulary& vocabulary,
                                                              bool byte_fallback) const {
    Buffer<std::uint32_t> bytes;
    for (TokenId id : vocabulary.byte_tokens(byte_fallback)) {
      if (byte_level_) {
        std::string spelling;
        utf8::append(spelling, kByteAlphabet.char_of[bytes.size()]);
        id = vocabulary.spelled().find(spelling);
      }
      bytes.push_back(id == kNoToken ? kNone : to_u32(id));
    }
    return bytes;
  }

  [[nodiscard]] TOKLOAD_NOINLINE Buffer<std::uint32_t> make_chars(
      const SurfaceVocabulary& vocabulary, RankedMerges& merges, const MergeTable& table) const {
    Buffer<std::uint32_t> chars(kChars, kNever);
    for (std::uint32_t id = 0; id < vocabulary.size(); ++id) {
      const char32_t code = only_char(vocabulary.forms()[id]);
      if (code < kChars) chars[code] = merges.is_withheld(id) ? kNone : id;
    }
    if (byte_level_) set_times(chars, vocabulary, merges, table);
    // A missing ASCII character of a model with byte fallback is its one byte.
    for (std::size_t code = 0; code < 0x80; ++code) {
      if (byte_level_ || chars[code] == kNever) chars[code] = bytes_[code];
    }
    return chars;
  }

  /// Keeps the characters that merge into their own token before any merge could take that token.
  TOKLOAD_LOAD_LOOP void set_times(Buffer<std::uint32_t>& chars,
                                   const SurfaceVocabulary& vocabulary, RankedMerges& merges,
                                   const MergeTable& table) const {
    Buffer<std::uint32_t> first_use(vocabulary.size(), kNone);
    merges.for_each([&](spec::Merge merge, std::uint32_t rank) {
      for (const TokenId id : {merge.left, merge.right}) {
        first_use[to_u32(id)] = std::min(first_use[to_u32(id)], rank);
      }
    });
    ModelOutput memory;
    for (std::size_t code = 0x80; code < kChars; ++code) {
      const std::uint32_t id = std::exchange(chars[code], kNever);
      if (id == kNever) continue;
      MergingWord word(table, memory, 3);
      for (const char value : vocabulary.forms()[id]) word.add(byte(value), 1);
      const std::uint32_t complete = word.merge([](std::uint32_t, std::uint32_t) { return kNone; });
      if (word[1].id == id && complete < first_use[id])
        chars[code] = time_of(complete, table) << kTimeShift | id;
    }
  }

  /// For each pair of bytes, the time of the first merge that joins them with part of a character
  /// on one side.
  [[nodiscard]] TOKLOAD_LOAD_LOOP Buffer<std::uint16_t> make_borders(
      const SurfaceVocabulary& vocabulary, RankedMerges& merges, const MergeTable& table) const {
    struct Ends {
      char first, last;
      bool starts_char, ends_char;  ///< Whether it is just the start, or the end, of one.
    };
    Buffer<Ends> ends(vocabulary.size(), {});
    for (std::size_t id = 0; id < ends.size(); ++id) {
      const std::string_view form = vocabulary.forms()[id];
      if (form.empty()) continue;
      const bool inside = utf8::is_continuation(form[0]);
      ends[id] = {form.front(), form.back(), !inside && form.size() < utf8::char_size(form[0]),
                  inside && std::all_of(form.begin(), form.end(), utf8::is_continuation)};
    }
    Buffer<std::uint16_t> borders(256 * 256, kLatest);
    merges.for_each([&](spec::Merge merge, std::uint32_t rank) {
      const Ends left = ends[to_u32(merge.left)], right = ends[to_u32(merge.right)];
      if (!(left.ends_char | right.starts_char) || utf8::is_continuation(right.first)) return;
      std::uint16_t& time = borders[border(left.last, right.first)];
      time = std::min(time, static_cast<std::uint16_t>(time_of(rank, table)));
    });
    return borders;
  }

  bool byte_level_;
  Table<std::uint32_t> bytes_;
  Table<std::uint32_t> chars_;  ///< By code point.
  Table<std::uint32_t> ascii_ranks_;
  Table<std::uint16_t> borders_;
};

}  // namespace tokload::TOKLOAD_DETAIL
