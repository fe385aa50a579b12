// What a GGUF's tokens are, where the file does not say: their kinds and their roles.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/gguf/model.hpp"
#include "tokload/detail/spec/byte_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// Converters fill spare embedding rows with "[PAD7]" at id 7, or 8 where ids are shifted.
inline bool is_filler(std::string_view token, std::size_t id) {
  if (!starts_with(token, "[PAD") || token.back() != ']') return false;
  const std::optional<std::int64_t> number = parse_digits(token.substr(4, token.size() - 5));
  return number && std::abs(*number - static_cast<std::int64_t>(id)) <= 1;
}

/// For a file without token types.
TOKLOAD_COLD inline TokenKind guess_kind(std::string_view token, Model model) {
  if (model != Model::Gpt2 && parse_byte_token(token)) return TokenKind::Byte;
  const bool is_control =
      is_marker(token) &&
      ((starts_with(token, "<|") && ends_with(token, "|>")) ||
       (model != Model::Gpt2 &&
        is_listed({"<unk>", "<s>", "</s>", "<pad>", "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"},
                  token)));
  return is_control ? TokenKind::Control : TokenKind::Normal;
}

/// llama.cpp has default ids for absent keys. They count only where the token is a special one.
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
  if (model == Model::Llama) {
    assume(roles.unk, 0), assume(roles.bos, 1), assume(roles.eos, 2);
  } else if (model == Model::T5) {
    assume(roles.pad, 0), assume(roles.eos, 1), assume(roles.unk, 2);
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
