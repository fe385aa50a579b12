// Reads vocab.json with merges.txt, the files of GPT-2, RoBERTa, CLIP and Qwen.
#pragma once

#include <string_view>

#include "tokload/detail/load/common/merge_resolver.hpp"
#include "tokload/detail/load/infer/byte_level_source.hpp"
#include "tokload/detail/load/tokenizer_json/vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace vocab_merges {

TOKLOAD_NOINLINE inline Result<Table<spec::Merge>> read_merges(const File& file,
                                                               const spec::Vocabulary& vocabulary) {
  TOKLOAD_TRY(file.check_size());
  if (const FileKind kind = sniff(file.bytes); is_mistake(kind)) return explain(kind, file.bytes);
  const FileBytes padded = file.with_padding();
  MergeResolver resolver(vocabulary);
  for (std::string_view text = padded.bytes.substr(file.bytes.size() - file.text().size());
       !text.empty();) {
    const std::string_view line = trim_end(take_line(text));
    if (!line.empty() && !starts_with(line, "#version")) resolver.add(line);
  }
  return resolver.finish();
}

inline bool splits_in_two(const spec::Vocabulary& vocabulary, std::string_view token) {
  for (std::size_t cut = 1; cut < std::min<std::size_t>(token.size(), 512); ++cut) {
    if (vocabulary.index.find_padded(token.substr(0, cut)) != kNoToken &&
        vocabulary.index.find_padded(token.substr(cut)) != kNoToken) {
      return true;
    }
  }
  return false;
}

/// merges.txt that is cut off at the end of a line is still well-formed. It shows in tokens that
/// no merge makes, though two others would join into them. Healthy files have a few of those, but
/// neither many nor a run of them after the last that a merge makes.
TOKLOAD_COLD inline Status check_merges_are_whole(const Spec& spec) {
  const spec::Vocabulary& vocabulary = spec.vocabulary;
  Buffer<std::uint8_t> explained = made_by_merging(spec);
  std::size_t tail = explained.size();
  while (tail > 0 && explained[tail - 1] == 0) --tail;
  for (const AddedToken& token : spec.added_tokens) {
    if (to_u32(token.id) < explained.size()) explained[to_u32(token.id)] = 1;
  }
  std::size_t joinable = 0, in_tail = 0, joinable_in_tail = 0;
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    std::string_view token = vocabulary.spellings()[id];
    if (explained[id] != 0 || is_marker(token)) continue;
    const std::size_t suffix = ends_with(token, kEndOfWord) ? kEndOfWord.size() : 0;
    if (utf8::count_chars(token) < suffix + 2) continue;
    const bool joins = splits_in_two(vocabulary, token);
    joinable += joins;
    in_tail += id >= tail;
    joinable_in_tail += joins && id >= tail;
  }
  if (joinable * 50 <= vocabulary.size() && joinable_in_tail * 10 <= in_tail * 9) return {};
  return fail(ErrorCode::Malformed, {"merges.txt is cut off or belongs to another vocabulary: ",
                                     joinable, " tokens have no merge that makes them"});
}

}  // namespace vocab_merges

TOKLOAD_COLD inline Status read_vocab_merges(const Source& source, Spec& spec) {
  spec.format = Format::VocabMerges;
  JsonVocabulary table(JsonVocabulary::Layout::VocabJson, source.file.bytes.size());
  TOKLOAD_TRY(parse_object(source.file, &table));
  spec.vocabulary = *table.vocabulary();
  if (!source.folder.has("merges.txt")) return no_merges_txt();
  TOKLOAD_ASSIGN(const File merges_file, source.folder.open("merges.txt"));
  const auto merges = vocab_merges::read_merges(merges_file, spec.vocabulary);
  if (!merges) return within("merges.txt", merges.error());
  std::get_if<spec::Bpe>(&spec.model)->merges = *merges;
  spec.files.push_back(merges_file.path);

  ByteLevelSource rest(spec, source);
  const bool has_suffixes = spec.vocabulary.find("a</w>") != kNoToken;
  if (has_suffixes ? !rest.is_clip() : spec.vocabulary.find("\xC4\xA0") == kNoToken) {
    return fail(ErrorCode::Unsupported,
                {"is not a byte-level vocabulary, and no other split pattern can be told from it; "
                 "load the model's tokenizer.json"});
  }
  TOKLOAD_TRY(rest.add_special_tokens());
  TOKLOAD_TRY(vocab_merges::check_merges_are_whole(spec));
  return rest.add_stages();
}

}  // namespace tokload::TOKLOAD_DETAIL
