// Facts that a file lacks, taken from the tokenizer.json beside it.
#pragma once

#include <optional>
#include <string_view>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/tokenizer_json/reader.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether the two have the same ordinary tokens at the same ids. Other tokens may differ, as
/// fine-tunes rename them and converters pad with them.
TOKLOAD_COLD inline bool has_same_tokens(const Spec& spec, const Spec& sibling) {
  const spec::Vocabulary &ours = spec.vocabulary, &theirs = sibling.vocabulary;
  if (theirs.size() > ours.size()) return false;
  Buffer<std::uint8_t> added(std::max(ours.size(), sibling.vocab_size()), 0);
  for (const AddedToken& token : sibling.added_tokens) added[to_u32(token.id)] = 1;
  for (std::size_t id = 0; id < ours.size(); ++id) {
    if (added[id] != 0 || (id >= theirs.size() && ours.kinds[id] != TokenKind::Normal)) continue;
    if (id >= theirs.size() || ours.spellings()[id] != theirs.spellings()[id]) return false;
  }
  return true;
}

/// If the tokenizer.json beside the file has the same tokens, takes its model, its stages but for
/// the framing, and the flags of its added tokens. `lacking` says what for. One that is damaged or
/// differs is only noted, since it was not asked for.
TOKLOAD_COLD inline bool adopt_sibling(Spec& spec, const Source& source, std::string_view lacking) {
  constexpr std::string_view kName = "tokenizer.json";
  if (source.file.name == kName || !source.folder.has(kName)) return false;
  const Result<File> file = source.folder.open(kName);
  Result<Spec> sibling = file ? read_tokenizer_json(*file) : file.error();
  if (!sibling || !has_same_tokens(spec, *sibling) ||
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
