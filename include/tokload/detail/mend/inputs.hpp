// Keeps an output from replacing a file that was read.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Where `path` will lead once its folders have been made: "new/../a" leads nowhere until then.
inline std::filesystem::path without_detours(const std::filesystem::path& path) {
  std::filesystem::path place;
  for (const std::filesystem::path& part : path) {
    std::error_code ignored;
    if (part == ".." && !place.empty() && !std::filesystem::exists(place, ignored)) {
      place = place.parent_path();
    } else if (part != ".") {
      place /= part;
    }
  }
  return place;
}

/// By any name: a link to one of `inputs` is one of them.
inline bool is_among(const std::filesystem::path& path, const std::vector<std::string>& inputs) {
  const std::filesystem::path place = without_detours(path);
  std::error_code ignored;
  return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
    return std::filesystem::equivalent(place, path_from_utf8(input), ignored);
  });
}

inline Status check_is_no_input(const std::filesystem::path& output,
                                const std::vector<std::string>& inputs) {
  if (!is_among(output, inputs)) return {};
  return in_file(path_to_utf8(output),
                 fail(ErrorCode::InvalidArgument, {"is an input, which is never replaced"},
                      {Remedy::OtherOutput, "give another output"}));
}

}  // namespace tokload::TOKLOAD_DETAIL
