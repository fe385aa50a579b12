#include <cstdlib>
#include <optional>
#include <thread>

#include "exercise.hpp"
#include "subjects.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace thread_state_test {

using namespace tokload;
using namespace subjects;

std::string round_trip(const Tokenizer& tokenizer) {
  return tokenizer.decode(tokenizer.encode(testing::kMixedText));
}

TEST_CASE("a destructor may encode after its thread's scratch space is freed", "[threads]") {
  // Not members, since MinGW frees a thread_local's storage before it runs the destructor.
  static std::optional<Tokenizer> tokenizer;
  static std::string late;
  struct LastWords {
    ~LastWords() { late = round_trip(*tokenizer); }
  };
  for (const char* name : {"bert", "llama2", "split-behaviors"}) {
    tokenizer = Tokenizer::load(testing::fixture("pipelines") / name);
    std::string early;
    std::thread([&] {
      thread_local const LastWords last;
      early = round_trip(*tokenizer);
    }).join();
    CHECK(!early.empty());
    CHECK(late == early);
  }
}

/// Is made before the library's first call, and so outlives whatever that call makes.
struct Engine {
  std::optional<Tokenizer> tokenizer;
  std::string expected;
  ~Engine() {
    if (tokenizer && round_trip(*tokenizer) != expected) std::abort();
  }
} engine;

TEST_CASE("a static object may encode as the program exits") {
  engine.tokenizer = load("pipelines/gpt2");
  engine.expected = round_trip(*engine.tokenizer);
  CHECK(!engine.expected.empty());  // The rest is checked by the program's exit status.
}

struct Grows {
  static constexpr detail::Slot kSlot = detail::Slot::Ranges;
  std::size_t bytes = 0;
  [[nodiscard]] std::size_t bytes_held() const { return bytes; }
};

TEST_CASE("a thread keeps what fits its slot, until it is released") {
  using Borrowed = detail::Borrowed<Grows>;
  const std::size_t most = detail::kept_bytes(Grows::kSlot);
  release_thread_memory();  // The slot may hold the library's own type.
  Borrowed()->bytes = most;
  CHECK(Borrowed()->bytes == most);
  {
    const Borrowed outer;
    CHECK(Borrowed()->bytes == 0);
  }
  ++Borrowed()->bytes;
  CHECK(Borrowed()->bytes == 0);
  Borrowed()->bytes = 1;
  release_thread_memory();
  CHECK(Borrowed()->bytes == 0);
  release_thread_memory();
}

TEST_CASE("a thread's memory may be released in the middle of a call") {
  const Tokenizer tokenizer = load("pipelines/gpt2");
  const std::string text = testing::RandomText(3).prose(300000);
  const Executor releasing = [](std::size_t count, const auto& task) {
    for (std::size_t at = 0; at < count; ++at) {
      release_thread_memory();
      task(at);
    }
  };
  EncodeOptions options;
  options.executor = &releasing;
  CHECK(tokenizer.encode({{text}, {"x", true}}, options) == tokenizer.encode(text + "x"));
}

}  // namespace thread_state_test
