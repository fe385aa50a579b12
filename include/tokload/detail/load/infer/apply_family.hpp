// Adds to a Spec what its family's row supplies: special tokens, roles, framing and edits of text.
// Each function also takes no family at all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/families/usual_stages.hpp"
#include "tokload/detail/load/infer/family_languages.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace applying {

inline std::string origin_of(const Family& row) { return concat({"the ", row.title, " family"}); }

/// The special tokens that follow those of the file.
TOKLOAD_COLD inline Status add_tail(Spec& spec, const Family& row, const Source& source) {
  std::vector<TokenRequest> requests;
  const std::size_t published_size = row.languages != nullptr ? row.languages->published_size : 0;
  if (published_size != 0 && published_size != spec.vocabulary.size())
    requests.push_back(special_token(row.roles->mask));
  for (const std::string& token : language_tokens(row, source)) {
    if (row.numbering == nullptr) requests.push_back(special_token(token));
  }
  for (SpecialTokens run : row.tail) {
    if (const Json& stated = source.config("extra_ids");
        stated && row.has(families::kObeysExtraIds)) {
      const std::int64_t count = whole_number(stated).value_or(-1);
      if (static_cast<std::uint64_t>(count) > limits::kReservedIds) {
        return fail_field(ErrorCode::LimitExceeded, "tokenizer_config.json: extra_ids",
                          {"must be from 0 to ", limits::kReservedIds});
      }
      if (count == 0) continue;
      (run.first > run.last ? run.first : run.last) = static_cast<int>(count - 1);
    }
    for (const std::string& token : run.contents())
      requests.push_back(special_token(token, run.id));
  }
  return add_tokens(spec, std::move(requests));
}

/// The row's roles and named tokens. Only a class that is run makes up those that are missing, and
/// a tokenizer.json keeps the roles that it has.
TOKLOAD_COLD inline std::vector<Naming> default_names(const Spec& spec, FamilyMatch family) {
  const bool is_json = spec.format == Format::TokenizerJson;
  const TokenTable tokens(spec);
  std::vector<Naming> namings;
  const auto add = [&](std::string_view name, std::string_view content) {
    const RoleName* role = role_named(name);
    const TokenId id = tokens.find(content);
    const TokenId holder = role != nullptr ? spec.roles.*role->id : kNoToken;
    if (is_json && holder != kNoToken && holder != id) return;
    if ((is_json || !family.is_named) && id == kNoToken) return;
    namings.push_back({name, special_token(content), origin_of(*family.row)});
    TokenRequest& token = namings.back().token;
    token.rstrip = family.has(families::kRolesEatSpace);
    // A mask stands for a word with the space before it.
    token.lstrip = token.rstrip || (name == "mask_token" && content != "[MASK]");
  };
  if (const RoleSpellings* roles = family->roles) {
    const char* const spellings[] = {roles->bos, roles->eos, roles->unk, roles->sep,
                                     roles->pad, roles->cls, roles->mask};
    for (std::size_t at = 0; at < std::size(spellings); ++at) {
      const char* const spelling = spellings[at];
      if (spelling == nullptr) continue;
      add(kUsualTokenNames[at], *spelling != '\0' ? spelling : std::string_view("\0", 1));
    }
  }
  const std::vector<std::string_view> pairs = family->named_tokens.list();
  for (std::size_t at = 0; at < pairs.size(); at += 2) add(pairs[at], pairs[at + 1]);
  return namings;
}

}  // namespace applying

