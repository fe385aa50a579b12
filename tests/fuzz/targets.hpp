// The fuzz targets. Each takes any bytes, and aborts if the library breaks a promise.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <tuple>
#include <utility>

namespace fuzz {

void folder(std::string_view input);
void one_file(std::string_view input);
void compiled(std::string_view input);
void chat_template(std::string_view input);
void reply(std::string_view input);
void charsmap(std::string_view input);
void regex(std::string_view input);
void fast_paths(std::string_view input);

inline void require(bool holds, std::string_view fault) {
  if (holds) return;
  std::fprintf(stderr, "Fault: %.*s\n", static_cast<int>(fault.size()), fault.data());
  std::abort();
}

/// Divides an input of several parts. run.py joins seeds with the same mark.
inline std::pair<std::string_view, std::string_view> first_part(std::string_view input) {
  constexpr std::string_view kMark = "\n@@\n";
  const std::size_t at = input.find(kMark);
  if (at == input.npos) return {input, ""};
  return {input.substr(0, at), input.substr(at + kMark.size())};
}

}  // namespace fuzz
