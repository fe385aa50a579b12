// How calls fail. Every call that can fail returns a Result or a Status, and throws nothing but
// std::bad_alloc. The few that have a `try_` twin are that twin's `value()`: they throw Error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tokload/api/error.hpp"
#include "tokload/detail/support/hints.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// Success, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  TOKLOAD_COLD TOKLOAD_NOINLINE Status(const Error& error) : error_(new Error(error)) {}

  explicit operator bool() const noexcept { return error_ == nullptr; }
  /// Requires failure.
  [[nodiscard]] const Error& error() const noexcept { return *error_; }

#if TOKLOAD_HAS_EXCEPTIONS
  /// Throws the Error if there is one.
  void value() const {
    if (error_ != nullptr) throw Error(*error_);
  }
#endif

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
    status_.value();
    return *value_;
  }
  const T& value() const& {
    status_.value();
    return *value_;
  }
  T value() && { return std::move(value()); }
#endif

 private:
  std::optional<T> value_;
  Status status_;
};

TOKLOAD_END_NAMESPACE
