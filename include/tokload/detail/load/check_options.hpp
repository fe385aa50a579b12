// Which members of LoadOptions a file can take. Each is applied or refused, and never ignored.
#pragma once

#include <cstdint>

#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/load/gguf/model.hpp"
#include "tokload/detail/load/infer/split_pattern.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The other formats record all their stages, or have only one set of them.
constexpr bool takes_normalizer(FileKind kind) {
  return kind == FileKind::Tekken || kind == FileKind::RankFile || kind == FileKind::VocabJson ||
         kind == FileKind::Gguf;
}

/// If not, the tables of named patterns are left out.
inline constexpr bool kMayTakePattern = kReadsJson || is_built(FileKind::Gguf);

inline bool takes_pattern(const Candidate& candidate) {
  if (candidate.kind != FileKind::Gguf) return takes_normalizer(candidate.kind);
  const Result<gguf::Metadata> metadata = gguf::parse_metadata(candidate.file);
  if (!metadata) return true;  // The reader says what is wrong, as it does of an unknown model.
  gguf::Keys keys(*metadata);
  return keys.text("json", "tokenizer.huggingface.").empty() &&
         gguf::find_model(keys.text("model")).value_or(gguf::Model::Gpt2) == gguf::Model::Gpt2;
}

/// Refuses an option that has no meaning, or none for this file. Errors do not name the file.
TOKLOAD_COLD inline Status check_options(const Candidate& candidate, const LoadOptions& options) {
  const FileKind kind = candidate.kind;
  if (!options.normalizer.empty()) {
    TOKLOAD_TRY(form_named(options.normalizer));
    if (!takes_normalizer(kind)) return refuse_option("normalizer", "the format has its own");
  }
  if (!options.pattern.empty()) {
    if (!kMayTakePattern || !takes_pattern(candidate)) {
      return refuse_option("pattern", "this kind of tokenizer has its own way to split text");
    }
    TOKLOAD_TRY(
        check_pattern(options.pattern, kind == FileKind::RankFile || kind == FileKind::Tekken));
  }
  if (options.borrow_bytes && (kind != FileKind::Compiled || candidate.file.owner != nullptr)) {
    return refuse_option("borrow_bytes", "it is for a compiled file in memory");
  }
  return {};
}

/// Refuses a special token that another took the place of.
TOKLOAD_COLD inline Status check_special_tokens(const Spec& spec, const LoadOptions& options) {
  if (options.special_tokens.empty()) return {};
  const TokenTable tokens(spec);
  Buffer<std::uint8_t> is_special(spec.vocab_size(), 0);
  for (const AddedToken& token : spec.added_tokens) is_special[to_u32(token.id)] = token.special;
  for (const auto& [content, id] : options.special_tokens) {
    const TokenId found = tokens.find(content);
    if (found != kNoToken && is_special[to_u32(found)] != 0 && (id == kNoToken || id == found)) {
      continue;
    }
    return fail(ErrorCode::InvalidArgument,
                {"in the special_tokens option, ", quote(content),
                 " shares its id with another token, or has another id as well"});
  }
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
