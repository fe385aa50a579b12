// The GIL, the threads that calls share, and fork.
#pragma once

#include <cstddef>

#include "errors.hpp"
#include "tokload/api/encode_options.hpp"

namespace tokload::python {

/// The pool of so many threads, or of one for each core if that is 0 or more than there are. It is
/// started on first use, and again in a forked child, and lasts as long as the process.
const Executor* kept_pool(std::size_t threads);

/// Once, when the module is imported.
void prepare_for_fork();

/// Lets other Python threads run while it lives, unless the work is too little to be worth it: a
/// thread that lets go of the GIL may wait milliseconds to get it back.
class GilRelease {
 public:
  static constexpr std::size_t kLeastBytes = 2048;

  /// For work on so many bytes of text.
  explicit GilRelease(std::size_t bytes = kLeastBytes)
      : state_(bytes >= kLeastBytes ? release() : nullptr) {}
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease() {
    if (state_ != nullptr) take_back(state_);
  }

 private:
  static PyThreadState* release();
  static void take_back(PyThreadState* state);

  PyThreadState* state_;
};

/// The value of the Result that `work` returns. It must touch no Python object.
template <class Work>
auto without_gil(std::size_t bytes, const Work& work) {
  const GilRelease release(bytes);
  return work().value();
}

template <class Work>
auto without_gil(const Work& work) {
  return without_gil(GilRelease::kLeastBytes, work);
}

}  // namespace tokload::python
