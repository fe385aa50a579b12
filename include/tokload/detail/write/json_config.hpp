// Writes the files that go beside tokenizer.json. What they held before and tokload does not know
// is kept.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/discover/sidecars.hpp"
#include "tokload/detail/write/json.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// An object of `members`, and then of those of `old` that are neither among them nor `dropped`.
inline std::string write_over(std::vector<JsonText::Member> members, const Json& old,
                              Names dropped = {}) {
  const auto own = static_cast<std::ptrdiff_t>(members.size());
  for (const Json& member : old) {
    const auto same = [&](const JsonText::Member& ours) { return ours.first == member.key(); };
    if (!is_listed(dropped, member.key()) &&
        std::none_of(members.begin(), members.begin() + own, same)) {
      members.push_back({member.key(), JsonText::copy_of(member)});
    }
  }
  return JsonText::object(members).text() + "\n";
}

/// Whether a framing is nothing, or the one token `id`.
inline bool is_at_most(const std::vector<TokenId>& framing, TokenId id) {
  return framing.empty() || (framing.size() == 1 && framing[0] == id);
}

/// `added` are the tokens that tokenizer.json lists.
inline std::string write_tokenizer_config(const Spec& spec, const Info& info,
                                          const JsonWriter& json, std::string_view tokenizer_class,
                                          const Json& old) {
  std::vector<JsonText::Member> members{{"tokenizer_class", tokenizer_class}}, other_names;
  const Roles& roles = spec.roles;
  const std::vector<AddedToken>& added = json.added_tokens();
  const auto added_token = [&added](TokenId id) {
    const auto has_id = [id](const AddedToken& token) { return token.id == id; };
    const auto token = std::find_if(added.rbegin(), added.rend(), has_id);
    return token != added.rend() ? &*token : nullptr;
  };
  for (const auto& [key, id] : {std::pair{"bos_token", roles.bos},
                                {"eos_token", roles.eos},
                                {"unk_token", roles.unk},
                                {"sep_token", roles.sep},
                                {"pad_token", roles.pad},
                                {"cls_token", roles.cls},
                                {"mask_token", roles.mask}}) {
    // To name any other token would make it a special one.
    const AddedToken* token = added_token(id);
    members.push_back({key, token != nullptr ? token->content : JsonText()});
  }
  // These have no key in transformers, and so are named only where a file had to name them.
  for (const auto& [key, id] : {std::pair{"eot_token", roles.eot},
                                {"fim_prefix_token", roles.fim_prefix},
                                {"fim_suffix_token", roles.fim_suffix},
                                {"fim_middle_token", roles.fim_middle},
                                {"fim_pad_token", roles.fim_pad},
                                {"fim_repo_token", roles.fim_repo},
                                {"fim_separator_token", roles.fim_separator}}) {
    const AddedToken* token = added_token(id);
    if (token != nullptr && token->special) members.push_back({key, token->content});
  }
  for (const NamedToken& named : spec.named_tokens) {
    const AddedToken* token = added_token(named.id);
    const auto has_name = [&named](const JsonText::Member& member) {
      return member.first == named.name;
    };
    if (token == nullptr || !token->special ||
        std::any_of(members.begin(), members.end(), has_name))
      continue;
    (ends_with(named.name, "_token") ? members : other_names)
        .push_back({named.name, token->content});
  }
  if (!other_names.empty())
    members.push_back({"model_specific_special_tokens", JsonText::object(other_names)});
  if (spec.max_length != 0) members.push_back({"model_max_length", spec.max_length});
  if (spec.splits_special) members.push_back({"split_special_tokens", true});
  // Some classes pad on the left unless they are told.
  members.push_back({"padding_side", spec.padding_side == Side::Left ? "left" : "right"});
  if (spec.truncation_side == Side::Left) members.push_back({"truncation_side", "left"});
  if (!spec.response_template.empty())
    members.push_back({"response_template", JsonText::raw(spec.response_template)});
  // Older readers rebuild the post-processor from these two, so they are stated only if they can.
  if (is_at_most(info.prefix_ids, roles.bos) && is_at_most(info.suffix_ids, roles.eos)) {
    members.push_back({"add_bos_token", !info.prefix_ids.empty()});
    members.push_back({"add_eos_token", !info.suffix_ids.empty()});
  }
  members.push_back({"clean_up_tokenization_spaces", spec.clean_up_spaces});
  if (info.model_vocab_size != json.vocab_size())
    members.push_back({"model_vocab_size", info.model_vocab_size});

  std::vector<JsonText> templates;
  for (const auto& [name, text] : spec.chat_templates) {
    templates.push_back(JsonText::object({{"name", name}, {"template", text}}));
  }
  if (templates.size() == 1 && spec.chat_templates[0].name == "default") {
    members.push_back({"chat_template", spec.chat_templates[0].text});
  } else if (!templates.empty()) {
    members.push_back({"chat_template", JsonText::array(templates)});
  }

  std::vector<std::string> ids;
  std::vector<JsonText::Member> by_id;
  ids.reserve(added.size());
  for (const AddedToken& token : added) {
    by_id.push_back({ids.emplace_back(std::to_string(token.id)),
                     JsonText::object(JsonWriter::describe(token))});
  }
  members.push_back({"added_tokens_decoder", JsonText::object(by_id)});

  // These name other files or code, or would make transformers change the pipeline.
  std::vector<std::string_view> dropped = {
      "add_bos_token", "add_eos_token",           "name_or_path",    "tokenizer_file", "vocab_file",
      "merges_file",   "special_tokens_map_file", "model_vocab_size"};
  if (old["tokenizer_class"].string() != tokenizer_class) {
    dropped.insert(dropped.end(), {"auto_map", "add_prefix_space", "legacy"});
  }
  return write_over(std::move(members), old, dropped);
}

inline std::string write_generation_config(const std::vector<TokenId>& stop_ids, const Json& old) {
  return write_over({{"eos_token_id", JsonText::array({stop_ids.begin(), stop_ids.end()})}}, old);
}

}  // namespace tokload::TOKLOAD_DETAIL
