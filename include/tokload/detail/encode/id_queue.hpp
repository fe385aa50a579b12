// Words on their way to being ids.
//
// A word that the table of short words knows has its ids staged at once. Any other leaves a gap
// among them, and waits: the table of long words and the model are several times faster on many
// words together, so gaps gather, from one short text to the next too. A flush finds each gap's
// ids, copies everything out in order, and teaches the cache the new words.
//
// Each step is a loop over many words that first asks for their memory, and uses it a loop later.
#pragma once

#include <array>
#include <string_view>

#include "tokload/detail/encode/word_cache.hpp"
#include "tokload/detail/stages/models/model.hpp"

namespace tokload::TOKLOAD_DETAIL {

class IdQueue {
 public:
  /// The most words that `add_words` takes.
  static constexpr std::size_t kBatch = 256;

  /// A look-up in the table of short words, whose memory has been asked for.
  struct Probe {
    ShortKey key;
    const ShortWords::Bucket* home;
  };

  TOKLOAD_ALWAYS_INLINE static void start_probes(const char* text, Span<const Range> words,
                                                 ShortWords::Homes homes, Probe* probes) {
    for (const Range word : words) {
      const ShortKey key = ShortWords::key_of(text + word.begin, word.size());
      *probes = {key, homes.of(key)};
      prefetch(probes++->home);
    }
  }

  void clear() {
    staged_.clear();
    // All at once, or a text would allocate again when more of its words are known.
    staged_.room(kFullIds + kBatch * ShortWords::kMostCells);
    gaps_.clear();
    lines_.clear();
    text_ends_.clear();
  }

  [[nodiscard]] bool is_full() const {
    return gaps_.size() >= kFullGaps || staged_.size() >= kFullIds;
  }

  /// For a caller that appends ids itself.
  Buffer<TokenId>& staged() { return staged_; }
  void add_id(TokenId id) { staged_.push_back(id); }
  void add_text_end() { text_ends_.push_back({to_u32(staged_.size()), to_u32(gaps_.size())}); }

  /// `text` is padded, and is not needed afterwards.
  TOKLOAD_NOINLINE void add_words(const char* text, Span<const Range> words,
                                  const WordCache::Reader& cache) {
    TOKLOAD_ASSERT(words.size() <= kBatch);
    std::array<Probe, kBatch> probes;
    std::array<Miss, kBatch> misses;
    start_probes(text, words, cache.short_words().homes(), probes.data());
    const std::size_t miss_count = stage_ids({probes.data(), words.size()}, misses.data());

    Gap* gap = gaps_.room(miss_count);
    for (const Miss miss : Span<const Miss>(misses.data(), miss_count)) {
      const Range word = words[miss.word];
      gap->at = miss.at;
      gap->line = to_u32(lines_.size());
      gap->size = word.size();
      gap->hash = append_lines({text + word.begin, word.size()}, lines_);
      cache.long_words().prepare(gap++->hash);
    }
    gaps_.set_end(gap);
  }

  /// Appends everything to `ids`, and the size of that at each text's end to `text_ends`.
  TOKLOAD_NOINLINE Status flush(const Model& model, WordCache& cache,
                                const WordCache::Reader& reader, ModelOutput& output,
                                Buffer<TokenId>& ids, Buffer<std::uint32_t>& text_ends) {
    const std::size_t crowded_out = find_known(reader.long_words());
    TOKLOAD_TRY(encode_new(model, output));
    copy_out(ids, text_ends);
    if (!new_gaps_.empty() || crowded_out != 0) remember_new(cache, crowded_out);
    clear();
    return {};
  }

  [[nodiscard]] std::size_t bytes_held() const {
    return sum_of_bytes(staged_, gaps_, lines_, text_ends_, new_gaps_, new_words_, new_ends_);
  }

 private:
  struct Miss {
    std::uint32_t at;    ///< Among the staged ids.
    std::uint32_t word;  ///< In the batch.
  };
  struct Gap {
    std::uint32_t at;          ///< Among the staged ids.
    std::uint32_t line, size;  ///< Its word, in `lines_`.
    std::uint32_t twin;        ///< The first gap with this word, if that is new; else itself.
    std::uint64_t hash;
    std::uint64_t slot;  ///< The bits of a LongWords::Slot.
    Span<const TokenId> ids;
  };
  struct TextEnd {
    std::uint32_t staged, gaps;  ///< How many of each come before it.
  };

  [[nodiscard]] LongWords::Key key_of(const Gap& gap) const {
    return {&lines_[gap.line], gap.size, gap.hash};
  }

