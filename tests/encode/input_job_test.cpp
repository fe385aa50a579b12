#include <thread>

#include "subjects.hpp"

#if defined(__GLIBC__)
#include <ucontext.h>

namespace input_job_test {

using namespace subjects;

/// A call that can be set aside on one thread and taken up on another, as a fiber is.
struct Fiber {
  static inline Fiber* current = nullptr;

  std::function<void()> body;
  std::vector<char> stack = std::vector<char>(std::size_t{1} << 20);
  ucontext_t own{}, host{};

  void start() {
    current = this;
    getcontext(&own);
    own.uc_stack.ss_sp = stack.data();
    own.uc_stack.ss_size = stack.size();
    own.uc_link = &host;
    makecontext(&own, [] { current->body(); }, 0);
    resume();
  }
  void resume() { swapcontext(&host, &own); }
  void yield() { swapcontext(&own, &host); }
};

TEST_CASE("an executor may resume its caller on another thread, after the first has ended") {
  const Tokenizer tokenizer = load("pipelines/gpt2");
  const std::string text = testing::RandomText(7).prose(140000);
  Fiber fiber;
  const Executor moving = [&](std::size_t count, const auto& task) {
    fiber.yield();
    for (std::size_t at = 0; at < count; ++at) task(at);
  };
  EncodeOptions options;
  options.executor = &moving;
  Ids ids;
  fiber.body = [&] { ids = tokenizer.encode({{text}, {"x", true}}, options); };
  std::thread([&] { fiber.start(); }).join();
  fiber.resume();
  CHECK(ids == tokenizer.encode(text + "x"));
}

}  // namespace input_job_test

#endif
