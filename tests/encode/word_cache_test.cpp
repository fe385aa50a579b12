#include <map>
#include <thread>

#include "exercise.hpp"
#include "subjects.hpp"
#include "tokload/detail/encode/word_cache.hpp"

namespace word_cache_test {

using namespace tokload;
using namespace subjects;

using detail::Cell;
using detail::LongWords;
using detail::ShortWords;
using detail::WordCache;
using Cells = std::vector<Cell>;

/// One thread's use of a cache, a word at a time.
class User {
 public:
  explicit User(WordCache& cache) : cache_(cache) {}

  Cells find(const std::string& word) {
    reader_.follow(cache_);
    const LongWords::Key key = key_of(word);
    const detail::ShortKey short_key = ShortWords::key_of(padded_.data(), word.size());
    const auto found = ShortWords::find(*reader_.short_words().homes().of(short_key), short_key);
    if (found.count != 0) return {found.cells, found.cells + found.count};
    const LongWords& long_words = reader_.long_words();
    const Span<const Cell> cells = long_words.cells_of(key, long_words.find_slot(key));
    return {cells.begin(), cells.end()};
  }

  void insert(const std::string& word, const Cells& cells) {
    cells_.clear();
    cells_.append(cells.data(), cells.size());
    WordCache::Writer writer(cache_);
    if (!writer) return;
    writer.insert(key_of(word), cells_);
    writer.renew(0);
  }

  /// The size of the table of short words, after `crowded_out` more uses of words that it lacks.
  std::size_t buckets_after(std::size_t crowded_out) {
    WordCache::Writer(cache_).renew(crowded_out);
    reader_.follow(cache_);
    return reader_.short_words().bucket_count();
  }

  [[nodiscard]] const WordCache::Reader& reader() const { return reader_; }

 private:
  LongWords::Key key_of(const std::string& word) {
    padded_.clear();
    detail::append(padded_, word + "text after the word");
    lines_.clear();
    const std::uint64_t hash = detail::append_lines({padded_.data(), word.size()}, lines_);
    return {lines_.data(), detail::to_u32(word.size()), hash};
  }

  WordCache& cache_;
  WordCache::Reader reader_{WordCache::next_lane()};
  detail::Buffer<char> padded_;
  detail::Buffer<Cell> cells_;
  detail::Buffer<detail::WordLine> lines_;
};

/// Mostly short, with few cells.
std::string numbered_word(std::size_t number) {
  return std::to_string(number) + std::string(number % 8 == 0 ? number % 400 : 0, '-');
}
Cells numbered_cells(std::size_t number) {
  Cells cells(1 + number % 5, static_cast<Cell>(number));
  cells.back() = -1;
  return cells;
}

TEST_CASE("the cache tells apart words that differ only in size, in zeros or in one byte") {
  std::map<std::string, Cells> words;
  for (const std::size_t size : {1U, 2U, 7U, 8U, 9U, 15U, 16U, 17U, 31U, 32U, 33U, 64U, 2047U}) {
    for (const char fill : {'\0', 'a', '\xFF'}) {
      for (const char last : {fill, 'b'}) {
        const auto number = static_cast<Cell>(words.size());
        words[std::string(size - 1, fill) + last] = Cells(1 + words.size() % 10, number);
      }
    }
  }
  WordCache cache;
  User user(cache);
  user.buckets_after(1000);  // The first tables are too small for these.
  for (const auto& [word, cells] : words) {
    REQUIRE(user.find(word).empty());
    user.insert(word, cells);
    REQUIRE(user.find(word) == cells);
  }
  for (const auto& [word, cells] : words) REQUIRE(user.find(word) == cells);
}

TEST_CASE("the cache leaves out a word with no cells, or with too many bytes or cells") {
  WordCache cache;
  User user(cache);
  for (const auto& [word, count] : {std::pair<std::string, std::size_t>{"dropped", 0},
                                    {std::string(LongWords::kMostBytes + 1, 'a'), 1},
                                    {"many", LongWords::kMostCells + 1}}) {
    user.insert(word, Cells(count, 7));
    CHECK(user.find(word).empty());
  }
}

TEST_CASE("a cache that is full makes room for new words, and grows with much use") {
  WordCache cache;
  User user(cache);
  const std::size_t first_size = user.buckets_after(0);
  const auto count_found = [&](std::size_t first, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t number = first; number < end; ++number)
      found += user.find(numbered_word(number)) == numbered_cells(number) ? 1U : 0U;
    return found;
  };
  for (std::size_t first = 0; first < 100000; first += 100) {
    for (std::size_t number = first; number < first + 100; ++number)
      user.insert(numbered_word(number), numbered_cells(number));
    if (count_found(first, first + 100) > 90) continue;
    // A table was just replaced.
    for (std::size_t number = first; number < first + 100; ++number)
      user.insert(numbered_word(number), numbered_cells(number));
    REQUIRE(count_found(first, first + 100) > 90);
  }
  CHECK(user.find(numbered_word(8200)).empty());
  CHECK(count_found(10000, 20000) > 6000);  // Short words outlast the long.

