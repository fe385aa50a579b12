// What the binding needs of the library beyond its public calls.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tokload/api/tokenizer.hpp"

namespace tokload::python {

/// The content of a compiled file, which every later release opens.
std::string compiled_file(const Tokenizer& tokenizer);

/// What to download for a source that names a model on the Hugging Face Hub.
struct HubFiles {
  std::string id, revision;
  std::string folder;                 ///< Within the model; may be empty.
  std::vector<std::string> patterns;  ///< Of all the files that a load may read there.
};

/// Nothing if `source` exists, is no model's name, or was more likely meant as a path.
std::optional<HubFiles> hub_files(const std::filesystem::path& source);

}  // namespace tokload::python
