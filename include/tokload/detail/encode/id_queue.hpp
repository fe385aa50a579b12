#pragma once

#include <string_view>

#include "tokload/detail/encode/word_cache.hpp"
#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/support/strings.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Ids on their way out, with stand-ins for the words that the cache lacks. A model is several
/// times faster on many words at once, so those wait here, from one short text to the next too.
class IdQueue {
 public:
  void clear() {
    probes_.clear();
    staged_.clear();
    words_.clear();
    has_text_ends_ = false;
  }

  [[nodiscard]] bool is_full() const { return words_.size() >= 128 || staged_.size() >= 4096; }

  void add_id(TokenId id, WordCache& cache) {
    if (probes_.room() == 0) finish_probes(cache);
    probes_.add_id(id);
  }
  void add_text_end(WordCache& cache) {
    add_id(kTextEnd, cache);
    has_text_ends_ = true;
  }

  TOKLOAD_NOINLINE void add_words(const char* text, Span<const Range> words, WordCache& cache) {
    while (!words.empty()) {
      if (probes_.room() == 0) finish_probes(cache);
      const std::size_t count = lesser(probes_.room(), words.size());
      probes_.add_words(cache, text, words.first(count),
                        [this](std::string_view word) { return stand_in_for(word); });
      words = words.from(count);
    }
  }

  /// For a caller that appends ids itself.
  Buffer<TokenId>& staged(WordCache& cache) {
    finish_probes(cache);
    return staged_;
  }

  /// Appends everything to `ids`, and the size of that at each text's end to `text_ends`.
  Status flush(const Model& model, WordCache& cache, ModelOutput& output, Buffer<TokenId>& ids,
               Buffer<std::uint32_t>& text_ends) {
    finish_probes(cache);
    if (words_.size() != 0 || has_text_ends_) return resolve(model, cache, output, ids, text_ends);
    TOKLOAD_ASSERT(has_no_stand_in(staged_));
    if (ids.empty())
      ids.swap(staged_);
    else
      ids.append(staged_.data(), staged_.size());
    staged_.clear();
    cache.settle();
    return {};
  }

  [[nodiscard]] std::size_t bytes_held() const {
    return sum_of_bytes(staged_, words_.bytes, words_.offsets, found_, new_words_, new_places_,
                        ends_);
  }

  /// Copies the staged ids, with what each stand-in stands for.
  template <class Block>
  static TOKLOAD_ALWAYS_INLINE void run(const IdQueue& self, Buffer<TokenId>& ids,
                                        Buffer<std::uint32_t>& text_ends) {
    constexpr std::size_t kPerBlock = simd::kBlock / sizeof(TokenId);
    const TokenId* const end = self.staged_.end();
    TokenId* out = ids.room(self.staged_.size());
    for (const TokenId* at = self.staged_.begin(); at < end;) {
      const Block block(at);
      block.store(out);
      const std::uint64_t signs = block.template bit<7>() & 0x8888888888888888;
      if (signs == 0 && end - at >= std::ptrdiff_t{kPerBlock}) {
        at += kPerBlock;
        out += kPerBlock;
        continue;
      }
      const auto known = lesser<std::ptrdiff_t>(
          lowest_bit(signs | std::uint64_t{1} << 63) / sizeof(TokenId), end - at);
      out += known;
      if ((at += known) == end) break;
      ids.set_end(out);
      if (*at == kTextEnd) {
        text_ends.push_back(to_u32(ids.size()));
      } else {
        TOKLOAD_ASSERT(to_u32(kTextEnd - 1 - *at) < self.words_.size());
        const Span<const TokenId> word = self.found_[to_u32(kTextEnd - 1 - *at)].ids;
        out = WordCache::copy(word, ids.room(word.size() + static_cast<std::size_t>(end - at)));
      }
      ++at;
    }
    ids.set_end(out);
  }

 private:
  static constexpr TokenId kTextEnd = -1;

  struct Found {
    Span<const TokenId> ids;
    std::uint64_t hash;
  };

  TOKLOAD_NOINLINE void finish_probes(WordCache& cache) {
    probes_.finish(cache, staged_, [this](std::string_view word) { return stand_in_for(word); });
  }

  /// `word` may be over-read by 32 bytes.
  TOKLOAD_NOINLINE TokenId stand_in_for(std::string_view word) {
    if (word.size() <= 32) {
      char* const to = words_.bytes.room(32);
      std::memcpy(to, word.data(), 32);
      words_.bytes.set_end(to + word.size());
      words_.close();
    } else {
      words_.push_back(word);
    }
    return kTextEnd - static_cast<TokenId>(words_.size());
  }

  TOKLOAD_NOINLINE Status resolve(const Model& model, WordCache& cache, ModelOutput& output,
                                  Buffer<TokenId>& ids, Buffer<std::uint32_t>& text_ends) {
    const std::size_t count = words_.size();
    Found* const found = found_.room(count);
    for (std::size_t word = 0; word < count; ++word)
      found[word].hash = cache.prepare_long(words_[word]);
    std::string_view* const new_words = new_words_.room(count);
    std::uint32_t* const new_places = new_places_.room(count);
    std::size_t new_count = 0;
    for (std::uint32_t word = 0; word < count; ++word) {
      found[word].ids = cache.find_long(new_words[new_count] = words_[word], found[word].hash);
      if (found[word].ids.empty())
        new_places[new_count++] = word;
      else
        cache.erase_stand_in(words_[word]);
    }

    std::uint32_t* const ends = ends_.room(new_count + 1);
    ends[0] = 0;
    output.clear(false);
    output.ids.room(0);
    if (new_count != 0) TOKLOAD_TRY(model.encode_many({new_words, new_count}, output, ends + 1));
    for (std::size_t i = 0; i < new_count; ++i)
      found[new_places[i]].ids = {&output.ids[ends[i]], ends[i + 1] - ends[i]};
    simd::run<IdQueue>(*this, ids, text_ends);
    for (std::size_t i = 0; i < new_count; ++i)
      cache.insert(new_words[i], found[new_places[i]].hash, found[new_places[i]].ids);
    cache.settle();
    clear();
    return {};
  }

  Buffer<TokenId> staged_;
  bool has_text_ends_ = false;
  WordCache::Probes probes_;
  StringsBuilder words_;
  // Room for `resolve`.
  Buffer<Found> found_;
  Buffer<std::string_view> new_words_;
  Buffer<std::uint32_t> new_places_, ends_;
};

}  // namespace tokload::TOKLOAD_DETAIL
