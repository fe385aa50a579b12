// Reads tiktoken's rank files: lines of a token in base64, a space, and its rank, which is its id.
#pragma once

#include <string_view>

#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/infer/byte_level_source.hpp"
#include "tokload/detail/load/infer/whole_list.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/support/base64.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Appends the byte-alphabet spelling of a token in base64, or returns false.
inline bool spell_base64(std::string_view digits, Buffer<char>& scratch, Buffer<char>& out) {
  scratch.clear();
  if (!decode_base64(digits, scratch)) return false;
  spell_bytes(view(scratch), out);
  return true;
}

/// Gives `spec` tiktoken's model, which has no unknown token and so needs every byte.
TOKLOAD_COLD inline Status use_ranks(Spec& spec) {
  for (const char16_t letter : kByteAlphabet.char_of) {
    char spelling[4];
    if (spec.vocabulary.find({spelling, utf8::encode(letter, spelling)}) == kNoToken) {
      return fail(ErrorCode::Malformed, {"has no token for the byte ",
                                         kByteAlphabet.byte_for[letter], "; it may be cut off"});
    }
  }
  spec::Bpe bpe;
  bpe.order = spec::Bpe::Order::Ids;
  bpe.ignore_merges = true;
  spec.model = std::move(bpe);
  return {};
}

TOKLOAD_NOINLINE inline Result<spec::Vocabulary> read_ranks(std::string_view text) {
  VocabularyBuilder builder(text.size() / 14, text.size() * 3 / 4);
  Buffer<char> scratch;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const bool is_ended = text.back() == '\n';
    const std::string_view line = trim_end(take_line(text));
    if (line.empty()) continue;
    const std::size_t space = line.rfind(' ');
    const std::optional<std::int64_t> rank = parse_digits(line.substr(space + 1));
    const bool is_last_cut = text.empty() && !is_ended &&
                             static_cast<std::size_t>(rank.value_or(0)) < builder.size() / 2;
    if (space == line.npos || !rank || is_last_cut ||
        !spell_base64(line.substr(0, space), scratch, builder.spelling())) {
      return fail(ErrorCode::Malformed,
                  {"line ", number, " is ", quote(line),
                   is_last_cut ? ", so the file is cut off" : ", not base64, a space and a rank"});
    }
    TOKLOAD_TRY(builder.close(*rank));
  }
  return std::move(builder).finish();
}

TOKLOAD_COLD inline Status read_rank_file(const Source& source, Spec& spec) {
  spec.format = Format::Tiktoken;
  TOKLOAD_ASSIGN(spec.vocabulary, read_ranks(source.file.text()));
  TOKLOAD_TRY(use_ranks(spec));
  TOKLOAD_TRY(check_list_is_whole(spec, source));
  // A rank file comes with the model's own code, which makes up no tokens.
  FamilyMatch family = fitting_family(spec, source.sidecars, [](const Family& row) {
    return row.sort == families::Sort::ByteLevel;
  });
  family.is_named = false;
  ByteLevelSource rest(spec, source, family);
  TOKLOAD_TRY(rest.add_tokens_and_roles());
  return rest.add_stages();
}

}  // namespace tokload::TOKLOAD_DETAIL
