// Keeps an output from replacing a file that was read.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// By any name: a link to one of `inputs` is one of them.
inline bool is_among(const std::filesystem::path& path, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  return std::any_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
    return std::filesystem::equivalent(path, path_from_utf8(input), ignored);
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
