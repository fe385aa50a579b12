// What a reader is given.
#pragma once

#include <string_view>

#include "tokload/detail/load/discover/apply_sidecars.hpp"
#include "tokload/detail/load/discover/built_formats.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A reader's errors do not name `file`; its caller does that.
struct Source {
  const Folder& folder;
  const File& file;
  const Sidecars& sidecars;
  const LoadOptions& options;

  /// A field of tokenizer_config.json.
  [[nodiscard]] const Json& config(std::string_view name) const {
    return sidecars.tokenizer_config[name];
  }

  /// A setting of tokenizer_config.json that is true or false. `spec` records that it was obeyed.
  [[nodiscard]] bool setting(Spec& spec, std::string_view name, bool otherwise) const {
    if (config(name).is_bool()) spec.credit(name, "tokenizer_config.json");
    return config(name).bool_or(otherwise);
  }

  /// For a format that has no family.
  Status complete(Spec& spec) const { return apply_sidecars(spec, sidecars, options); }
};

}  // namespace tokload::TOKLOAD_DETAIL
