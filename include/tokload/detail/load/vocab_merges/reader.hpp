// Reads vocab.json with merges.txt, the files of GPT-2, RoBERTa, CLIP and Qwen.
#pragma once

#include <string_view>

#include "tokload/detail/load/common/merge_resolver.hpp"
#include "tokload/detail/load/infer/byte_level_source.hpp"
#include "tokload/detail/load/infer/whole_merges.hpp"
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
                {"is not a byte-level vocabulary, and no other split pattern can be told from it"},
                {Remedy::OtherSource, "load the model's tokenizer.json"});
  }
  TOKLOAD_TRY(rest.add_special_tokens());
  TOKLOAD_TRY(check_merges_are_whole(spec, merges_file, rest.known()));
  return rest.add_stages();
}

}  // namespace tokload::TOKLOAD_DETAIL
