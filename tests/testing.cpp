#include "testing.hpp"

#include "tokload/detail/support/json.hpp"

namespace testing {

std::vector<fs::path> loadable_fixtures() {
  std::vector<fs::path> sources = list_folder(fixture("pipelines"));
  for (const fs::path& folder : list_folder(fixture("cases"))) {
    const tokload::detail::JsonDocument about = read_json(folder / "case.json");
    if (!about["error"] && !about["options"]) sources.push_back(folder / about["load"].string());
  }
  return sources;
}

tokload::detail::JsonDocument read_json(const fs::path& path) {
  return tokload::detail::parse_json(read_file(path)).value();
}

std::vector<std::int32_t> ids_in(const tokload::detail::Json& array) {
  std::vector<std::int32_t> ids;
  for (const auto& id : array) ids.push_back(static_cast<std::int32_t>(id.integer().value()));
  return ids;
}

}  // namespace testing
