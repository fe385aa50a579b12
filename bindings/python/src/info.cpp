// An Info as the record of that name in _records.py.
#include <string>
#include <vector>

#include "module.hpp"
#include "values.hpp"

namespace tokload::python {
namespace {

nb::object id_or_none(TokenId id) { return id == kNoToken ? nb::none() : nb::cast(id); }
nb::object length_or_none(std::size_t ids) { return ids == 0 ? nb::none() : nb::cast(ids); }
nb::object side_name(Side side) { return to_str(kSideNames[static_cast<int>(side)]); }

template <class Item, class Convert>
nb::tuple tuple_of(const std::vector<Item>& items, const Convert& convert) {
  return nb::tuple(make_list(items.size(), [&](std::size_t at) { return convert(items[at]); }));
}

/// Of items that are a name and a value.
template <class Item, class Convert>
nb::dict dict_of(const std::vector<Item>& items, const Convert& convert) {
  nb::dict named;
  for (const auto& [name, value] : items) named[to_str(name)] = convert(value);
  return named;
}

// These two are keywords for encode_full.

nb::dict options_for(const std::optional<Truncation>& truncation) {
  nb::dict options;
  if (!truncation) return options;
  options["max_length"] = truncation->max_length;
  options["stride"] = truncation->stride;
  options["truncation"] = to_str(kStrategyNames[static_cast<int>(truncation->strategy)]);
  options["truncation_side"] = side_name(truncation->side);
  return options;
}

nb::dict options_for(const std::optional<Padding>& padding) {
  nb::dict options;
  if (!padding) return options;
  options["padding"] = padding->length == 0 ? nb::cast(true) : nb::cast(padding->length);
  options["pad_to_multiple_of"] = length_or_none(padding->multiple_of);
  options["pad_id"] = id_or_none(padding->id);
  options["pad_type_id"] = padding->type_id;
  options["padding_side"] = side_name(padding->side);
  return options;
}

}  // namespace

nb::object describe(const Info& info) {
  constexpr const char* kSpellingNames[] = {"raw", "byte-level", "byte-fallback"};
  const nb::object added_token = from_package("_records", "AddedToken");
  const auto to_added_token = [&](const AddedToken& token) {
    return added_token(to_str(token.content), token.id, token.special, token.normalized,
                       token.single_word, token.lstrip, token.rstrip);
  };

  nb::dict facts;
  const auto set = [&facts](const char* name, const auto& value) { facts[name] = value; };
  set("format", name_of(info.format));
  set("model", name_of(info.model));
  set("spelling", kSpellingNames[static_cast<int>(info.spelling)]);
  set("files", tuple_of(info.files, to_str));
  set("family", info.family.empty() ? nb::none() : to_str(info.family));
  set("vocab_size", info.vocab_size);
  set("model_vocab_size", info.model_vocab_size);
  set("longest_token", info.longest_token);
  set("max_length", length_or_none(info.max_length));
  set("sentence_max_length", length_or_none(info.sentence_max_length));
  for (const RoleName& role : kRoleNames)
    set((std::string(role.name) + "_id").c_str(), id_or_none(info.roles.*role.id));
  set("named_tokens", dict_of(info.named_tokens, id_or_none));
  set("languages", dict_of(info.languages, id_or_none));
  set("tasks", dict_of(info.tasks, id_or_none));
  set("stop_ids", tuple_of(info.stop_ids, id_or_none));
  set("added_tokens", tuple_of(info.added_tokens, to_added_token));
  set("prefix_ids", tuple_of(info.prefix_ids, id_or_none));
  set("suffix_ids", tuple_of(info.suffix_ids, id_or_none));
  set("pair_special_count", info.pair_special_count);
  set("adds_bos", info.adds_bos);
  set("adds_eos", info.adds_eos);
  set("adds_sep", info.adds_sep);
  set("adds_prefix_space", info.adds_prefix_space);
  set("clean_up_spaces", info.clean_up_spaces);
  set("splits_special", info.splits_special);
  set("padding_side", side_name(info.padding_side));
  set("truncation_side", side_name(info.truncation_side));
  set("truncation", options_for(info.truncation));
  set("padding", options_for(info.padding));
  set("chat_templates", dict_of(info.chat_templates, to_str));
  set("origins", dict_of(info.origins, to_message));
  set("notes", tuple_of(info.notes, to_message));
  return from_package("_records", "Info")(**facts);
}

}  // namespace tokload::python
