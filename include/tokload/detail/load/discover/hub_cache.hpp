// The folder in which huggingface_hub keeps what it has downloaded. A model's part of it holds:
//   refs/REVISION       the commit that a branch or a tag stood for
//   snapshots/COMMIT/   those of the model's files that were asked for
//   trees/COMMIT.json   a list of all that it has, from later releases of huggingface_hub
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tokload/detail/load/common/json_file.hpp"
#include "tokload/detail/load/discover/built_formats.hpp"
#include "tokload/detail/load/discover/model_names.hpp"
#include "tokload/detail/load/discover/sniff.hpp"
#include "tokload/detail/support/environment.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL::hub {

/// Patterns for all the files that a load may read, but for GGUFs, which hold the weights too. A *
/// stands only at either end.
inline constexpr std::string_view kPatterns[] = {
    "*.json",  "*.txt",      "*.jinja",   "*.model",     "*.model.v*",    "*.spm",
    "*.codes", "*.tiktoken", "*.tokload", "*.tokenizer", "*tokenizer.bin"};

inline bool fits_a_pattern(std::string_view file) {
  return std::any_of(std::begin(kPatterns), std::end(kPatterns), [file](std::string_view pattern) {
    return pattern.back() == '*' ? file.find(pattern.substr(1, pattern.size() - 2)) != file.npos
                                 : ends_with(file, pattern.substr(1));
  });
}

/// Whether a file that fits a pattern can make a tokenizer of a folder that has none. Nearly every
/// model has some JSON or text that cannot, such as the config.json beside GGUFs.
inline bool may_hold_tokenizer(std::string_view file) {
  return is_tokenizer(kind_by_name(file)) || ends_with(file, "tokenizer_config.json") ||
         !(ends_with(file, ".json") || ends_with(file, ".txt") || ends_with(file, ".jinja"));
}

/// Replaces a leading ~, and each $NAME or ${NAME} that is set, as Python does.
TOKLOAD_COLD inline std::string expand(std::string path) {
  if (path == "~" || starts_with(path, "~/")) path.replace(0, 1, home_folder());
  for (std::size_t at = 0; (at = path.find('$', at)) != path.npos;) {
    const bool is_braced = path[at + 1] == '{';
    const std::size_t start = at + (is_braced ? 2 : 1);
    std::size_t end = start;
    while (is_word_byte(path[end])) ++end;
    const std::string value = environment(path.substr(start, end - start));
    if (value.empty() || (is_braced && path[end] != '}')) {
      at = end;
    } else {
      path.replace(at, end - at + (is_braced ? 1 : 0), value);
      at += value.size();
    }
  }
  return path;
}

TOKLOAD_COLD inline std::string cache_folder() {
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"HF_HUB_CACHE", ""},
      {"HUGGINGFACE_HUB_CACHE", ""},
      {"HF_HOME", "/hub"},
      {"XDG_CACHE_HOME", "/huggingface/hub"}};
  for (const auto& [variable, below] : kPlaces) {
    const std::string folder = environment(variable);
    if (!folder.empty()) return expand(folder) + below;
  }
  return home_folder() + "/.cache/huggingface/hub";
}

/// A line for a shell, to end advice with. The patterns are given as file names, which every
/// release takes: 0.x keeps only the last --include, and 1.x only one pattern after each.
TOKLOAD_COLD inline std::string download_line(const HubName& name, std::string_view file = {}) {
  std::string line = concat({"\n  hf download ", name.id});
  if (file.empty()) {
    for (const std::string_view pattern : kPatterns) line += concat({" \"", pattern, "\""});
  } else {
    line += concat({" ", file});
  }
  return name.revision == "main" ? line : concat({line, " --revision ", name.revision});
}

/// One revision of a model, as far as it has been downloaded.
class Snapshot {
 public:
  /// Nothing if the cache lacks the model or the revision.
  TOKLOAD_COLD static std::optional<Snapshot> find(const HubName& name) {
    Snapshot snapshot;
    snapshot.name_ = name;
    snapshot.model_ =
        path_from_utf8(concat({cache_folder(), "/models--", replace_all(name.id, "/", "--")}));
    const Result<File> ref = Folder(snapshot.model_).open("refs/" + name.revision);
    snapshot.commit_ = ref ? trim_end(ref->bytes.substr(0, ref->bytes.find('\n'))) : name.revision;
    const std::string& commit = snapshot.commit_;
    if (commit.empty() || commit.find_first_not_of("0123456789abcdef") != commit.npos)
      return std::nullopt;
    if (!is_folder(snapshot.root())) return std::nullopt;
    return snapshot;
  }

  /// Of the file or folder that the name stands for.
  [[nodiscard]] std::filesystem::path path() const {
    return name_.path.empty() ? root() : root() / name_.path;
  }

  /// `error`, from a load of `path()`, with the download that would help if there is one.
  [[nodiscard]] TOKLOAD_COLD Error advise(const Error& error) const {
    const auto with = [&error](const std::string& words) {
      return advised(error, {Remedy::FetchAgain, words});
    };
    // A GGUF is fetched only by its own name.
    const bool is_gguf = ends_with(error.file(), ".gguf");
    if (error.remedy() == Remedy::FetchAgain && !is_gguf) {
      return with(concat({error.advice(), ". This replaces the cached files:", download_line(name_),
                          " --force-download"}));
    }
    const bool lacks_file = error.code() == ErrorCode::Io || error.code() == ErrorCode::MissingFact;
    if (!says_no_tokenizer(error) && (!lacks_file || error.remedy() != Remedy::None)) return error;

    const JsonDocument tree =
        kReadsJson ? read_object(Folder(model_), concat({"trees/", commit_, ".json"}))
                   : JsonDocument();
    if (!kReadsJson || !tree["files"]) {
      return with("if only part of the model was downloaded, this fetches its tokenizer:" +
                  download_line(name_, ends_with(name_.path, ".gguf") ? name_.path : ""));
    }
    std::string_view gguf;
    for (const Json& entry : tree["files"]) {
      const std::string_view file = entry.key();
      if (!is_wanted(file)) continue;
      if (fits_a_pattern(file) && (!says_no_tokenizer(error) || may_hold_tokenizer(file))) {
        return with("only part of the model was downloaded; this fetches its tokenizer:" +
                    download_line(name_));
      }
      if (gguf.empty() && ends_with(file, ".gguf") && file.find("mmproj") == file.npos) gguf = file;
    }
    // A GGUF would not supply what another format lacks, as that comes first in a folder.
    if (gguf.empty() || error.code() == ErrorCode::MissingFact) return error;
    return with("the tokenizer is in the model's GGUFs; this fetches one, weights and all:" +
                download_line(name_, gguf));
  }

 private:
  [[nodiscard]] std::filesystem::path root() const { return model_ / "snapshots" / commit_; }

  /// Whether a file of the model lies at or under `path()`, and has yet to be downloaded.
  [[nodiscard]] TOKLOAD_COLD bool is_wanted(std::string_view file) const {
    const std::string& path = name_.path;
    const bool is_within = path.empty() || file == path || starts_with(file, path + "/");
    std::error_code ignored;
    return is_within && !naming::parts_of(file, ".-").empty() && !exists(root() / file, ignored);
  }

  HubName name_;
  std::filesystem::path model_;
  std::string commit_;
};

}  // namespace tokload::TOKLOAD_DETAIL::hub
