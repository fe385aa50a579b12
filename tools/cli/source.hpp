// The SOURCE argument that every subcommand takes.
#pragma once

#include <filesystem>
#include <string>

#include "command.hpp"
#include "tokload/api/tokenizer.hpp"

namespace tokload::cli {

/// The file or folder itself or, for a model id, its snapshot in the Hugging Face cache.
std::filesystem::path locate(const std::string& name);

/// The SOURCE argument, and the options that supply what it leaves out. Failures throw Error.
class Source {
 public:
  void declare(Arguments& arguments);
  /// The flags that give `options`, quoted for a shell, each after a space.
  static std::string flags_for(const LoadOptions& options);

  [[nodiscard]] std::filesystem::path path() const { return locate(name_); }
  [[nodiscard]] const LoadOptions& options() const { return options_; }
  [[nodiscard]] Tokenizer load() const;

 private:
  std::string name_;
  LoadOptions options_;
};

}  // namespace tokload::cli
