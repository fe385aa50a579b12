// Reads the files that hold nothing but tokens and their ids.
#pragma once

#include <string_view>

#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/load/families/parts.hpp"
#include "tokload/detail/load/tokenizer_json/vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// An object of tokens and their ids, as vocab.json is.
inline Result<spec::Vocabulary> read_token_object(const File& file) {
  JsonVocabulary table(JsonVocabulary::Layout::VocabJson, file.bytes.size());
  TOKLOAD_TRY(parse_object(file, &table));
  return *table.vocabulary();
}

/// fairseq's dictionary: a token and its count on each line, numbered after four special ones.
inline Result<spec::Vocabulary> read_counted_tokens(const File& file) {
  TOKLOAD_TRY(file.check_size());
  std::string_view text = trim_end(file.text());
  VocabularyBuilder builder(text.size() / 8, text.size());
  for (const SpecialTokens& token : families::kFairseqTokens) {
    TOKLOAD_TRY(builder.push_back(token.text));
  }
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim_end(take_line(text));
    const std::size_t space = line.rfind(' ');
    if (space == line.npos || line.find('\r') != line.npos ||
        !parse_digits(line.substr(space + 1))) {
      return fail(ErrorCode::Malformed,
                  {"line ", number, " is ", quote(line), ", not a token, a space and a count"});
    }
    TOKLOAD_TRY(builder.push_back(line.substr(0, space)));
  }
  return std::move(builder).finish();
}

/// Opens a file that the one being read cannot do without, and lists it in `spec`.
inline Result<File> open_companion(Spec& spec, const Folder& folder, std::string_view name,
                                   std::string_view purpose) {
  if (!folder.has(name)) {
    return fail(ErrorCode::MissingFact, {"has no ", name, " beside it, which ", purpose});
  }
  TOKLOAD_ASSIGN(File file, folder.open(name));
  if (const FileKind kind = sniff(file.bytes); is_mistake(kind)) {
    return within(name, explain(kind, file.bytes));
  }
  spec.files.push_back(file.path);
  return file;
}

}  // namespace tokload::TOKLOAD_DETAIL
