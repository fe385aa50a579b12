// The names of models, as the Hugging Face Hub and Ollama spell them. Every part of a name that
// parses is safe in a path and in a shell: none is empty, or starts with a dot or a hyphen.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// OWNER/NAME[/PATH][@REVISION], or NAME[@REVISION].
struct HubName {
  std::string id;
  std::string path;      ///< Of a file or a folder within the model. Empty for all of it.
  std::string revision;  ///< A branch, a tag or a commit.
};

/// [[HOST/]NAMESPACE/]MODEL[:TAG].
struct OllamaName {
  static constexpr std::string_view kUsualHost = "registry.ollama.ai";
  std::string host{kUsualHost}, space = "library", model, tag = "latest";
};

constexpr bool is_word_byte(char byte) {
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || (byte >= '0' && byte <= '9') ||
         byte == '_';
}

namespace naming {

/// Letters, digits and underscores and, after the first of them, `marks`.
TOKLOAD_COLD inline bool is_part(std::string_view part, std::string_view marks) {
  const auto is_allowed = [marks](char byte) {
    return is_word_byte(byte) || marks.find(byte) != marks.npos;
  };
  return !part.empty() && is_word_byte(part[0]) &&
         std::all_of(part.begin(), part.end(), is_allowed);
}

/// What stands between the slashes. Empty unless each is a part.
inline std::vector<std::string> parts_of(std::string_view text, std::string_view marks) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.emplace_back(text.substr(start, text.find('/', start) - start));
    if (!is_part(parts.back(), marks)) return {};
  }
  return parts;
}

}  // namespace naming

TOKLOAD_COLD inline std::optional<HubName> parse_hub_name(std::string_view text) {
  HubName name;
  const std::size_t at = text.find('@');
  name.revision = at == text.npos ? "main" : text.substr(at + 1);
  text = text.substr(0, at);
  const std::vector<std::string> parts = naming::parts_of(text, ".-");
  if (parts.empty() || naming::parts_of(name.revision, ".-+").empty()) return std::nullopt;
  name.id = parts.size() == 1 ? parts[0] : concat({parts[0], "/", parts[1]});
  if (parts.size() > 2) name.path = text.substr(name.id.size() + 1);
  // The cache spells the slash as two hyphens, so "a--b" would stand for another model.
  if (name.id.find("--") != text.npos || name.id.find("..") != text.npos) return std::nullopt;
  return name;
}

TOKLOAD_COLD inline std::optional<OllamaName> parse_ollama_name(std::string_view text) {
  std::vector<std::string> parts = naming::parts_of(text, ".-:");
  if (parts.empty() || parts.size() > 3) return std::nullopt;
  OllamaName name;
  const std::size_t colon = parts.back().find(':');
  name.model = parts.back().substr(0, colon);
  if (colon != text.npos) name.tag = parts.back().substr(colon + 1);
  if (parts.size() > 1) name.space = parts[parts.size() - 2];
  if (parts.size() > 2) name.host = parts[0];
  if (!naming::is_part(name.space, "-") || !naming::is_part(name.tag, ".-")) return std::nullopt;
  return name;
}

}  // namespace tokload::TOKLOAD_DETAIL
