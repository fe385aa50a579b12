// What a subcommand is. To add one, write its file, declare its maker here, and list it in
// main.cpp.
#pragma once

#include <charconv>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tokload/detail/support/errors.hpp"

namespace tokload::cli {

using detail::concat;
using detail::fail;
using detail::in_file;
using detail::printable;
using detail::quote;
using detail::within;

/// The call is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Where a subcommand declares what it takes. A name that starts with "-" is an option, and any
/// other is positional. This keeps the parser's heavy header out of every file but main.cpp.
class Arguments {
 public:
  enum class Count { Optional, Required, Repeated };
  /// Is given each value in turn, and may throw UsageError.
  using Take = std::function<void(const std::string&)>;

  virtual void flag(const char* name, const char* help, bool& target) = 0;
  /// `name` may be followed by a space and what to call the value, as in "--file FILE".
  virtual void value(std::string_view name, const char* help, Count count, Take take) = 0;

 protected:
  ~Arguments() = default;
};

class Output;

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Arguments& arguments) = 0;
  /// Returns the exit status. A thrown Error makes it 1, and a UsageError 2.
  virtual int run(Output& out) = 0;
};

std::unique_ptr<Command> make_encode();
std::unique_ptr<Command> make_decode();
std::unique_ptr<Command> make_pack();
std::unique_ptr<Command> make_inspect();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_repair();
std::unique_ptr<Command> make_convert();
std::unique_ptr<Command> make_chat();
std::unique_ptr<Command> make_reply();

/// Nothing unless all of `text` is a decimal number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

/// Takes a value into `target`.
inline Arguments::Take into(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}

inline Arguments::Take into(std::size_t& target) {
  return [&target](const std::string& value) {
    const auto number = parse_integer<std::size_t>(value);
    if (!number) throw UsageError(concat({quote(value), " is not a count"}));
    target = *number;
  };
}

}  // namespace tokload::cli
