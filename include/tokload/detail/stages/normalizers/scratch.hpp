#pragma once

#include "tokload/detail/support/buffer.hpp"
#include "tokload/detail/support/per_thread.hpp"

namespace tokload::detail::normalizers {

/// The most memory that a thread keeps in one buffer between calls.
inline constexpr std::size_t kKeptBytes = 64 << 10;

/// An empty Buffer, whose memory is the thread's own and is kept for its next use unless large.
template <class T>
class Scratch : public Buffer<T> {
 public:
  Scratch() {
    this->swap(kept());
    this->clear();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    this->release_above(kKeptBytes);
    this->swap(kept());
  }

 private:
  static Buffer<T>& kept() { return per_thread<Buffer<T>, Scratch>(); }
};

}  // namespace tokload::detail::normalizers
