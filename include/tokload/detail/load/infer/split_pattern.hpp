// Settles the split pattern and the normalizer of a BPE source that may not record them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "tokload/detail/load/infer/known_vocabulary.hpp"
#include "tokload/detail/load/infer/named_family.hpp"
#include "tokload/detail/load/infer/pattern_evidence.hpp"
#include "tokload/detail/load/infer/sibling.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr Advice kGivePattern{
    Remedy::GivePattern,
    "give it with LoadOptions::pattern, as a regular expression or a name; names are those of "
    "GGUF's tokenizer.ggml.pre, such as gpt-2, llama-bpe, qwen2 or gpt-4o"};

/// What is known of a source's pattern before any inference.
struct PatternClues {
  const pre::Row* stated = nullptr;  ///< By the file, or by the shape of its tokens.
  const KnownVocabulary* known = nullptr;
  bool has_stages = false;  ///< The Spec has stages already, which only options override.
};

/// The byte-level family that model_type names, or else tokenizer_class; null if neither does.
inline const Family* family_in_config(const Sidecars& sidecars) {
  const Family* found = nullptr;
  for (const FamilyMatch& match : families_named_by(sidecars)) {
    if (match->pre != nullptr) found = match.row;
  }
  return found;
}

namespace splitting {

/// A lone word is taken for a name, since as a pattern it would give wrong ids in silence.
inline bool is_name(std::string_view pattern) {
  return pattern.find_first_of("\\[(|*+?{^$ ") == pattern.npos;
}

/// A name of GGUF's, or of one of tiktoken's encodings.
inline const pre::Row* row_named(std::string_view name) {
  const Family* encoding = families::of_encoding(name);
  return pre::find(encoding != nullptr ? encoding->pre : name);
}

inline const pre::Row* note_row(Spec& spec, const pre::Row* row,
                                std::initializer_list<MessagePart> reason) {
  spec.notes.push_back(concat({"The split pattern is ", row->name(), ": ", concat(reason), "."}));
  return row;
}

/// From config.json or tokenizer_config.json, or else from the tokens.
TOKLOAD_COLD inline Result<const pre::Row*> infer_row(Spec& spec, const Source& source) {
  const PatternEvidence evidence(spec);
  if (const char* config = kReadsJson ? nullptr : config_in(source.folder)) {
    return advised(is_left_out(FileKind::TokenizerJson,
                               {"needs the ", config, " beside it for the split pattern"}),
                   kGivePattern);
  }
  std::optional<Result<Sidecars>> read_late;  // A GGUF's are not read until now.
  if (kReadsJson && spec.format == Format::Gguf) read_late.emplace(read_sidecars(source.folder));
  const Sidecars& sidecars = read_late && *read_late ? **read_late : source.sidecars;
  if (const Family* family = kReadsJson ? family_in_config(sidecars) : nullptr) {
    const pre::Row* row = pre::find(family->pre);
    if (!row->has(pre::kEndSuffix) && evidence.allows(*row)) {
      return note_row(spec, row, {"the config names a model of the ", family->title, " family"});
    }
    spec.notes.push_back(concat({"The config names a model of the ", family->title,
                                 " family, but the tokens do not fit its split pattern."}));
  }
  const Result<const pre::Row*> row = evidence.decide();
  if (row) return note_row(spec, *row, {"of the usual patterns, it alone fits the tokens closely"});
  return fail(ErrorCode::MissingFact,
              {"records no split pattern, is no known vocabulary, and ", row.error().reason()},
              kGivePattern);
}

/// A list of every way to make each token comes from a rank file, whose words are looked up whole.
inline void infer_whole_words(Spec& spec) {
  auto& bpe = std::get<spec::Bpe>(spec.model);
  const Buffer<std::uint8_t> made = made_by_merging(spec);
  const auto made_count = static_cast<std::size_t>(std::count(made.begin(), made.end(), 1));
  if (bpe.ignore_merges || 4 * bpe.merges.size() <= 5 * made_count) return;
  bpe.ignore_merges = true;
  spec.notes.push_back("Whole words are looked up first, as merges outnumber their results.");
}

inline spec::Pattern as_regex(const std::string& text, bool as_tiktoken) {
  return {text, as_tiktoken ? spec::Pattern::Syntax::Tiktoken : spec::Pattern::Syntax::Oniguruma};
}

TOKLOAD_COLD inline void use_regex(Spec& spec, const std::string& text) {
  const bool as_tiktoken = spec.format == Format::Tiktoken || spec.format == Format::Tekken;
  // tiktoken drops the text between matches.
  spec.pre_tokenizers.clear();
  spec.pre_tokenizers.push_back(
      spec::Split{as_regex(text, as_tiktoken),
                  as_tiktoken ? spec::Behavior::Removed : spec::Behavior::Isolated, as_tiktoken});
  if (!spec.decoders.empty() && std::holds_alternative<spec::ByteLevel>(spec.decoders[0])) {
    add_byte_level(spec);
  }
  spec.notes.push_back("The split pattern is the regular expression in the options.");
}

}  // namespace splitting

