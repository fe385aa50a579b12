#include "reader.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "command.hpp"
#include "platform.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::cli {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 18;
constexpr std::string_view kBlank = " \t\r\n";

}  // namespace

Reader::Reader(const std::string& path)
    : name_(path == kStandardInput ? "standard input" : printable(path)),
      file_(path == kStandardInput ? stdin : std::fopen(path.c_str(), "rb")) {
  if (!file_) throw fail(ErrorCode::Io, {name_, ": ", std::strerror(errno)});
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  if (!unknown && path != kStandardInput) total_bytes_ = size;
}

bool Reader::read() {
  if (ended_) return false;
  if (start_ > 0) {
    const std::string_view kept = window();
    std::memmove(buffer_.data(), kept.data(), kept.size());
    buffer_.set_end(buffer_.data() + kept.size());
    start_ = 0;
  }
  char* const end = buffer_.room(kReadBytes);
  const std::ptrdiff_t count = read_some(file_.get(), end, kReadBytes);
  if (count < 0) throw fail(ErrorCode::Io, {name_, ": ", std::strerror(errno)});
  buffer_.set_end(end + count);
  ended_ = count == 0;
  return !ended_;
}

std::string_view JsonLines::next_line() {
  ++line_;
  std::size_t end = reader_.window().find('\n');
  while (end == std::string_view::npos) {
    const std::size_t searched = reader_.window().size();
    if (searched > limits::kFileBytes) {
      throw fail(ErrorCode::LimitExceeded, {place(), ": more than ", limits::kFileBytes, " bytes"});
    }
    end = reader_.read() ? reader_.window().find('\n', searched) : searched;
  }
  const std::string_view line = reader_.window().substr(0, end + 1);
  reader_.consume(line.size());
  return line;
}

bool JsonLines::next() {
  for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
    if (line.find_first_not_of(kBlank) == line.npos) continue;
    Result<detail::JsonDocument> document = detail::parse_json(line);
    if (!document) throw within(place(), document.error());
    document_ = *std::move(document);
    return true;
  }
  return false;
}

bool JsonLines::ready() const {
  const std::string_view window = reader_.window();
  return window.find('\n', window.find_first_not_of(kBlank)) != window.npos;
}

std::string JsonLines::place(std::uint64_t first_line) const {
  if (first_line == line_) return concat({reader_.name(), ", line ", line_});
  return concat({reader_.name(), ", lines ", first_line, " to ", line_});
}

}  // namespace tokload::cli
