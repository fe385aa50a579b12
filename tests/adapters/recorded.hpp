// Replays the calls that tools/record/adapters.py recorded.
#pragma once

#include "calls.hpp"
#include "testing.hpp"

namespace calls {

/// `load(kind, paths)` gives a function that answers calls. The record is that of the fixtures,
/// unless TOKLOAD_ADAPTER_ANSWERS names the folder of another.
template <class Load>
void check_recorded(const char* file, const Load& load) {
  const char* other = std::getenv("TOKLOAD_ADAPTER_ANSWERS");
  const std::filesystem::path folder = other != nullptr ? other : testing::fixture("adapters");
  const auto record = testing::read_json(folder / file);
  for (const auto& source : record.root()) {
    std::vector<std::string> paths;
    for (const auto& path : source["files"]) paths.push_back((folder / path.string()).string());
    INFO(source["kind"].string() << " from " << paths.at(0));
    const auto ask = load(source["kind"].string(), paths);
    for (const auto& row : source["calls"]) {
      Call call{std::string(row.at(0).string()), {}, {}};
      for (const auto& number : row.at(1)) call.numbers.push_back(number.integer().value());
      for (const auto& text : row.at(2)) call.texts.emplace_back(text.string());
      INFO(call.name << " " << shown(call.numbers) << " " << shown(call.texts));
      CHECK(ask(call) == std::string(row.at(3).string()));
    }
  }
}

}  // namespace calls
