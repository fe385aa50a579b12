#include "insides.hpp"

#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/load/discover/locate.hpp"
#include "tokload/detail/write/compiled.hpp"

namespace tokload::python {

Result<Tokenizer> load_writable(const std::filesystem::path& source, const LoadOptions& options) {
  return detail::load_whole(source, options);
}

Result<Tokenizer> load_writable(Span<const MemoryFile> files, const LoadOptions& options) {
  return detail::load_whole(files, options);
}

std::string compiled_file(const Tokenizer& tokenizer) {
  const detail::Pipeline& pipeline = detail::Access::pipeline(tokenizer);
  return detail::write_compiled(pipeline.spec(), pipeline.tables().entries());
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
