// The folder in which Ollama keeps its models:
//   manifests-v2/HOST/NAMESPACE/MODEL/TAG   a model's layers, or a manifest for each runner
//   manifests/HOST/NAMESPACE/MODEL/TAG      the same, from earlier releases
//   blobs/sha256-DIGEST                     each layer: a GGUF, or one file of a model's folder
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/json_file.hpp"
#include "tokload/detail/load/discover/model_names.hpp"
#include "tokload/detail/support/environment.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL::ollama {

/// The user's store and then that of the Linux service, unless OLLAMA_MODELS names another.
TOKLOAD_COLD inline std::vector<std::string> stores() {
  constexpr const char* kWrapping = " \t\r\n\"'";
  std::string named = environment("OLLAMA_MODELS");
  named.erase(named.find_last_not_of(kWrapping) + 1).erase(0, named.find_first_not_of(kWrapping));
  if (!named.empty()) return {named};
  return {home_folder() + "/.ollama/models", "/usr/share/ollama/.ollama/models"};
}

/// Ollama's names are the same in either case.
inline bool is_same_name(std::string_view one, std::string_view other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](char a, char b) { return (a | 0x20) == (b | 0x20); });
}

/// The name of the file that `parts` lead to from `folder`; empty if there is none.
TOKLOAD_COLD inline std::string follow(const Folder& folder, const std::string& from,
                                       Span<const std::string> parts) {
  const bool is_last = parts.size() == 1;
  for (const std::string& name : is_last ? folder.list(from) : folder.subfolders(from)) {
    if (!is_same_name(name, concat({from, parts[0], is_last ? "" : "/"}))) continue;
    std::string found = is_last ? name : follow(folder, name, parts.from(1));
    if (!found.empty()) return found;
  }
  return {};
}

/// The name within `store` of a model's manifest; empty if it has none.
TOKLOAD_COLD inline std::string find_manifest(const Folder& store, const OllamaName& name) {
  std::vector<std::string> hosts = {"ollama.com", std::string(OllamaName::kUsualHost)};
  if (!is_same_name(name.host, hosts[0]) && !is_same_name(name.host, hosts[1]))
    hosts = {replace_all(name.host, ":", "%3A"), name.host};
  for (const char* layout : {"manifests-v2/", "manifests/"}) {
    for (const std::string& host : hosts) {
      const std::string parts[] = {host, name.space, name.model, name.tag};
      std::string found = follow(store, layout, parts);
      if (!found.empty()) return found;
    }
  }
  return {};
}

/// The name within blobs/ of what a layer or a manifest refers to.
TOKLOAD_COLD inline Result<std::string> blob_of(const Json& reference) {
  std::string name = replace_all(reference["digest"].string(), ":", "-");
  constexpr std::string_view kStart = "sha256-";
  if (starts_with(name, kStart) && name.size() == kStart.size() + 64 &&
      name.find_first_not_of("0123456789abcdefABCDEF", kStart.size()) == name.npos) {
    return name;
  }
  return fail(ErrorCode::Malformed, {quote(reference["digest"].string()), " is not a digest"});
}

/// The blobs that hold a model's tokenizer.
struct Blobs {
  std::string gguf;
  std::vector<Folder::Alias> files;  ///< Of a model that is kept as safetensors.
};

TOKLOAD_COLD inline Status add_layers(const Json& manifest, Blobs& blobs) {
  const bool has_files = !blobs.files.empty();
  for (const Json& layer : manifest["layers"]) {
    const std::string_view type = layer["mediaType"].string(), name = layer["name"].string();
    if (type == "application/vnd.ollama.image.model" && blobs.gguf.empty()) {
      TOKLOAD_ASSIGN(blobs.gguf, blob_of(layer));
    } else if (type == "application/vnd.ollama.image.json" && !name.empty() && !has_files) {
      TOKLOAD_ASSIGN(std::string blob, blob_of(layer));
      blobs.files.push_back({std::string(name), std::move(blob)});
    }
  }
  return {};
}

TOKLOAD_COLD inline Result<Blobs> read_manifest(const Folder& store, const File& file) {
  TOKLOAD_ASSIGN(const JsonDocument manifest, parse_object(file));
  Blobs blobs;
  TOKLOAD_TRY(add_layers(manifest.root(), blobs));
  for (const Json& variant : manifest["manifests"]) {
    if (variant["layers"]) {
      TOKLOAD_TRY(add_layers(variant, blobs));
    } else {  // Only the variants that the machine can run have been pulled.
      TOKLOAD_ASSIGN(const std::string blob, blob_of(variant));
      TOKLOAD_TRY(add_layers(read_object(store, "blobs/" + blob).root(), blobs));
    }
  }
  if (!blobs.gguf.empty() || !blobs.files.empty()) return blobs;
  return fail(ErrorCode::Unsupported,
              {"lists no tokenizer on this machine, as for a model that runs in the cloud"});
}

}  // namespace tokload::TOKLOAD_DETAIL::ollama
