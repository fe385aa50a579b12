// Failures as values. Nothing inside the library throws, apart from allocation.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "tokload/detail/support/config.hpp"

namespace tokload {

enum class ErrorCode {
  Io = 1,           ///< A file is absent or cannot be read or written.
  Malformed,        ///< A file is damaged, or is not a tokenizer.
  Unsupported,      ///< A well-formed file uses something that tokload does not implement.
  MissingFact,      ///< A file omits something that decides the ids; LoadOptions can supply it.
  LimitExceeded,    ///< Input is past a limit in api/limits.hpp.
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

/// Success, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  TOKLOAD_COLD TOKLOAD_NOINLINE Status(const Error& error) : error_(new Error(error)) {}

  explicit operator bool() const noexcept { return error_ == nullptr; }
  /// Requires failure.
  [[nodiscard]] const Error& error() const noexcept { return *error_; }

 private:
  struct Delete {
    TOKLOAD_COLD TOKLOAD_NOINLINE void operator()(const Error* error) const { delete error; }
  };
  std::unique_ptr<const Error, Delete> error_;
};

/// A value, or an Error. `*` and `->` require success, and `error()` failure.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(const Error& error) : status_(error) {}

  explicit operator bool() const noexcept { return value_.has_value(); }
  [[nodiscard]] const Error& error() const noexcept { return status_.error(); }

  T& operator*() & noexcept { return *value_; }
  const T& operator*() const& noexcept { return *value_; }
  T operator*() && { return *std::move(value_); }
  T* operator->() noexcept { return &*value_; }
  const T* operator->() const noexcept { return &*value_; }

#if TOKLOAD_HAS_EXCEPTIONS
  /// The value; throws the Error if there is none.
  T& value() & {
    if (!value_) throw Error(error());
    return *value_;
  }
  T value() && { return std::move(value()); }
#endif

 private:
  std::optional<T> value_;
  Status status_;
};

}  // namespace tokload
