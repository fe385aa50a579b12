// Reads RWKV's vocabulary: lines of an id, a token as a Python literal, and its length in bytes.
#pragma once

#include <string_view>

#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/infer/whole_list.hpp"
#include "tokload/detail/load/rwkv/escapes.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace rwkv {

/// The longest match over the bytes of the whole text is WordPiece with no prefix and no words.
TOKLOAD_COLD inline void add_stages(Spec& spec) {
  spec.model = spec::WordPiece{kNoToken, "", spec::WordPiece::kAnyLength};
  add_byte_level(spec);
  spec.decoders.push_back(spec::ByteLevel{});
}

/// Appends the spelling of the token in `line`, and returns its id; nothing for a bad line.
inline std::optional<std::int64_t> read_line(std::string_view line, Buffer<char>& out) {
  const std::size_t first = line.find(' '), last = line.rfind(' '), before = out.size();
  if (first == last) return std::nullopt;
  std::string_view quoted = line.substr(first + 1, last - first - 1);
  const Literal literal = starts_with(quoted, "b") ? Literal::Bytes : Literal::Text;
  if (literal == Literal::Bytes) quoted.remove_prefix(1);
  if (quoted.size() < 3 || quoted.front() != quoted.back() ||
      (quoted.front() != '\'' && quoted.front() != '"') ||
      !spell_escaped(quoted.substr(1, quoted.size() - 2), literal, out)) {
    return std::nullopt;
  }
  const auto length = static_cast<std::int64_t>(utf8::count_chars(view(out).substr(before)));
  if (parse_digits(line.substr(last + 1)) != length) return std::nullopt;
  return parse_digits(line.substr(0, first));
}

inline Result<spec::Vocabulary> read_lines(std::string_view text) {
  VocabularyBuilder builder(text.size() / 16, text.size() / 2);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim_end(take_line(text));
    if (line.empty()) continue;
    const std::optional<std::int64_t> id = read_line(line, builder.spelling());
    if (!id) {
      return fail(ErrorCode::Malformed,
                  {"line ", number, " is ", quote(line),
                   text.empty() ? ", so the file is cut off"
                                : ", not an id, a quoted token and its length"});
    }
    TOKLOAD_TRY(builder.close(*id));
  }
  return std::move(builder).finish();
}

}  // namespace rwkv

TOKLOAD_COLD inline Status read_rwkv_vocab(const Source& source, Spec& spec) {
  spec.format = Format::RwkvVocab;
  TOKLOAD_ASSIGN(spec.vocabulary, rwkv::read_lines(source.file.text()));
  TOKLOAD_TRY(check_list_is_whole(spec, source));
  rwkv::add_stages(spec);
  // The list starts at 1. Id 0 ends a text, and has no spelling unless a sidecar gives it one.
  spec.roles.eos = 0;
  spec.stop_ids.push_back(0);
  return source.complete(spec);
}

}  // namespace tokload::TOKLOAD_DETAIL
