// The process's environment, in UTF-8 on POSIX systems and Windows.
#pragma once

#include <cstdlib>
#include <string>

#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Empty if it is not set.
inline std::string environment(const std::string& name) {
#if defined(_WIN32)
  const std::wstring key(name.begin(), name.end());
  std::wstring value(win32::GetEnvironmentVariableW(key.c_str(), nullptr, 0), L'\0');
  value.resize(win32::GetEnvironmentVariableW(key.c_str(), value.data(),
                                              static_cast<win32::Dword>(value.size())));
  return path_to_utf8(value);
#else
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
#endif
}

/// The user's. Empty if the environment does not name it.
inline std::string home_folder() {
#if defined(_WIN32)
  return environment("USERPROFILE");
#else
  return environment("HOME");
#endif
}

}  // namespace tokload::TOKLOAD_DETAIL
