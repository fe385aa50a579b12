// What the adapters have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <sstream>
#include <string>
#include <tokload/tokload.hpp>

namespace tokload::adapters {
namespace common {

/// An array needs no destructor, which MinGW would run after it has freed the thread's storage.
inline thread_local char last_message[2048];

/// Keeps `message` for `last_error`, or as many whole characters of it as fit.
inline void keep_error(const std::string& message) {
  std::size_t size = std::min(message.size(), sizeof last_message - 1);
  while (size > 0 && (message[size] & 0xC0) == 0x80) --size;
  last_message[message.copy(last_message, size)] = '\0';
}

/// Whether `result` holds a value. If not, its message is kept for `last_error`.
template <class T>
bool succeeded(const Result<T>& result) {
  if (!result) keep_error(result.error().what());
  return static_cast<bool>(result);
}

inline Result<std::string> read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream content;
  if (!(content << file.rdbuf())) return Error(ErrorCode::Io, path + ": is empty or unreadable");
  return content.str();
}

/// Loads `bytes` with no sidecars. Messages call them `name`.
inline Result<Tokenizer> load_alone(std::string_view name, std::string_view bytes,
                                    const LoadOptions& options = {}) {
  const MemoryFile files[] = {{name, bytes}};
  return Tokenizer::try_load_memory(files, options);
}

inline bool is_special(const Token& token) {
  return token.kind == TokenKind::Control || token.kind == TokenKind::Unknown;
}

}  // namespace common

/// Why a call last failed on this thread, for the interfaces that have no room for a message.
inline std::string last_error() { return common::last_message; }

}  // namespace tokload::adapters
