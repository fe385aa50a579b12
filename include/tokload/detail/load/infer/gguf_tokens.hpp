// What a GGUF's tokens are, where the file does not say: their kinds and their roles.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/gguf/model.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

inline constexpr double kOllamaFillerScore = -1;

/// Converters fill spare embedding rows with "[PAD7]" at id 7, or 8 where ids are shifted. Others
/// count from the first spare row, and mark those tokens as unused, or by Ollama's score for them.
inline bool is_filler(std::string_view token, std::size_t id, TokenKind kind, double score) {
  if (!starts_with(token, "[PAD") || token.back() != ']') return false;
  const std::optional<std::int64_t> number = parse_digits(token.substr(4, token.size() - 5));
  return number &&
         (std::abs(*number - static_cast<std::int64_t>(id)) <= 1 || kind == TokenKind::Unused ||
          (kind == TokenKind::UserDefined && score == kOllamaFillerScore));
}

/// For a file without token types.
TOKLOAD_COLD inline TokenKind guess_kind(std::string_view token, Model model) {
  if ((marks_spaces(model) || is_plamo(model)) && parse_byte_token(token)) return TokenKind::Byte;
  const bool is_control =
      is_marker(token) &&
      ((starts_with(token, "<|") && ends_with(token, "|>")) ||
       (model != Model::Gpt2 &&
        is_listed({"<unk>", "<s>", "</s>", "<pad>", "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"},
                  token)));
  return is_control ? TokenKind::Control : TokenKind::Normal;
}

/// The ids that llama.cpp assumes for absent keys, in a model that goes by scores.
inline Roles assumed_roles(Model model) {
  Roles roles;
  if (model == Model::Llama || is_plamo(model)) roles.unk = 0, roles.bos = 1, roles.eos = 2;
  if (model == Model::T5) roles.pad = 0, roles.eos = 1, roles.unk = 2;
  return roles;
}

/// Fills the roles that no key names, by the usual spellings and ids. Those count only where the
/// token is a special one.
TOKLOAD_COLD inline void add_usual_roles(Spec& spec, Model model) {
  Roles& roles = spec.roles;
  const Table<TokenKind>& kinds = spec.vocabulary.kinds;
  const auto assume = [&kinds](TokenId& role, std::size_t id) {
    const bool special =
        id < kinds.size() && (kinds[id] == TokenKind::Control || kinds[id] == TokenKind::Unknown);
    if (role == kNoToken && special) role = static_cast<TokenId>(id);
  };
  assume(roles.unk, static_cast<std::size_t>(
                        std::find(kinds.begin(), kinds.end(), TokenKind::Unknown) - kinds.begin()));
  if (marks_spaces(model) || is_plamo(model)) {
    assume(roles.bos, to_u32(spec.vocabulary.find("<bos>")));
    assume(roles.eos, to_u32(spec.vocabulary.find("<eos>")));
    assume(roles.unk, to_u32(spec.vocabulary.find("<unk>")));
    const Roles assumed = assumed_roles(model);
    for (const RoleName& role : kRoleNames) assume(roles.*role.id, to_u32(assumed.*role.id));
  } else if (model == Model::Gpt2) {
    assume(roles.bos, spec.vocabulary.find("<|endoftext|>") == 11 ? 11 : kinds.size());
    assume(roles.eos, to_u32(spec.vocabulary.find("<|endoftext|>")));
  } else if (model == Model::Bert) {
    if (roles.cls == kNoToken) roles.cls = roles.bos;
    for (const auto& [role, name] : {std::pair{&roles.unk, kBertRoles.unk},
                                     {&roles.cls, kBertRoles.cls},
                                     {&roles.sep, kBertRoles.sep},
                                     {&roles.pad, kBertRoles.pad},
                                     {&roles.mask, kBertRoles.mask}}) {
      if (*role == kNoToken) *role = spec.vocabulary.find(name);
    }
  }
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
