#include <thread>

#include "exercise.hpp"
#include "subjects.hpp"
#include "tokload/detail/support/thread_state.hpp"

namespace thread_state_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("a destructor may encode after its thread's scratch space is freed", "[threads]") {
  struct LastWords {
    const Tokenizer& tokenizer;
    std::string& text;
    ~LastWords() { text = tokenizer.decode(tokenizer.encode(testing::kMixedText)); }
  };
  for (const char* name : {"bert", "llama2", "split-behaviors"}) {
    const Tokenizer tokenizer = Tokenizer::load(testing::fixture("pipelines") / name);
    std::string early, late;
    std::thread([&] {
      thread_local const LastWords last{tokenizer, late};
      const LastWords first{tokenizer, early};
    }).join();
    CHECK(!early.empty());
    CHECK(late == early);
  }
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
