// A tokenizer.json with the files beside it. The file defines the pipeline, but for the settings
// of tokenizer_config.json that both transformers 4 and 5 put over it.
#pragma once

#include <algorithm>
#include <string_view>
#include <variant>
#include <vector>

#include "tokload/detail/load/infer/apply_family.hpp"
#include "tokload/detail/load/sentencepiece/reader.hpp"
#include "tokload/detail/load/tokenizer_json/reader.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a tokenizer.json has the kind of model that the family's class is made for.
inline bool fits_json(const Family& row, const Spec& spec) {
  using families::Sort;
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const bool is_byte_level = spelling_of(spec) == Spelling::ByteLevel;
  switch (row.sort) {
    case Sort::WordPiece: return std::holds_alternative<spec::WordPiece>(spec.model);
    case Sort::ByteLevel: return bpe != nullptr && is_byte_level;
    case Sort::Unigram: return std::holds_alternative<spec::Unigram>(spec.model);
    case Sort::PieceBpe: return bpe != nullptr && !is_byte_level;
    case Sort::WordEnds: return bpe != nullptr && !bpe->end_suffix.empty();
    default: return true;
  }
}

namespace json_folder {

/// The first stage of a type in a list, or null.
template <class Stage, class Stages>
Stage* find_stage(Stages& stages) {
  for (auto& stage : stages) {
    if (Stage* found = std::get_if<Stage>(&stage)) return found;
  }
  return nullptr;
}

inline void obey_bert_settings(Spec& spec, const Source& source) {
  auto* stage =
      spec.normalizers.size() == 1 ? find_stage<spec::BertNormalizer>(spec.normalizers) : nullptr;
  if (stage == nullptr) return;
  const bool lowers = source.setting(spec, "do_lower_case", stage->lowercase);
  // Unless they are named, accents go with the capitals.
  const bool strips = lowers != stage->lowercase ? lowers : stage->strip_accents;
  stage->strip_accents = source.setting(spec, "strip_accents", strips);
  stage->lowercase = lowers;
  stage->handle_chinese_chars =
      source.setting(spec, "tokenize_chinese_chars", stage->handle_chinese_chars);
}

inline void obey_byte_level_settings(Spec& spec, const Source& source) {
  auto* stage =
      spec.pre_tokenizers.size() == 1 ? find_stage<spec::ByteLevel>(spec.pre_tokenizers) : nullptr;
  if (stage == nullptr) return;
  const bool prefixes = source.setting(spec, "add_prefix_space", stage->add_prefix_space);
  if (std::exchange(stage->add_prefix_space, prefixes) == prefixes) return;
  const auto* framing = find_stage<spec::Template>(spec.processors);
  auto* trimming = find_stage<spec::ByteLevel>(spec.processors);
  if (trimming != nullptr && framing != nullptr &&
      framing->origin == spec::Template::Origin::RobertaProcessing) {
    trimming->add_prefix_space = prefixes;
  }
}

/// transformers 4 obeys this one by converting the SentencePiece model again, so that must be
/// there.
TOKLOAD_COLD inline void obey_prefix_space(Spec& spec, const Source& source) {
  using Prepend = spec::Metaspace::Prepend;
  if (!source.config("add_prefix_space").is_bool() || !source.folder.has("tokenizer.model")) return;
  auto* metaspace = find_stage<spec::Metaspace>(spec.pre_tokenizers);
  const bool prepends =
      !spec.normalizers.empty() && std::holds_alternative<spec::Prepend>(spec.normalizers[0]);
  const bool has_prefix =
      prepends || (metaspace != nullptr && metaspace->prepend != Prepend::Never);
  if (source.setting(spec, "add_prefix_space", has_prefix) == has_prefix) return;

  const bool is_legacy = source.config("legacy").bool_or(true);
  if (prepends) spec.normalizers.erase(spec.normalizers.begin());
  if (metaspace != nullptr) {
    metaspace->prepend = has_prefix ? Prepend::Never : is_legacy ? Prepend::Always : Prepend::First;
  } else if (!has_prefix) {
    spec.normalizers.insert(spec.normalizers.begin(), spec::Prepend{std::string(utf8::kSpaceMark)});
  }
  spec.decoders.clear();
  add_space_mark_decoders(spec, !has_prefix);
}

/// What the class does to ids after the file's own decoders, or before them.
inline void decode_as_class(Spec& spec, FamilyMatch family) {
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  if (family.row == &families::kClip && bpe->end_suffix == kEndOfWord &&
      spec.decoders.size() == 1) {
    decode_word_ends(spec);
  }
  if (family.has(families::kCollapsesRepeats) &&
      find_stage<spec::CtcDecoder>(spec.decoders) == nullptr) {
    collapse_repeats(spec);
  }
}

/// A file is saved with whichever language was last used, or none, so the config's comes first.
inline Status frame_for_languages(Spec& spec, const Source& source, FamilyMatch family) {
  if (family->languages == nullptr) return {};
  TOKLOAD_TRY(add_languages(spec, source, *family.row));
  if (spec.languages && spec.languages->source.language != kNoToken &&
      spec.languages->tasks.empty()) {
    frame_by_languages(spec, source, *family.row);
  }
  return add_target_model(spec, source, family);
}

/// A tokenizer.json names no BOS or EOS. The SentencePiece model that it was made from does.
TOKLOAD_COLD inline void take_roles_of_model(Spec& spec, const Source& source) {
  if (spec.roles.eos != kNoToken || states_token(source.sidecars, "eos_token")) return;
  for (const std::string& name : source.folder.list()) {
    if (name.find(".model") == name.npos) continue;
    const Result<File> start = source.folder.peek(name);
    if (!start || sniff(start->bytes) != FileKind::SentencePiece) continue;
    const Result<File> file = source.folder.open(name);
    const Result<SentencePieceProto> proto = file ? parse_sentencepiece(file->bytes) : file.error();
    if (!proto) continue;
    const TokenTable tokens(spec);
    for (const auto& [role, piece] : {std::pair{"bos_token", proto->bos_piece},
                                      {"eos_token", proto->eos_piece},
                                      {"pad_token", proto->pad_piece}}) {
      const TokenId id = tokens.find(piece);
      if (tokens.kind(id) == TokenKind::Control && spec.roles.*role_named(role)->id == kNoToken &&
          !states_token(source.sidecars, role)) {
        name_token(spec, role, id, name);
      }
    }
    return spec.files.push_back(file->path);
  }
}

/// Notes what the config asks for in vain, as tokenizer.json decides.
TOKLOAD_COLD inline void note_overruled_config(Spec& spec, const Source& source) {
  const auto* framing = find_stage<spec::Template>(spec.processors);
  const auto frames_with = [framing](TokenId id, bool at_start) {
    return framing != nullptr && !framing->single.empty() && id != kNoToken &&
           (at_start ? framing->single.front() : framing->single.back()).id == id;
  };
  for (const bool is_bos : {true, false}) {
    const Json& wish = source.config(is_bos ? "add_bos_token" : "add_eos_token");
    const bool adds = frames_with(is_bos ? spec.roles.bos : spec.roles.eos, is_bos);
    if (wish.bool_or(adds) == adds) continue;
    spec.notes.push_back(concat({"tokenizer_config.json sets ", wish.key(), " to ", wish.text(),
                                 ", but the post-processor of tokenizer.json decides."}));
  }
}

}  // namespace json_folder

