// Where a source lies: at its path or, if nothing is there, in a cache of models under that name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/load/discover/hub_cache.hpp"
#include "tokload/detail/load/discover/ollama_store.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct Location {
  std::filesystem::path path;                  ///< A file or a folder, which may be absent.
  std::vector<Folder::Alias> aliases = {};     ///< If there are any, they are the folder's files.
  std::optional<hub::Snapshot> snapshot = {};  ///< What `path` lies in, if the source is an id.
};

namespace locating {

/// A broken link, or a path that may not be looked at, counts: loading then reports the fault.
inline bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return symlink_status(path, ignored).type() != std::filesystem::file_type::not_found;
}

TOKLOAD_COLD inline Result<Location> in_ollama_store(const std::filesystem::path& path,
                                                     std::string_view manifest) {
  if (!kReadsJson)
    return in_file(manifest,
                   is_left_out(FileKind::TokenizerJson, {"is Ollama's list of a model's files"}));
  const Folder store(path);
  TOKLOAD_ASSIGN(const File file, store.open(manifest));
  Result<ollama::Blobs> blobs = ollama::read_manifest(store, file);
  if (!blobs) return file.blame(blobs.error());
  if (!blobs->gguf.empty()) return Location{path / "blobs" / blobs->gguf};
  return Location{path / "blobs", std::move(blobs->files)};
}

/// Whether a name that no cache knows was more likely meant as a path.
TOKLOAD_COLD inline bool looks_like_path(const std::filesystem::path& source) {
  return is_listed({".gguf", ".json", ".model", ".tiktoken", ".tokload", ".txt", ".spm", ".bin"},
                   path_to_utf8(source.extension())) ||
         is_present(*source.begin());
}

TOKLOAD_COLD inline Error no_such_model(std::string_view name, std::string_view place,
                                        const std::string& advice) {
  return in_file(
      name, fail(ErrorCode::Io, {"no such file or folder, and no such model in ", printable(place)},
                 {Remedy::FetchAgain, advice}));
}

}  // namespace locating

/// Looks only at the disk. A name that fits both caches is first taken as the Hub's.
TOKLOAD_COLD inline Result<Location> locate_source(const std::filesystem::path& source) {
  using namespace locating;
  if (source.empty()) return fail(ErrorCode::InvalidArgument, {"the path is empty"});
  if (is_present(source)) return Location{source};

  const std::string text = path_to_utf8(source);
  const std::optional<HubName> id = parse_hub_name(text);
  // A file that a folder lacks is not made up for by a cached model of that folder's name.
  if (id && (id->path.empty() || !is_present(id->id))) {
    if (auto snapshot = hub::Snapshot::find(*id)) return Location{snapshot->path(), {}, snapshot};
  }
  const std::optional<OllamaName> name = parse_ollama_name(text);
  const std::vector<std::string> stores = ollama::stores();
  for (std::size_t at = 0; name && at < stores.size(); ++at) {
    const std::filesystem::path store = path_from_utf8(stores[at]);
    const std::string manifest = ollama::find_manifest(Folder(store), *name);
    if (!manifest.empty()) return in_ollama_store(store, manifest);
  }

  if (looks_like_path(source)) return Location{source};
  if (id && id->path.empty()) {
    return no_such_model(
        text, concat({hub::cache_folder(), " at the revision ", id->revision}),
        "if it is on the Hugging Face Hub, this fetches its tokenizer:" + hub::download_line(*id));
  }
  if (name && text.find(':') != text.npos) {
    return no_such_model(text, stores[0],
                         "if it is a model for Ollama, this fetches it:\n  ollama pull " + text);
  }
  return Location{source};
}

}  // namespace tokload::TOKLOAD_DETAIL