  const std::size_t usual_size = user.buckets_after(0), bulk_size = user.buckets_after(10000000);
  CHECK(first_size < usual_size);
  CHECK(usual_size < bulk_size);
  user.insert("word", {1});
  CHECK(user.buckets_after(10000000) == bulk_size);
  CHECK(user.find("word").empty());
}

TEST_CASE("a word that was crowded out is new again when the short table is replaced") {
  WordCache cache;
  User user(cache);
  const std::size_t count = user.buckets_after(10000000) / 2;
  for (std::size_t number = 0; number < count; ++number) user.insert(std::to_string(number), {1});
  user.buckets_after(10000000);
  for (std::size_t number = 0; number < count; ++number)
    REQUIRE(user.find(std::to_string(number)).empty());
}

TEST_CASE("tables outlive their replacement while a reader has them") {
  WordCache cache;
  User slow(cache), busy(cache);
  const std::size_t first_size = slow.buckets_after(0);
  const std::size_t usual_size = busy.buckets_after(10000000);
  CHECK(busy.buckets_after(10000000) == usual_size);  // The other side is still in use.
  CHECK(slow.reader().short_words().bucket_count() == first_size);

  CHECK(slow.find("word").empty());
  CHECK(busy.buckets_after(0) > usual_size);
}

TEST_CASE("threads that fill and replace a cache find only right words", "[threads]") {
  WordCache cache;
  std::vector<std::size_t> mistakes(4), hits(4);
  std::vector<std::thread> threads;
  for (std::size_t at = 0; at < mistakes.size(); ++at) {
    threads.emplace_back([&, at] {
      User user(cache);
      for (std::size_t step = 0; step < 60000; ++step) {
        const std::size_t number = step % 3 == 0 ? step / 9 : step * (at / 2 + 1);
        const Cells found = user.find(numbered_word(number));
        if (found.empty()) {
          user.insert(numbered_word(number), numbered_cells(number));
        } else {
          ++(found == numbered_cells(number) ? hits : mistakes)[at];
        }
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(mistakes == std::vector<std::size_t>(4));
  CHECK(hits != std::vector<std::size_t>(4));
}

TEST_CASE("eight threads share tokenizers from their first call on", "[threads]") {
  std::vector<testing::fs::path> sources = testing::loadable_fixtures();
  sources.resize(20);
  const std::string text = testing::RandomText(36).prose(13000);
  const auto use = [&](const Subject& subject) {
    const Tokenizer& tokenizer = subject.tokenizer;
    const Ids ids = tokenizer.encode({{text}, {"x", true}});
    return std::tuple(ids, tokenizer.decode(ids),
                      tokenizer.encode_full("the harbour").value().offsets,
                      tokenizer.find_bytes("a"), tokenizer.token(ids.at(0)).kind);
  };
  const std::vector<Subject> shared = load_all(sources);  // Nothing lazy is built yet.
  std::vector<std::vector<decltype(use(shared[0]))>> results(9);
  const auto use_all = [&](std::size_t slot) {
    for (const Subject& subject : shared) results[slot].push_back(use(subject));
  };
  std::vector<std::thread> threads;
  for (std::size_t slot = 1; slot < results.size(); ++slot) threads.emplace_back(use_all, slot);
  for (std::thread& thread : threads) thread.join();
  use_all(0);
  CHECK(std::count(results.begin(), results.end(), results[0]) == 9);
}

}  // namespace word_cache_test
