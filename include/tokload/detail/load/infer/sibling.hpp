// Facts that a file lacks, taken from the tokenizer.json beside it.
#pragma once

#include <optional>
#include <string_view>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/tokenizer_json/reader.hpp"
#include "tokload/detail/spec/compare_vocabularies.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// If the tokenizer.json beside the file has the same tokens, takes its model, its stages but for
/// the framing, and the flags of its added tokens. `lacking` says what for. One that is damaged or
/// differs is only noted, since it was not asked for.
TOKLOAD_COLD inline Result<bool> adopt_sibling(Spec& spec, const Source& source,
                                               std::string_view lacking) {
  constexpr std::string_view kName = "tokenizer.json";
  if (source.file.name == kName || !source.folder.has(kName)) return false;
  if (!is_built(FileKind::TokenizerJson))
    return is_left_out(FileKind::TokenizerJson,
                       {"needs the tokenizer.json beside it for ", lacking});
  const Result<File> file = source.folder.open(kName);
  Result<Spec> sibling = file ? read_tokenizer_json(*file) : file.error();
  if (!sibling ||
      compare_vocabularies(spec.vocabulary, *sibling).likeness < Likeness::SameOrdinaryTokens ||
      sibling->model.index() != spec.model.index()) {
    spec.notes.push_back(concat({"The tokenizer.json beside the file cannot supply ", lacking, ": ",
                                 sibling ? "its tokens differ" : sibling.error().what(), "."}));
    return false;
  }

  std::vector<TokenRequest> requests;
  for (const AddedToken& token : sibling->added_tokens) {
    const bool listed = to_u32(token.id) < spec.vocabulary.size();
    if (!listed || spec.vocabulary.spellings()[to_u32(token.id)] == token.content) {
      requests.push_back({token});
    }
  }
  if (!add_tokens(spec, std::move(requests))) return false;
  Buffer<double> scores = sibling->vocabulary.scores.copy();
  while (!scores.empty() && scores.size() < spec.vocabulary.size()) scores.push_back(0);
  spec.vocabulary.scores = std::move(scores);
  spec.model = std::move(sibling->model);
  spec.normalizers.swap(sibling->normalizers);
  spec.pre_tokenizers.swap(sibling->pre_tokenizers);
  spec.decoders.swap(sibling->decoders);
  spec.files.push_back(file->path);
  spec.notes.push_back(concat(
      {"The tokenizer.json beside the file has the same tokens, and supplies ", lacking, "."}));
  return true;
}

}  // namespace tokload::TOKLOAD_DETAIL
