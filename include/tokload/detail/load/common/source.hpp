// What a reader is given.
#pragma once

#include <string_view>

#include "tokload/detail/load/discover/apply_sidecars.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"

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
  Status complete(Spec& spec) const { return apply_sidecars(spec, sidecars, options); }

  /// Adds BOS and EOS around texts as the config says, or else as the format is used to.
  void frame(Spec& spec, bool usually_bos, bool usually_eos) const {
    const Json &bos = config("add_bos_token"), &eos = config("add_eos_token");
    add_plain_framing(spec, bos.bool_or(usually_bos), eos.bool_or(usually_eos),
                      bos.is_bool() || eos.is_bool() ? "tokenizer_config.json says"
                                                     : "is usual for its kind; no sidecar says");
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
