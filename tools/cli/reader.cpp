#include "reader.hpp"

#include <cerrno>
#include <cstring>

#include "command.hpp"
#include "platform.hpp"

namespace tokload::cli {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 18;

}  // namespace

std::uint64_t count_line_ends(std::string_view text) {
  std::uint64_t count = 0;
  for (std::size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at) ++count;
  return count;
}

Reader::Reader(const std::string& path)
    : name_(path == kStandardInput ? "standard input" : printable(path)),
      file_(path == kStandardInput ? stdin : std::fopen(path.c_str(), "rb")) {
  if (!file_) throw fail(ErrorCode::Io, {name_, ": ", std::strerror(errno)});
  total_bytes_ = size_of_file(file_.get());
}

bool Reader::read() {
  if (ended_) return false;
  if (start_ > 0) {
    const std::string_view kept = window();
    std::memmove(buffer_.data(), kept.data(), kept.size());
    buffer_.set_end(buffer_.data() + kept.size());
    start_ = 0;
  }
  if (before_waiting_ && !arrives_soon(file_.get())) before_waiting_();
  char* const end = buffer_.room(kReadBytes);
  const std::ptrdiff_t count = read_some(file_.get(), end, kReadBytes);
  if (count < 0) throw fail(ErrorCode::Io, {name_, ": ", std::strerror(errno)});
  buffer_.set_end(end + count);
  ended_ = count == 0;
  return !ended_;
}

void Reader::consume(std::size_t size) {
  line_ += count_line_ends(window().substr(0, size));
  start_ += size;
  position_ += size;
}

void Reader::skip_byte_order_mark() {
  if (detail::starts_with(window(), detail::utf8::kByteOrderMark))
    consume(detail::utf8::kByteOrderMark.size());
}

}  // namespace tokload::cli
