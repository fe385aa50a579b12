#include "token_view.hpp"

#include <algorithm>

#include "platform.hpp"
#include "tokload/detail/support/environment.hpp"

namespace tokload::cli {
namespace {

namespace utf8 = detail::utf8;

// Black on pale colours, which reads on dark and light terminals alike.
constexpr std::string_view kColours[] = {"\x1B[38;5;16;48;5;153m", "\x1B[38;5;16;48;5;223m"};
constexpr std::string_view kPlain = "\x1B[0m";
constexpr std::string_view kMiddleDot = "\xC2\xB7", kEllipsis = "...";

struct Label {
  std::string text;
  std::size_t width = 0;
};

/// Characters that are invisible, or that change the direction or the width of their neighbours.
bool is_format(char32_t code) {
  return code == 0x061C || (code >= 0x200B && code <= 0x200F) ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x206F) ||
         (code >= 0xFE00 && code <= 0xFE0F) || code == 0xFEFF;
}

/// One character of printable text. `first` says that there is nothing for it to combine with.
Label label_character(std::string_view bytes, bool first) {
  const char32_t code = utf8::decode(bytes.data()).code;
  const int width = is_format(code) ? -1 : character_width(code);
  if (width > 0 || (width == 0 && !first)) return {std::string(bytes), std::size_t(width)};
  const std::string digits = detail::hex_digits(code, 6, detail::LetterCase::Upper);
  const std::string escape = concat({"\\u{", digits.substr(digits.find_first_not_of('0')), "}"});
  return {escape, escape.size()};
}

/// Without colour to show where a token starts, its spaces are drawn as dots.
Label label_token(std::string_view bytes, bool coloured, std::size_t widest) {
  const std::string text = printable(bytes);
  Label label;
  for (std::size_t at = 0; at < text.size(); at += utf8::char_size(text[at])) {
    const Label next = text[at] == ' ' && !coloured
                           ? Label{std::string(kMiddleDot), 1}
                           : label_character(text.substr(at, utf8::char_size(text[at])), at == 0);
    if (label.width + next.width + kEllipsis.size() > widest) {
      return {concat({label.text, kEllipsis}), label.width + kEllipsis.size()};
    }
    label.text += next.text;
    label.width += next.width;
  }
  return label;
}

}  // namespace

TokenView::TokenView(const Tokenizer& tokenizer, Output& out)
    : tokenizer_(tokenizer),
      out_(out),
      width_(terminal_width()),
      coloured_(detail::environment("NO_COLOR").empty() && detail::environment("TERM") != "dumb") {}

void TokenView::add(TokenId id) {
  // Spellings such as "##ing" tell more than their bytes; byte-level ones are unreadable.
  const Token token = tokenizer_.token(id);
  const bool as_bytes =
      tokenizer_.info().spelling == Spelling::ByteLevel && token.kind == TokenKind::Normal;
  const Label label = label_token(as_bytes ? token.bytes : token.spelling, coloured_, width_ - 1);
  const std::string number = std::to_string(id);
  const std::size_t cell = std::max(label.width, number.size()) + 1;

  if (column_ + cell > width_) end_row();
  const std::string_view colour = kColours[count_++ % std::size(kColours)];
  tokens_ += coloured_ ? concat({colour, label.text, kPlain}) : label.text;
  tokens_.append(cell - label.width, ' ');
  ids_ += number;
  ids_.append(cell - number.size(), ' ');
  column_ += cell;
}

void TokenView::end_row() {
  if (column_ == 0) return;
  for (std::string* line : {&tokens_, &ids_}) {
    out_.styled(std::string_view(*line).substr(0, line->find_last_not_of(' ') + 1)) << "\n";
    line->clear();
  }
  out_ << "\n";
  column_ = 0;
}

}  // namespace tokload::cli
