// Uses each part of the library whose code depends on the flags. Compiled once for each set.
#include <stdexcept>

#include "tokload/tokload.hpp"

using namespace tokload;

namespace {

/// Only RE2 can finish this search.
bool runs_on_re2() {
  const auto regex = detail::compile({"(a+)+b", detail::spec::Pattern::Syntax::Oniguruma});
  detail::Buffer<char> text(100, 'a');
  detail::Buffer<detail::Range> matches;
  return regex && regex->find_all(view(text), matches);
}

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
  if (!tokenizer || !tokenizer->encode_batch({"One text", "Another"})) return false;
#if TOKLOAD_HAS_EXCEPTIONS
  if (!passes_on_a_workers_exception(*tokenizer)) return false;
#endif
  return runs_on_re2() == (TOKLOAD_HAS_RE2 != 0);
}