/// Whether LoadOptions::pattern is a known name or a regular expression.
TOKLOAD_COLD inline Status check_pattern(const std::string& text, bool as_tiktoken) {
  if (splitting::is_name(text)) {
    if (splitting::row_named(text) != nullptr) return {};
    return fail(ErrorCode::InvalidArgument, {"no split pattern is named ", quote(text)},
                kGivePattern);
  }
  if (!simdjson::validate_utf8(text)) {
    return fail(ErrorCode::InvalidArgument, {"the pattern ", quote(text), " is not UTF-8"});
  }
  const Result<regex::Tree> tree = parse(splitting::as_regex(text, as_tiktoken));
  if (tree) return {};
  ErrorParts parts(tree.error());
  parts.code = ErrorCode::InvalidArgument;
  return parts.join();
}

/// What a value of LoadOptions::normalizer stands for.
inline Result<std::optional<spec::UnicodeForm>> form_named(std::string_view name) {
  constexpr std::string_view kNames[] = {"nfc", "nfd", "nfkc", "nfkd"};
  if (name == "none") return std::optional<spec::UnicodeForm>();
  const auto* const found = std::find(std::begin(kNames), std::end(kNames), name);
  if (found != std::end(kNames)) {
    return std::optional(static_cast<spec::UnicodeForm>(found - kNames));
  }
  return fail(ErrorCode::InvalidArgument,
              {"the normalizer ", quote(name), " is not one of none, nfc, nfd, nfkc and nfkd"});
}

/// Puts LoadOptions::normalizer in place of the Unicode form that the source implies.
TOKLOAD_COLD inline Status override_normalizer(Spec& spec, const LoadOptions& options) {
  if (options.normalizer.empty()) return {};
  TOKLOAD_ASSIGN(const std::optional<spec::UnicodeForm> form, form_named(options.normalizer));
  std::vector<spec::Normalizer> stages;
  if (form) stages.push_back(*form);
  for (spec::Normalizer& stage : spec.normalizers) {
    if (!std::holds_alternative<spec::UnicodeForm>(stage)) stages.push_back(std::move(stage));
  }
  spec.normalizers = std::move(stages);
  spec.notes.push_back(
      concat({"The Unicode normal form is ", options.normalizer, ", as the options say."}));
  return {};
}

/// Gives a BPE Spec its stages. In order: the options, the file, a published vocabulary, the
/// tokenizer.json beside it, the config, the tokens themselves. Returns the row that was named or
/// recognised, whose framing applies too, or null. The options have passed `check_pattern`.
TOKLOAD_COLD inline Result<const pre::Row*> settle_split_pattern(Spec& spec, const Source& source,
                                                                 PatternClues clues) {
  using namespace splitting;
  const std::string& given = source.options.pattern;
  const bool is_regex = !is_name(given);
  const pre::Row* row = clues.stated;
  if (!given.empty() && !is_regex) {
    row = note_row(spec, row_named(given), {"the options say so"});
    spec.normalizers.clear();
    spec.pre_tokenizers.clear();
    spec.decoders.clear();
    clues.has_stages = false;
  } else if (row == nullptr && clues.known != nullptr) {
    const Family& family = *clues.known->family;
    row = note_row(spec, pre::find(family.pre), {"the tokens are exactly those of ", family.title});
  }

  const bool is_guess = clues.stated == nullptr && clues.known == nullptr;
  if (!clues.has_stages && row == nullptr && !is_regex) {
    TOKLOAD_ASSIGN(clues.has_stages, adopt_sibling(spec, source, "the split pattern"));
  }
  if (clues.has_stages) {
    // Nothing is left to infer.
  } else if (row != nullptr || is_regex) {
    add_stages(spec, row != nullptr ? *row : *pre::find("gpt-2"));
    if (is_guess) infer_whole_words(spec);
  } else {
    TOKLOAD_ASSIGN(const pre::Row* inferred, infer_row(spec, source));
    add_stages(spec, *inferred);
    infer_whole_words(spec);
  }
  if (is_regex) use_regex(spec, given);
  return row;
}

}  // namespace tokload::TOKLOAD_DETAIL
