// What the adapters have in common.
#pragma once

#include <fstream>
#include <sstream>
#include <string>
#include <tokload/tokload.hpp>

namespace tokload::adapters {
namespace common {

inline std::string& error_slot() {
  thread_local std::string message;
  return message;
}

/// Whether `result` holds a value. If not, its message is kept for `last_error`.
template <class T>
bool succeeded(const Result<T>& result) {
  if (!result) error_slot() = result.error().what();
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
inline const std::string& last_error() { return common::error_slot(); }

}  // namespace tokload::adapters