/// Adds the family's tokens and roles, and over them those of the sidecars and the options.
TOKLOAD_COLD inline Status add_special_tokens(Spec& spec, const Source& source,
                                              FamilyMatch family) {
  if (!family) return source.complete(spec);
  spec.family = family->title;
  spec.credit("family", family.origin);
  if (family->max_length != 0) {
    spec.max_length = family->max_length;
    spec.credit("max_length", applying::origin_of(*family.row));
  }
  if (family.has(families::kPadsLeft) && !spec.padding) {
    spec.padding_side = Side::Left;
    spec.credit("padding_side", applying::origin_of(*family.row));
  }
  if (spec.format != Format::TokenizerJson) {
    TOKLOAD_TRY(applying::add_tail(spec, *family.row, source));
  }
  return apply_sidecars(spec, source.sidecars, source.options,
                        applying::default_names(spec, family));
}

/// Frames texts as the family does. With none, `usually_bos` is the guess.
TOKLOAD_COLD inline Status add_framing(Spec& spec, const Source& source, FamilyMatch family,
                                       bool usually_bos = false) {
  if (family && family->languages != nullptr) {
    TOKLOAD_TRY(add_languages(spec, source, *family.row));
    if (spec.languages) {
      frame_by_languages(spec, source, *family.row);
      return {};
    }
  }
  if (family && family->frame != nullptr) {
    const families::Frame& frame = *family->frame;
    TokenId others[2] = {kNoToken, kNoToken}, *other = others;
    for (const std::string_view token : frame.others.list())
      *other++ = TokenTable(spec).find(token);
    spec::Template framing = make_framing(*frame.shape, spec.roles.*frame.open,
                                          spec.roles.*frame.close, others[0], others[1]);
    if (framing.single.size() == frame.shape->single.size()) framing.origin = frame.origin;
    spec.processors.push_back(std::move(framing));
    spec.credit("framing", applying::origin_of(*family.row));
    return {};
  }
  const Json &bos = source.config("add_bos_token"), &eos = source.config("add_eos_token");
  const bool is_stated = bos.is_bool() || eos.is_bool();
  const std::string origin = is_stated ? "tokenizer_config.json"
                             : family  ? applying::origin_of(*family.row)
                                       : "a guess";
  add_plain_framing(spec, bos.bool_or(family ? family.has(families::kAddsBos) : usually_bos),
                    eos.bool_or(false),
                    is_stated ? "tokenizer_config.json says"
                    : family  ? concat({"is usual in ", origin})
                              : "a guess: it is usual for its kind, and no sidecar says");
  spec.credit("framing", origin);
  return {};
}

/// The normalizers with which the class tidies text before its model sees it.
TOKLOAD_COLD inline void add_edits(Spec& spec, const Source& source, FamilyMatch family) {
  using namespace families;
  if (!family) return;
  const bool lowers = family.has(kObeysCase)
                          ? source.setting(spec, "do_lower_case", family.has(kLowercases))
                          : family.has(kLowercases);
  for (const Edit& edit : family->edits) {
    spec.normalizers.push_back(replace_matches(edit.pattern, edit.content));
  }
  if (family.has(kObeysAccents) &&
      !source.setting(spec, "keep_accents", !family.has(kStripsAccents))) {
    spec.normalizers.push_back(spec::UnicodeForm::Nfkd);
    spec.normalizers.push_back(spec::StripAccents{});
  }
  if (lowers) spec.normalizers.push_back(spec::Lowercase{});
  if (family.has(kComposes)) spec.normalizers.push_back(spec::UnicodeForm::Nfc);
}

/// For a vocab.json that turns out to be of a family with its own way to split text.
inline Status refuse_split_options(const LoadOptions& options) {
  if (options.pattern.empty() && options.normalizer.empty()) return {};
  return refuse_option(options.pattern.empty() ? "normalizer" : "pattern",
                       "this family has its own stages");
}

/// Puts CTC's dropping of repeats and blanks before the decoders.
inline void collapse_repeats(Spec& spec) {
  const TokenTable tokens(spec);
  const std::string_view blank = tokens.spelling(spec.roles.pad);
  spec.decoders.insert(spec.decoders.begin(), spec::CtcDecoder{std::string(blank), "", false});
}

}  // namespace tokload::TOKLOAD_DETAIL
