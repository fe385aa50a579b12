#pragma once

#include <string>
#include <vector>

#include "tokload/detail/stages/models/first_symbols.hpp"
#include "tokload/detail/stages/models/merge_batch.hpp"
#include "tokload/detail/stages/models/merge_word.hpp"
#include "tokload/detail/stages/models/model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Byte-pair encoding: starts from characters or bytes, and joins the pair of the lowest rank
/// until none is left.
class Bpe final : public Model {
 public:
  /// Ids from `real_size` on are characters that can merge but are not tokens themselves.
  TOKLOAD_COLD Bpe(const spec::Bpe& spec, const SurfaceVocabulary& vocabulary, RankedMerges& merges,
                   std::size_t real_size)
      : spec_(spec),
        vocabulary_(vocabulary.spelled()),
        surface_(vocabulary.surface()),
        forms_(vocabulary.forms()),
        has_affixes_(!spec.continuing_prefix.empty() || !spec.end_suffix.empty()),
        real_size_(to_u32(real_size)),
        whole_words_(spec.ignore_merges ? vocabulary.make_index() : StringIndex()),
        table_(merges, vocabulary),
        first_symbols_(vocabulary, spec.byte_fallback, merges, table_) {
    spec_.merges = {};
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    const TokenId whole = whole_words_.find_padded(word);
    if (whole == kNoToken) return merge_one(word, out);
    out.add(whole, 0, word.size());
    return {};
  }

  Status encode_many(Span<const std::string_view> words, ModelOutput& out,
                     std::uint32_t* ends) const override {
    MergeBatch batch;
    while (!words.empty()) {
      TOKLOAD_ASSIGN(const std::size_t done, encode_batch(words, batch, out, ends));
      words = words.from(done);
      ends += done;
    }
    return {};
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = forms_[to_u32(id)];
    if (id == spec_.unk) return 0;
    if (spec_.byte_fallback && parse_byte_token(form)) return has_affixes_ ? 0 : 1;
    const std::string &prefix = spec_.continuing_prefix, &suffix = spec_.end_suffix;
    const std::size_t affixes = (starts_with(form, prefix) ? prefix.size() : 0) +
                                (ends_with(form, suffix) ? suffix.size() : 0);
    return form.size() - std::min(affixes, form.size());
  }

 private:
  static constexpr std::uint32_t kNone = MergeTable::kNone;

  /// Encodes as many of `words` as fit one batch, and returns their number.
  Result<std::size_t> encode_batch(Span<const std::string_view> words, MergeBatch& batch,
                                   ModelOutput& out, std::uint32_t* ends) const {
    words = words.first(MergeBatch::count_that_fit(words));
    std::array<TokenId, MergeBatch::kRows> wholes;
    std::fill_n(wholes.begin(), words.size(), kNoToken);
    if (spec_.ignore_merges) whole_words_.find_many(words, wholes.data());

    // A word that the batch cannot merge gets the symbol kNone, and goes to `merge_one`.
    std::array<MergeBatch::Place, MergeBatch::kRows> places;
    batch.clear();
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (wholes[i] != kNoToken) {
        places[i] = batch.add_finished(to_u32(wholes[i]));
      } else if (has_affixes_ || words[i].size() > MergeBatch::kMostSymbols) {
        places[i] = batch.add_finished(kNone);
      } else {
        places[i] = first_symbols_.add(words[i], batch);
      }
    }
    batch.merge(table_, [this](std::uint32_t left, std::uint32_t right) {
      const std::uint32_t id = joined(left, right);
      return is_undone(id) ? kNone : id;
    });

