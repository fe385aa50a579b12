// A call to a tokenizer and its answer, as tools/record/adapters.py writes them down.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace calls {

struct Call {
  std::string name;
  std::vector<std::int64_t> numbers;
  std::vector<std::string> texts;
};

/// With %HH for each byte that is not printable ASCII.
inline std::string shown(const std::string& bytes) {
  std::string text;
  for (const char byte : bytes) {
    char escaped[4] = {byte};
    if (byte < ' ' || byte > '~' || byte == '%')
      std::snprintf(escaped, sizeof escaped, "%%%02X", static_cast<unsigned char>(byte));
    text += escaped;
  }
  return text;
}

inline std::string shown(std::int64_t number) { return std::to_string(number); }
inline std::string shown(std::int32_t number) { return std::to_string(number); }
inline std::string shown(std::uint64_t number) { return shown(static_cast<std::int64_t>(number)); }

template <class T>
std::string shown(const std::vector<T>& list) {
  std::string text;
  for (const T& item : list) text += (text.empty() ? "" : ", ") + shown(item);
  return "[" + text + "]";
}

}  // namespace calls
