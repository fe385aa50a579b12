// The files of a dataset as a stream of blocks, none of them large.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lines.hpp"
#include "long_json_line.hpp"
#include "reader.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::cli {

/// What a document is.
enum class Layout {
  JsonLines,  ///< A string in a line of JSON.
  TextLines,  ///< A line.
  Text,       ///< A file.
};

struct DataFile {
  std::string path;
  Layout layout;
};

/// Lines that each hold a document, or else the text of one document or of a part of one.
struct Block : Lines {
  Layout layout = Layout::Text;
  bool starts = true, ends = true;  ///< A document does so here.
  bool needs_carry = false;         ///< It can be encoded only after the part before it.
  std::optional<Error> error;       ///< Why the document is bad, with its place.
  std::uint64_t bytes_read = 0;     ///< Of all files, up to its end.
};

/// A document that is read as it is needed. It moves as a Reader does.
class LongDocument {
 public:
  LongDocument(Reader& reader, Layout layout, std::string_view field);

  [[nodiscard]] std::string_view window() const { return text_; }
  [[nodiscard]] bool has_ended() const { return ended_; }
  void read();
  void consume(std::size_t size);

  /// The line on which the window starts.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// Once this is a failure, the rest of the document is passed over.
  [[nodiscard]] const Status& status() const { return status_; }
  void give_up(const Error& error) { status_ = error; }

 private:
  std::size_t read_text(std::string_view bytes);

  Reader& reader_;
  Layout layout_;
  LongJsonLine json_;
  std::uint64_t line_;
  std::string text_;
  Status status_;
  bool started_ = false, ended_ = false;
};

class Dataset {
 public:
  Dataset(std::vector<DataFile> files, std::string_view field, const Tokenizer& tokenizer,
          std::function<void()> before_waiting)
      : files_(std::move(files)),
        field_(field),
        tokenizer_(tokenizer),
        before_waiting_(std::move(before_waiting)) {}

  /// False at the end. Throws if a file cannot be read.
  bool take(Block& block);

 private:
  Layout open_next_file();
  void take_part(Block& block, LongDocument& document);

  std::vector<DataFile> files_;
  std::string_view field_;
  const Tokenizer& tokenizer_;
  std::function<void()> before_waiting_;
  std::size_t opened_ = 0;
  std::uint64_t earlier_bytes_ = 0;
  std::optional<Reader> reader_;
  std::optional<LongDocument> document_;
  bool needs_carry_ = false;
};

}  // namespace tokload::cli