    for (std::size_t i = 0; i < words.size(); ++i) {
      std::uint32_t highest = 0;
      const TokenId* end = batch.write(places[i], out.ids.room(MergeBatch::kMostSymbols), highest);
      if (highest < real_size_) {
        out.ids.set_end(end);
      } else {
        TOKLOAD_TRY(merge_one(words[i], out));
      }
      ends[i] = to_u32(out.ids.size());
    }
    return words.size();
  }

  TOKLOAD_NOINLINE Status merge_one(std::string_view word, ModelOutput& out) const {
    const std::size_t affix_bytes = spec_.byte_fallback ? spec_.continuing_prefix.size() : 0;
    MergingWord symbols(table_, out, word.size() * (1 + affix_bytes) + spec_.end_suffix.size());
    TOKLOAD_TRY(add_symbols(word, symbols));

    struct Undo {
      std::uint32_t at, left_id, right;
    };
    std::vector<Undo> undos;
    symbols.merge([&](std::uint32_t left, std::uint32_t right) {
      const std::uint32_t id = joined(symbols[left].id, symbols[right].id);
      if (is_undone(id)) undos.push_back({left, symbols[left].id, right});
      return id;
    });
    for (; !undos.empty(); undos.pop_back())
      symbols.unmerge(undos.back().at, undos.back().left_id, undos.back().right);

    bool after_unknown = false;
    symbols.for_each([&](std::uint32_t id, Range bytes) {
      bytes = {std::min(bytes.begin, to_u32(word.size())),
               std::min(bytes.end, to_u32(word.size()))};
      if (id < real_size_ && !withholds(spec_, vocabulary_.kinds[id])) {
        out.add(static_cast<TokenId>(id), bytes.begin, bytes.end);
      } else if (const std::string_view text = word.substr(bytes.begin, bytes.size());
                 falls_back(text)) {
        for (const char byte : text)
          out.add(static_cast<TokenId>(first_symbols_.byte(byte)), bytes.begin, bytes.end);
        id = kNone;
      } else if (spec_.unk != kNoToken) {
        id = to_u32(spec_.unk);
        out.add(spec_.unk, bytes.begin, bytes.end);
      }
      // SentencePiece fuses unknown runs after merging, when they may have grown.
      const bool unknown = spec_.order == spec::Bpe::Order::Scores && id == to_u32(spec_.unk);
      if (std::exchange(after_unknown, unknown) && unknown) out.fuse_last_two();
    });
    return {};
  }

  /// As `tokenizers` does it: a character with no token is its bytes, or unk, or else dropped; and
  /// an unk waits for the next known character, so it lands after any bytes between.
  Status add_symbols(std::string_view word, MergingWord& symbols) const {
    std::size_t unknown_size = 0;
    const auto flush_unknown = [&] {
      if (unknown_size != 0) symbols.add(to_u32(spec_.unk), std::exchange(unknown_size, 0));
    };
    std::string affixed;
    for (std::size_t at = 0, size = 0; at < word.size(); at += size) {
      size = surface_ == Surface::Bytes ? 1 : utf8::char_size(word[at]);
      std::string_view unit = word.substr(at, size);
      std::uint32_t id = surface_ == Surface::Bytes ? first_symbols_.byte(word[at]) : kNone;
      if (has_affixes_) {
        affixed = at == 0 ? std::string_view() : spec_.continuing_prefix;
        if (surface_ == Surface::Bytes) {
          utf8::append(affixed, kByteAlphabet.char_of[byte_of(word[at])]);
        } else {
          affixed += unit;
        }
        unit = affixed += at + size == word.size() ? spec_.end_suffix : std::string_view();
      }
      if (has_affixes_ || surface_ != Surface::Bytes) {
        id = id_of(surface_ == Surface::Spaces && unit == " " ? utf8::kSpaceMark : unit);
      }

      if (id != kNone) {
        flush_unknown();
        symbols.add(id, size);
      } else if (falls_back(unit)) {
        for (const char byte : unit) symbols.add(first_symbols_.byte(byte), 1);
      } else if (spec_.unk != kNoToken) {
        if (!spec_.fuse_unk) flush_unknown();
        unknown_size += size;
      } else if (!spec_.absent_unk.empty()) {
        return no_unknown_token(unit);
      }
    }
    flush_unknown();
    return {};
  }

  /// Whether SentencePiece splits this token up again after merging.
  [[nodiscard]] bool is_undone(std::uint32_t id) const {
    return id != kNone && vocabulary_.kinds[id] == TokenKind::Unused;
  }

  [[nodiscard]] bool falls_back(std::string_view text) const {
    const auto has_token = [this](char byte) { return first_symbols_.byte(byte) != kNone; };
    return spec_.byte_fallback && std::all_of(text.begin(), text.end(), has_token);
  }

  [[nodiscard]] std::uint32_t id_of(std::string_view spelling, std::string_view more = {}) const {
    const TokenId id = vocabulary_.index.find(spelling, more);
    return id == kNoToken ? kNone : to_u32(id);
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t joined(std::uint32_t left,
                                                      std::uint32_t right) const {
    if (left == kNone || right == kNone) return kNone;
    return id_of(vocabulary_.spellings()[left], vocabulary_.spellings()[right]);
  }

  spec::Bpe spec_;  ///< Without its merges.
  spec::Vocabulary vocabulary_;
  Surface surface_;
  Strings forms_;
  bool has_affixes_;
  std::uint32_t real_size_;
  StringIndex whole_words_;  ///< Empty unless `ignore_merges`.
  MergeTable table_;
  FirstSymbols first_symbols_;
};

}  // namespace tokload::TOKLOAD_DETAIL
