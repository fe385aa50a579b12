// Tokens as `encode` shows them on a terminal.
#pragma once

#include <string>

#include "output.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::cli {

/// Shows tokens on a terminal, in alternating colours above their ids.
class TokenView {
 public:
  TokenView(const Tokenizer& tokenizer, Output& out);

  void add(TokenId id);
  /// Writes the tokens that have been added since the last row.
  void end_row();

 private:
  const Tokenizer& tokenizer_;
  Output& out_;
  std::size_t width_;
  bool coloured_;
  std::string tokens_, ids_;  // The two lines of the row.
  std::size_t column_ = 0, count_ = 0;
};

}  // namespace tokload::cli
