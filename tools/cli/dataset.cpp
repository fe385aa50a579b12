#include "dataset.hpp"

#include <algorithm>

#include "parts.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::cli {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
constexpr std::size_t kLongestWholeLine = std::size_t{1} << 19;
/// Such text takes some 40 times its size to encode.
constexpr std::size_t kLongestUncut = std::size_t{3} << 20;

/// An array of documents that goes on past its first line. Any other bracket is just a bad line.
bool opens_json_array(std::string_view start) {
  if (detail::starts_with(start, detail::utf8::kByteOrderMark))
    start.remove_prefix(detail::utf8::kByteOrderMark.size());
  if (!detail::starts_with(start, "[")) return false;
  const std::string_view item = detail::skip_json_space(start.substr(1));
  const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  return item.find_first_of("{\"") == 0 && line.back() != ']';
}

/// Says what to do with a file that datasets often come as, and that has no lines to read.
void refuse_other_formats(const Reader& reader, Layout layout) {
  struct Sign {
    std::string_view start, reason;
  };
  static constexpr Sign kSigns[] = {
      {"\x1F\x8B", "is compressed; pipe it through `gzip -dc`"},
      {"\x28\xB5\x2F\xFD", "is compressed; pipe it through `zstd -dc`"},
      {"PAR1\x15", "is a Parquet file; export it as JSON lines"},
      {"\xFF\xFE", "is in UTF-16; save it as UTF-8"},
      {"\xFE\xFF", "is in UTF-16; save it as UTF-8"},
  };
  for (const Sign& sign : kSigns) {
    if (detail::starts_with(reader.window(), sign.start))
      throw fail(ErrorCode::Malformed, {reader.name(), " ", sign.reason});
  }
  if (layout == Layout::JsonLines && opens_json_array(reader.window())) {
    throw fail(ErrorCode::Malformed,
               {reader.name(),
                " starts as a JSON array; pipe it through `jq -c '.[]'`, or for "
                "plain text give --format"});
  }
}

}  // namespace

LongDocument::LongDocument(Reader& reader, Layout layout, std::string_view field)
    : reader_(reader), layout_(layout), json_(field), line_(reader.line()) {
  reader_.skip_byte_order_mark();
}

void LongDocument::read() {
  if (std::exchange(started_, true)) reader_.read();
  std::string_view bytes = reader_.window();
  const std::size_t line_end = layout_ == Layout::Text ? bytes.npos : bytes.find('\n');
  ended_ = line_end != bytes.npos || reader_.has_ended();
  bytes = bytes.substr(0, line_end);
  std::size_t used = bytes.size();
  if (status_ && layout_ != Layout::JsonLines) {
    used = read_text(bytes);
  } else if (status_) {
    const Result<std::size_t> size = json_.read(bytes, ended_, text_);
    if (size) used = *size;
    if (!size) status_ = size.error();
  }
  reader_.consume(line_end != bytes.npos ? line_end + 1 : ended_ ? bytes.size() : used);
  if (!status_) text_.clear();
}

std::size_t LongDocument::read_text(std::string_view bytes) {
  // A last CR ends the line, or may yet turn out to.
  if (detail::ends_with(bytes, "\r") && (!ended_ || layout_ == Layout::TextLines))
    bytes.remove_suffix(1);
  std::string text = detail::replace_all(bytes, "\r\n", "\n");
  if (layout_ == Layout::Text) std::replace(text.begin(), text.end(), '\r', '\n');
  text_ += text;
  return bytes.size();
}

void LongDocument::consume(std::size_t size) {
  if (layout_ == Layout::Text) line_ += count_line_ends(window().substr(0, size));
  text_.erase(0, size);
}

bool Dataset::take(Block& block) {
  block.starts = !document_;
  block.ends = true;
  block.needs_carry = false;
  block.error.reset();
  while (!document_) {
    const bool opens = !reader_ || (reader_->has_ended() && reader_->window().empty());
    if (opens && opened_ == files_.size()) return false;
    block.layout = opens ? open_next_file() : files_[opened_ - 1].layout;
    if (block.layout != Layout::Text && block.take(*reader_, kLongestWholeLine)) break;
    if (block.layout == Layout::Text || !reader_->has_ended())
      document_.emplace(*reader_, block.layout, field_);
  }
  if (document_) take_part(block, *document_);
  if (block.ends) document_.reset();
  block.bytes_read = earlier_bytes_ + reader_->position();
  return true;
}

Layout Dataset::open_next_file() {
  const DataFile& file = files_[opened_++];
  if (reader_) earlier_bytes_ += reader_->position();
  Reader& reader = reader_.emplace(file.path);
  reader.before_waiting(before_waiting_);
  reader.read();
  refuse_other_formats(reader, file.layout);
  return file.layout;
}

void Dataset::take_part(Block& block, LongDocument& document) {
  const Result<std::size_t> cut =
      read_to_safe_cut(document, tokenizer_, kBlockBytes, kLongestUncut);
  if (!cut) document.give_up(cut.error());
  while (!document.status() && !document.has_ended()) document.read();

  block.layout = Layout::Text;
  block.file = reader_->name();
  block.first = document.line();
  block.ends = document.has_ended();
  if (!document.status()) {
    block.error = within(Lines::place(block.file, block.first), document.status().error());
    return;
  }
  if (!block.ends) needs_carry_ = tokenizer_.last_safe_cut(document.window()) == 0;
  block.needs_carry = needs_carry_ && !(block.starts && block.ends);
  block.text = document.window().substr(0, *cut);
  document.consume(*cut);
}

}  // namespace tokload::cli
