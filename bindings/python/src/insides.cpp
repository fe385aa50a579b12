#include "insides.hpp"

#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/load/discover/locate.hpp"
#include "tokload/detail/write/compiled.hpp"

namespace tokload::python {

std::string compiled_file(const Tokenizer& tokenizer) {
  return detail::write_compiled(detail::Access::pipeline(tokenizer));
}

std::optional<HubFiles> hub_files(const std::filesystem::path& source) {
  const std::optional<detail::HubName> name = detail::parse_hub_name(detail::path_to_utf8(source));
  if (!name || detail::locating::looks_like_path(source)) return std::nullopt;
  HubFiles files{name->id, name->revision, name->path, {}};
  for (const std::string_view pattern : detail::hub::kPatterns)
    files.patterns.push_back(detail::concat({name->path, name->path.empty() ? "" : "/", pattern}));
  return files;
}

}  // namespace tokload::python
