// Reads vocab.json with merges.txt, the files of GPT-2, RoBERTa, CLIP and Qwen, and of the older
// models that mark where words end.
#pragma once

#include <optional>
#include <string_view>

#include "tokload/detail/load/characters/reader.hpp"
#include "tokload/detail/load/codes/reader.hpp"
#include "tokload/detail/load/common/merge_resolver.hpp"
#include "tokload/detail/load/common/token_lists.hpp"
#include "tokload/detail/load/infer/byte_level_source.hpp"
#include "tokload/detail/load/infer/whole_merges.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace vocab_merges {

TOKLOAD_NOINLINE inline Result<Table<spec::Merge>> read_merges(const File& file,
                                                               const spec::Vocabulary& vocabulary) {
  TOKLOAD_TRY(file.check_size());
  const FileBytes padded = file.with_padding();
  MergeResolver resolver(vocabulary);
  for (std::string_view text = padded.bytes.substr(file.bytes.size() - file.text().size());
       !text.empty();) {
    const std::string_view line = trim_end(take_line(text));
    if (!line.empty() && !starts_with(line, "#version")) resolver.add(line);
  }
  return resolver.finish();
}

/// Words are cut as BERT cuts them.
inline Status add_word_end_stages(Spec& spec, const Source& source, FamilyMatch family) {
  auto& bpe = std::get<spec::Bpe>(spec.model);
  bpe.end_suffix = kEndOfWord;
  if (to_u32(spec.roles.unk) < spec.vocabulary.size()) bpe.unk = spec.roles.unk;
  const bool lowers = family.has(families::kLowercases);
  spec.normalizers.push_back(spec::BertNormalizer{true, true, lowers, lowers});
  spec.pre_tokenizers.push_back(spec::BertPreTokenizer{});
  spec.decoders.push_back(spec::BpeDecoder{std::string(kEndOfWord)});
  TOKLOAD_TRY(refuse_split_options(source.options));
  return add_framing(spec, source, family);
}

/// The sort of model that the tokens are of, if they show it.
inline std::optional<families::Sort> sort_of(const spec::Vocabulary& vocabulary) {
  using families::Sort;
  if (ByteLevelSource::is_clip(vocabulary)) return Sort::ByteLevel;
  if (vocabulary.find("a</w>") != kNoToken) return Sort::WordEnds;
  if (vocabulary.find("\xC4\xA0") != kNoToken) return Sort::ByteLevel;
  return std::nullopt;
}

}  // namespace vocab_merges

inline Status read_vocab_json(const Source& source, Spec& spec) {
  using namespace vocab_merges;
  using families::Sort;
  if (!source.folder.has("merges.txt")) return read_characters(source, spec);
  spec.format = Format::VocabMerges;
  TOKLOAD_ASSIGN(spec.vocabulary, read_token_object(source.file));
  const std::optional<Sort> shown = sort_of(spec.vocabulary);
  const auto fits = [shown](const Family& row) {
    return row.sort == shown ||
           (shown != Sort::ByteLevel && (row.sort == Sort::WordEnds || row.sort == Sort::Codes));
  };
  TOKLOAD_ASSIGN(const FamilyMatch family, required_family(spec, source.sidecars, fits));
  TOKLOAD_ASSIGN(const File merges_file,
                 open_companion(spec, source.folder, "merges.txt", "says how tokens merge"));
  if (family && family->sort == Sort::Codes) return add_codes(spec, source, family, merges_file);

  const auto merges = read_merges(merges_file, spec.vocabulary);
  if (!merges) return within("merges.txt", merges.error());
  std::get<spec::Bpe>(spec.model).merges = *merges;
  if (shown == Sort::ByteLevel) {
    ByteLevelSource rest(spec, source, family);
    TOKLOAD_TRY(rest.add_tokens_and_roles());
    TOKLOAD_TRY(check_merges_are_whole(spec, merges_file, rest.known()));
    return rest.add_stages();
  }
  if (!family) {
    return fail(
        ErrorCode::MissingFact,
        {"is not a byte-level vocabulary, and no sidecar names the class that cuts its words"},
        kGiveFolder);
  }
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  TOKLOAD_TRY(check_merges_are_whole(spec, merges_file, nullptr));
  return add_word_end_stages(spec, source, family);
}

}  // namespace tokload::TOKLOAD_DETAIL
