#include <thread>

#include "subjects.hpp"
#include "tokload/detail/support/padding.hpp"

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
    makecontext(
        &own,
        [] {
          current->arrive(nullptr);
          current->body();
          current->depart(nullptr, false);
        },
        0);
    resume();
  }
  void resume() { switch_to(host, own, true); }
  void yield() { switch_to(own, host, false); }

  void switch_to(ucontext_t& from, const ucontext_t& to, bool enters) {
    void* frames = nullptr;
    depart(&frames, enters);
    swapcontext(&from, &to);
    arrive(frames);
  }

  // AddressSanitizer keeps local variables with the thread, unless it is told of the fiber.
#if TOKLOAD_POISONS
  const void* last_stack = nullptr;
  std::size_t last_size = 0;
  void depart(void** frames, bool enters) {
    __sanitizer_start_switch_fiber(frames, enters ? stack.data() : last_stack,
                                   enters ? stack.size() : last_size);
  }
  void arrive(void* frames) { __sanitizer_finish_switch_fiber(frames, &last_stack, &last_size); }
#else
  void depart(void** /*frames*/, bool /*enters*/) {}
  void arrive(void* /*frames*/) {}
#endif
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
