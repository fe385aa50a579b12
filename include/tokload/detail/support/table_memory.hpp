#pragma once

#include <cstring>

#include "tokload/detail/support/memory.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A block of a fixed size that starts with `zero_count` zeros. Unlike a Buffer it has no padding,
/// so it can fill its huge pages exactly, and it may hold atomic numbers.
class TableMemory {
 public:
  TableMemory(std::size_t size, std::size_t zero_count) : data_(allocate(size)), size_(size) {
    std::memset(data_, 0, zero_count);
  }
  TableMemory(const TableMemory&) = delete;
  TableMemory& operator=(const TableMemory&) = delete;
  ~TableMemory() { deallocate(data_, size_); }

  [[nodiscard]] void* data() const { return data_; }

 private:
  void* data_;
  std::size_t size_;
};

}  // namespace tokload::TOKLOAD_DETAIL