/// The family of a tokenizer.json. A class that no row has runs the file as it is, whatever the
/// model's type.
inline FamilyMatch family_of_json(Spec& spec, const Sidecars& sidecars) {
  const std::string_view name = sidecars.tokenizer_class();
  const std::vector<FamilyMatch> named = families_named_by(sidecars);
  if (named.empty() || (!name.empty() && !named[0]->classes.has(name))) return {};
  return fitting_family(spec, sidecars,
                        [&spec](const Family& row) { return fits_json(row, spec); });
}

TOKLOAD_COLD inline Status read_json_folder(const Source& source, Spec& spec) {
  using namespace json_folder;
  TOKLOAD_ASSIGN(spec, read_tokenizer_json(source.file));
  const FamilyMatch family = family_of_json(spec, source.sidecars);
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  take_roles_of_model(spec, source);
  if (family && !source.sidecars.has_model_type(families::kTypesThatOverruleClass)) {
    if (family->sort == families::Sort::WordPiece) obey_bert_settings(spec, source);
    if (family->sort == families::Sort::ByteLevel) obey_byte_level_settings(spec, source);
    if (family.has(families::kObeysLegacy)) obey_prefix_space(spec, source);
    decode_as_class(spec, family);
    TOKLOAD_TRY(frame_for_languages(spec, source, family));
  }
  if (family && family->needs != nullptr) {
    spec.notes.push_back(
        concat({"The class needs ", family->needs, ", for which tokenizer.json stands in."}));
  }
  note_overruled_config(spec, source);
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
