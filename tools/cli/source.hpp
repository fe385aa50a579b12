// The SOURCE argument that every subcommand takes.
#pragma once

#include <filesystem>
#include <string>

#include "command.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::cli {

/// The SOURCE argument, and the options that supply what it leaves out. Failures throw Error.
class Source {
 public:
  void declare(Arguments& arguments);
  /// The flags that give `options`, quoted for a shell, each after a space.
  static std::string flags_for(const LoadOptions& options);

  [[nodiscard]] std::filesystem::path path() const { return name_; }
  [[nodiscard]] const LoadOptions& options() const { return options_; }
  [[nodiscard]] Tokenizer load() const { return Tokenizer::load(path(), options_); }

 private:
  std::string name_;
  LoadOptions options_;
};

}  // namespace tokload::cli