  /// Returns the number of misses. Every word writes four ids and a miss, and then keeps only what
  /// applies to it, so nothing here branches.
  TOKLOAD_ALWAYS_INLINE std::size_t stage_ids(Span<const Probe> probes, Miss* misses) {
    staged_.room(probes.size() * ShortWords::kMostCells);
    TokenId* const staged = staged_.data();
    std::size_t at = staged_.size(), miss_count = 0;
    for (std::size_t word = 0; word < probes.size(); ++word) {
      const ShortWords::Found found = ShortWords::find(*probes[word].home, probes[word].key);
      std::memcpy(staged + at, found.cells, ShortWords::kMostCells * sizeof(Cell));
      misses[miss_count] = {to_u32(at), to_u32(word)};
      miss_count += found.count == 0 ? 1U : 0U;
      at += found.count;
    }
    staged_.set_end(staged + at);
    return miss_count;
  }

  /// Gives each gap the ids that the cache has, and lists the others' words, each of them once.
  /// Returns how many of the known words were crowded out of the table of short words.
  std::size_t find_known(const LongWords& known) {
    for (Gap& gap : gaps_) gap.slot = known.find_slot(key_of(gap)).bits();
    new_gaps_.clear();
    new_words_.clear();
    std::size_t crowded_out = 0;
    for (std::uint32_t at = 0; at < gaps_.size(); ++at) {
      Gap& gap = gaps_[at];
      gap.twin = at;
      gap.ids = known.cells_of(key_of(gap), LongWords::Slot(gap.slot));
      if (!gap.ids.empty()) {
        crowded_out += ShortWords::suits(gap.size, gap.ids.size()) ? 1U : 0U;
        continue;
      }
      // An entry of `latest_` may be left from an earlier flush, so it is only a guess.
      std::uint16_t& latest = latest_[to_u32(gap.hash >> (64 - kLatestBits))];
      if (latest < at && have_one_word(gaps_[latest], gap)) {
        gap.twin = gaps_[latest].twin;
        continue;
      }
      latest = static_cast<std::uint16_t>(at);
      new_gaps_.push_back(at);
      new_words_.push_back({reinterpret_cast<const char*>(&lines_[gap.line]), gap.size});
    }
    return crowded_out;
  }

  [[nodiscard]] bool have_one_word(const Gap& a, const Gap& b) const {
    return a.hash == b.hash && a.size == b.size &&
           WordLine::are_equal(&lines_[a.line], &lines_[b.line], a.size);
  }

  Status encode_new(const Model& model, ModelOutput& output) {
    if (new_words_.empty()) return {};
    std::uint32_t* const ends = new_ends_.room(new_words_.size() + 1);
    ends[0] = 0;
    output.clear(false);
    output.ids.room(0);
    TOKLOAD_TRY(model.encode_many(new_words_, output, ends + 1));
    for (std::size_t i = 0; i < new_gaps_.size(); ++i)
      gaps_[new_gaps_[i]].ids = {&output.ids[ends[i]], ends[i + 1] - ends[i]};
    return {};
  }

  void copy_out(Buffer<TokenId>& ids, Buffer<std::uint32_t>& text_ends) {
    std::size_t gap_ids = 0, counted = 0;
    const auto count_up_to = [&](std::size_t gap_count) {
      for (; counted < gap_count; ++counted) gap_ids += gaps_[gaps_[counted].twin].ids.size();
    };
    for (const TextEnd end : text_ends_) {
      count_up_to(end.gaps);
      text_ends.push_back(to_u32(ids.size() + end.staged + gap_ids));
    }
    count_up_to(gaps_.size());

    TokenId* out = ids.room(staged_.size() + gap_ids);
    std::size_t done = 0;
    for (const Gap& gap : gaps_) {
      out = copy_staged(std::exchange(done, gap.at), gap.at, out);
      out = copy_cells(gaps_[gap.twin].ids, out);
    }
    ids.set_end(copy_staged(done, staged_.size(), out));
  }

  /// In blocks long enough that most gaps need one.
  TOKLOAD_ALWAYS_INLINE TokenId* copy_staged(std::size_t begin, std::size_t end,
                                             TokenId* to) const {
    return copy_in_blocks<kPadding>(staged_.data() + begin, end - begin, to);
  }

  void remember_new(WordCache& cache, std::size_t crowded_out) const {
    WordCache::Writer writer(cache);
    if (!writer) return;
    for (const std::uint32_t at : new_gaps_) writer.insert(key_of(gaps_[at]), gaps_[at].ids);
    writer.renew(crowded_out);
  }

  static constexpr std::size_t kFullGaps = 256, kFullIds = 4096;
  static constexpr unsigned kLatestBits = 10;

  Buffer<TokenId> staged_;
  Buffer<Gap> gaps_;
  Buffer<WordLine> lines_;
  Buffer<TextEnd> text_ends_;

  // The words that go to the model: each one's gap, its text, and where its ids end.
  Buffer<std::uint32_t> new_gaps_;
  Buffer<std::string_view> new_words_;
  Buffer<std::uint32_t> new_ends_;
  std::array<std::uint16_t, 1U << kLatestBits> latest_{};  ///< The last new gap, by its hash.
};

}  // namespace tokload::TOKLOAD_DETAIL
