// Taking a document out of a line of JSON that is too long to hold.
#pragma once

#include <string>
#include <string_view>

#include "tokload/api/result.hpp"
#include "tokload/detail/support/json_value.hpp"

namespace tokload::cli {

/// The document in a line's value: the value itself if it is a string, or else its `field`.
Result<std::string_view> document_in(const detail::Json& value, std::string_view field);

/// Gives what `document_in` would, a piece at a time. It follows only quotes and brackets, to find
/// the document, and leaves the parsing of that and of the rest to parse_json. A rest of over a
/// mebibyte is not kept, and need only close what it opens.
class LongJsonLine {
 public:
  explicit LongJsonLine(std::string_view field) : field_(field) {}

  /// Appends what `bytes` hold of the document to `text`, and returns how many of them it read: all
  /// if they end the line, and else all but a few.
  Result<std::size_t> read(std::string_view bytes, bool ends_line, std::string& text);

 private:
  enum class Inside { Nothing, Key, Document, OtherString };

  Status follow(char byte);
  Status take_string(std::string_view raw, bool closes, std::string& text);
  void keep(std::string_view bytes);
  [[nodiscard]] Status check_rest() const;

  std::string_view field_;
  Inside inside_ = Inside::Nothing;
  std::ptrdiff_t depth_ = 0;
  bool after_colon_ = false, after_field_ = false, has_document_ = false;
  std::string key_;   ///< As it is written.
  std::string rest_;  ///< The line without the document's text.
};

}  // namespace tokload::cli
