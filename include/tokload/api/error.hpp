#pragma once

#include <stdexcept>
#include <string>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE

enum class ErrorCode {
  Io = 1,           ///< A file is absent or cannot be read or written.
  Malformed,        ///< A file is damaged, or is not a tokenizer.
  Unsupported,      ///< A well-formed file uses something that tokload does not implement.
  MissingFact,      ///< A file omits something that decides the ids; LoadOptions can supply it.
  LimitExceeded,    ///< Input is past a limit in limits.hpp.
  InvalidArgument,  ///< The call is wrong: an id out of range, options that contradict.
  Template,         ///< A chat template failed, or called raise_exception.
};

/// `what()` names the file, the field and the reason, as far as they apply.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

TOKLOAD_END_NAMESPACE
