// Folders made of the files in fixtures/families.
#pragma once

#include "load/loading.hpp"
#include "tokload/detail/support/json_builder.hpp"

namespace testing {

/// `files` gives for each name in the folder the fixture that it holds.
inline Files family_folder(const std::string& config, Files files) {
  for (auto& [name, content] : files) content = read_file(fixture("families") / content);
  files["tokenizer_config.json"] = config;
  return files;
}

/// For a row of answers.json.
inline Files family_folder(const tokload::detail::Json& row) {
  Files files;
  for (const auto& file : row["files"]) files[std::string(file.key())] = file.string();
  return family_folder(tokload::detail::JsonText::copy_of(row["config"]).text(), files);
}

/// A tokenizer_config.json. `settings` are further members, each after a comma.
inline std::string config_of(const std::string& name, const std::string& settings = "") {
  return R"({"tokenizer_class": ")" + name + "Tokenizer\"" + settings + "}";
}

inline std::string origin_of(const tokload::Tokenizer& tokenizer, std::string_view fact) {
  for (const tokload::Origin& origin : tokenizer.info().origins) {
    if (origin.fact == fact) return origin.source;
  }
  return "";
}

}  // namespace testing
