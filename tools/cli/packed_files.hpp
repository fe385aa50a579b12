// The two NumPy files that `pack` writes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "command.hpp"
#include "platform.hpp"
#include "tokload/api/info.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/support/output_files.hpp"

namespace tokload::cli {

/// An array of integers in NumPy's format, whose length is known only at the end.
class NpyArray {
 public:
  /// `kind` is NumPy's letter for the type, and `width` its bytes.
  NpyArray(detail::OutputFile& file, const char* kind, std::size_t width)
      : file_(file), kind_(kind), width_(width) {
    file_.write(header()).value();
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  void append(const void* numbers, std::size_t count) {
    if (count != 0) file_.write({static_cast<const char*>(numbers), count * width_}).value();
    size_ += count;
  }

  void shrink_to(std::uint64_t size) {
    if (std::exchange(size_, size) != size) file_.shrink_to(kHeaderBytes + size * width_).value();
  }

  void finish() { file_.rewrite_start(header()).value(); }

 private:
  static constexpr std::size_t kHeaderBytes = 128;

  /// The magic string, version 1.0, the size of the rest in two bytes, and a padded Python dict.
  [[nodiscard]] std::string header() const {
    constexpr char kStart[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, kHeaderBytes - 10, 0};
    std::string text =
        concat({std::string_view(kStart, sizeof kStart), "{'descr': '", width_ == 1 ? "|" : "<",
                kind_, width_, "', 'fortran_order': False, 'shape': (", size_, ",), }"});
    text.resize(kHeaderBytes - 1, ' ');
    return text + '\n';
  }

  detail::OutputFile& file_;
  const char* kind_;
  std::size_t width_;
  std::uint64_t size_ = 0;
};

/// The ids, and where each document ends. Both take their names in `commit`, or neither does.
class PackedFiles {
 public:
  static std::filesystem::path ends_path(std::filesystem::path ids_path) {
    if (ids_path.extension() == ".npy") ids_path.replace_extension();
    return ids_path += ".ends.npy";
  }

  /// Bytes in the smallest type that holds every id.
  static std::size_t width_for(const Info& info) {
    return info.vocab_size <= 1U << 8 ? 1 : info.vocab_size <= 1U << 16 ? 2 : 4;
  }

  /// Packs `ids` where they lie, as numbers of `width` bytes.
  static void narrow(Span<TokenId> ids, std::size_t width) {
    if (width == 1) narrow_to<std::uint8_t>(ids);
    if (width == 2) narrow_to<std::uint16_t>(ids);
  }

  PackedFiles(const std::filesystem::path& path, std::size_t width, bool replaces)
      : files_(replaces),
        opened_(open(files_, path)),
        ids_(*opened_[0], "u", width),
        ends_(*opened_[1], "i", sizeof(std::int64_t)) {}

  [[nodiscard]] std::uint64_t id_count() const { return ids_.size(); }
  [[nodiscard]] std::uint64_t document_count() const { return ends_.size(); }

  /// `ids` are narrowed, and `ends` count from the first of them; this changes those.
  void append(Span<const TokenId> ids, std::vector<std::uint64_t>& ends) {
    for (std::uint64_t& end : ends) last_end_ = end += ids_.size();
    ids_.append(ids.data(), ids.size());
    ends_.append(ends.data(), ends.size());
  }

  void drop_unfinished_document() { ids_.shrink_to(last_end_); }

  void commit() {
    ids_.finish();
    ends_.finish();
    without_interruption([this] {
      files_.commit().value();
      return std::vector<std::filesystem::path>();
    });
  }

 private:
  using Opened = std::array<detail::OutputFile*, 2>;

  static Opened open(detail::OutputFiles& files, const std::filesystem::path& path) {
    Opened opened{};
    without_interruption([&] {
      opened = {files.open(path).value(), files.open(ends_path(path)).value()};
      return std::vector{opened[0]->temporary_path(), opened[1]->temporary_path()};
    });
    return opened;
  }

  template <class Number>
  static void narrow_to(Span<TokenId> ids) {
    char* const to = reinterpret_cast<char*>(ids.data());
    for (std::size_t at = 0; at < ids.size(); ++at)
      detail::store(to + at * sizeof(Number), static_cast<Number>(ids[at]));
  }

  detail::OutputFiles files_;
  Opened opened_;
  NpyArray ids_, ends_;
  std::uint64_t last_end_ = 0;
};

}  // namespace tokload::cli
