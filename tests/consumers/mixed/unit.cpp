// Uses each part of the library whose code depends on the flags. Compiled once for each set.
#include <pthread.h>

#include <stdexcept>
#include <thread>

#include "tokload/tokload.hpp"

using namespace tokload;

namespace {

/// Only RE2 can finish this search.
bool runs_on_re2() {
  const auto regex = detail::compile({"(?:a|aa)+b", detail::spec::Pattern::Syntax::Oniguruma});
  detail::Buffer<char> text(4000, 'a');
  append(text, " b");
  detail::Buffer<detail::Range> matches;
  return regex && regex->find_all(view(text), matches);
}

/// No thread can have a stack of this size.
bool works_with_no_thread(const Tokenizer& tokenizer) {
  pthread_attr_t usual, impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
  pthread_setattr_default_np(&impossible);
  EncodeOptions options;
  options.threads = 4;
  const std::vector<std::string> texts(8, std::string(40000, ' '));
  const auto batch = tokenizer.encode_batch(texts, options);
  pthread_setattr_default_np(&usual);
  return batch && batch->back() == *tokenizer.try_encode(texts[0]);
}

/// They could not report a failure.
template <class T, class = void>
constexpr bool kHasThrowingCalls = false;
template <class T>
constexpr bool kHasThrowingCalls<T, std::void_t<decltype(&T::encode), decltype(&T::decode)>> = true;
static_assert(kHasThrowingCalls<Tokenizer> == (TOKLOAD_HAS_EXCEPTIONS != 0));

#if TOKLOAD_HAS_EXCEPTIONS
/// The code of a unit without exceptions would end the process here.
bool passes_on_a_workers_exception(const Tokenizer& tokenizer) {
  static thread_local bool is_caller = false;
  is_caller = true;
  const Executor on_another_thread = [](std::size_t count, const auto& task) {
    std::thread([&] {
      for (std::size_t at = 0; at < count; ++at) task(at);
    }).join();
  };
  const std::string text(100000, ' ');
  const TextList texts(&text, 4, [](const void* only, std::size_t) -> std::string_view {
    if (!is_caller) throw std::range_error("from a worker");
    return *static_cast<const std::string*>(only);
  });
  EncodeOptions options;
  options.executor = &on_another_thread;
  try {
    tokenizer.encode_batch(texts, options).value();
  } catch (const std::range_error&) {
    return true;
  }
  return false;
}
#endif

}  // namespace

bool UNIT(const char* source) {
  const Result<Tokenizer> tokenizer = Tokenizer::try_load(source);
  if (!tokenizer || !works_with_no_thread(*tokenizer)) return false;
#if TOKLOAD_HAS_EXCEPTIONS
  if (!passes_on_a_workers_exception(*tokenizer)) return false;
#endif
  return runs_on_re2() == (TOKLOAD_HAS_RE2 != 0);
}
