// Finds the family that a folder's sidecars name. Content beats names, so the caller says which
// rows fit what it has read.
#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/families/table.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline constexpr Advice kGiveFolder{
    Remedy::OtherSource, "give the model's folder, with its tokenizer_config.json or config.json"};

/// A family, and what shows it.
struct FamilyMatch {
  const Family* row = nullptr;
  std::string_view origin = {};
  bool is_named = false;  ///< By a sidecar, so that transformers would run its class.

  explicit operator bool() const { return row != nullptr; }
  const Family* operator->() const { return row; }
  [[nodiscard]] bool has(families::Trait trait) const { return row != nullptr && row->has(trait); }
};

/// A row that the tokens or the shape of a file show.
inline FamilyMatch shown_by_content(const Family& row) { return {&row, "the tokens"}; }

/// The rows that the sidecars name, the most likely first: by class and model type, by class, and
/// by model type.
TOKLOAD_COLD inline std::vector<FamilyMatch> families_named_by(const Sidecars& sidecars) {
  const std::string_view name = sidecars.tokenizer_class();
  const char* const file =
      sidecars.tokenizer_config["tokenizer_class"] ? "tokenizer_config.json" : "config.json";
  const Family *by_both = nullptr, *by_class = nullptr, *by_type = nullptr;
  for (const Family& row : families::kAll) {
    const bool has_class = row.classes.has(name);
    const bool has_type = sidecars.has_model_type(row.model_types);
    if (has_class && has_type && by_both == nullptr) by_both = &row;
    if (has_class && by_class == nullptr) by_class = &row;
    if (has_type && by_type == nullptr) by_type = &row;
  }
  std::vector<FamilyMatch> matches;
  if (by_class != nullptr) matches.push_back({by_both != nullptr ? by_both : by_class, file, true});
  if (by_type != nullptr && by_both == nullptr) matches.push_back({by_type, "config.json", true});
  return matches;
}

/// Fails if the class needs, with the folder's settings, what tokload does not have.
TOKLOAD_COLD inline Status check_needs(const Family& row, const Sidecars& sidecars) {
  const auto refuse = [&](std::string_view when, std::string_view need) {
    const std::string_view name = sidecars.tokenizer_class();
    return fail(
        ErrorCode::Unsupported,
        {"is of the ", row.title, " family, whose ",
         row.classes.has(name) ? concat({name, "Tokenizer"}) : "tokenizer", " needs ", need, when});
  };
  if (row.needs != nullptr) return refuse("", row.needs);
  for (const families::Condition& condition : row.conditions) {
    const Json& value = sidecars.tokenizer_config[condition.key];
    if (value ? condition.allowed.has(value.text()) : condition.is_allowed_absent) continue;
    return refuse(concat({", as ", condition.key, " is ", value ? quote(value.text()) : "not set",
                          " in tokenizer_config.json"}),
                  condition.need);
  }
  return {};
}

/// The first named row that `fits` accepts, if any. A class that does not fit is noted.
template <class Fits>
TOKLOAD_COLD FamilyMatch fitting_family(Spec& spec, const Sidecars& sidecars, const Fits& fits) {
  for (const FamilyMatch& match : families_named_by(sidecars)) {
    if (fits(*match.row)) return match;
    if (!match->classes.has(sidecars.tokenizer_class())) continue;
    spec.notes.push_back(concat({match.origin, " names the class ", sidecars.tokenizer_class(),
                                 "Tokenizer, which does not fit the content and is passed over."}));
  }
  return {};
}

/// The same for a file that leaves its stages to the class, and so cannot do without them.
template <class Fits>
TOKLOAD_COLD Result<FamilyMatch> required_family(Spec& spec, const Sidecars& sidecars,
                                                 const Fits& fits) {
  const FamilyMatch match = fitting_family(spec, sidecars, [&fits](const Family& row) {
    return row.sort == families::Sort::Own || fits(row);
  });
  if (match) TOKLOAD_TRY(check_needs(*match.row, sidecars));
  return match;
}

}  // namespace tokload::TOKLOAD_DETAIL
