#include "source.hpp"

#include <algorithm>

#include "advice.hpp"
#include "platform.hpp"
#include "reader.hpp"
#include "shell.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::cli {
namespace {

namespace fs = std::filesystem;

/// Whether it is NAME or OWNER/NAME in the characters that the Hub allows.
bool is_model_id(std::string_view name) {
  const auto is_part = [](std::string_view part) {
    constexpr std::string_view kAllowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    return !part.empty() && part[0] != '.' && part[0] != '-' &&
           part.find_first_not_of(kAllowed) == part.npos;
  };
  const std::size_t slash = name.find('/');
  return is_part(name.substr(0, slash)) && (slash == name.npos || is_part(name.substr(slash + 1)));
}

bool has_tokenizer_extension(const fs::path& path) {
  constexpr std::string_view kExtensions[] = {".gguf",     ".json",    ".model",
                                              ".tiktoken", ".tokload", ".txt"};
  return std::count(std::begin(kExtensions), std::end(kExtensions), path.extension().string()) > 0;
}

/// Where huggingface_hub keeps models.
fs::path hub_cache() {
  std::string home = environment("HOME");
  if (home.empty()) home = environment("USERPROFILE");
  constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"HF_HUB_CACHE", ""},
      {"HUGGINGFACE_HUB_CACHE", ""},
      {"HF_HOME", "/hub"},
      {"XDG_CACHE_HOME", "/huggingface/hub"}};
  for (const auto& [variable, below] : kPlaces) {
    std::string folder = environment(variable);
    if (detail::starts_with(folder, "~/")) folder.replace(0, 1, home);
    if (!folder.empty()) return folder + below;
  }
  return home + "/.cache/huggingface/hub";
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() != fs::file_type::not_found;
}

/// The cached snapshot of the model's main branch, or an empty path.
fs::path find_snapshot(std::string_view id) {
  const fs::path model = hub_cache() / ("models--" + detail::replace_all(id, "/", "--"));
  if (!is_present(model / "refs" / "main")) return {};
  Reader reference((model / "refs" / "main").string());
  reference.read();
  const std::string_view line = reference.window();
  const std::string_view commit = line.substr(0, line.find_first_not_of("0123456789abcdef"));
  const fs::path snapshot = model / "snapshots" / commit;
  return !commit.empty() && is_present(snapshot) ? snapshot : fs::path();
}

std::string download_line(std::string_view id) {
  return concat({"  hf download ", id,
                 " --include '*.json' --include '*.txt' --include '*.model'"
                 " --include '*.tiktoken' --include '*.jinja'"});
}

/// TOKEN or TOKEN=ID.
LoadOptions::SpecialToken parse_special_token(const std::string& value) {
  const std::size_t equals = value.rfind('=');
  if (equals != value.npos && equals > 0) {
    const std::string_view digits = std::string_view(value).substr(equals + 1);
    if (!digits.empty() && digits.find_first_not_of("-0123456789") == digits.npos) {
      const auto id = parse_integer<TokenId>(digits);
      if (!id || *id < 0) throw UsageError(concat({quote(digits), " is not a token id"}));
      return {value.substr(0, equals), *id};
    }
  }
  return {value, kNoToken};
}

}  // namespace

fs::path locate(const std::string& name) {
  if (is_present(name) || !is_model_id(name)) return name;
  if (fs::path snapshot = find_snapshot(name); !snapshot.empty()) return snapshot;
  if (has_tokenizer_extension(name)) return name;
  throw fail(
      ErrorCode::Io,
      {name, ": no such file or folder, and no such model in ", printable(hub_cache().string()),
       "\nIf it is a model id, this brings its tokenizer:\n", download_line(name)});
}

void Source::declare(Arguments& arguments) {
  using Count = Arguments::Count;
  arguments.value("SOURCE",
                  "A tokenizer file or pipe, a model's folder, or the id of a downloaded model",
                  Count::Required, into(name_));
  arguments.value("--pattern NAME|REGEX", "The split pattern, such as gpt-2, if SOURCE lacks it",
                  Count::Optional, into(options_.pattern));
  arguments.value("--normalizer NAME", "none, nfc, nfd, nfkc or nfkd, if SOURCE lacks it",
                  Count::Optional, into(options_.normalizer));
  arguments.value("--special-token TOKEN[=ID]", "A special token that SOURCE lacks; repeatable",
                  Count::Repeated, [this](const std::string& value) {
                    options_.special_tokens.push_back(parse_special_token(value));
                  });
  arguments.value("--model-vocab-size ROWS", "The model's embedding rows", Count::Optional,
                  into(options_.model_vocab_size));
  arguments.flag("--map-files", "Map SOURCE into memory; nothing may overwrite it meanwhile",
                 options_.map_files);
}

std::string Source::flags_for(const LoadOptions& options) {
  std::string flags;
  const auto add = [&flags](const char* flag, const std::string& value) {
    if (!value.empty()) flags += concat({" ", flag, "=", shell_word(value)});
  };
  add("--pattern", options.pattern);
  add("--normalizer", options.normalizer);
  for (const auto& [content, id] : options.special_tokens) {
    add("--special-token", id == kNoToken ? content : concat({content, "=", id}));
  }
  if (options.model_vocab_size != 0)
    add("--model-vocab-size", std::to_string(options.model_vocab_size));
  if (options.map_files) flags += " --map-files";
  return flags;
}

Tokenizer Source::load() const {
  const fs::path found = path();
  Result<Tokenizer> tokenizer = Tokenizer::try_load(found, options_);
  if (tokenizer) return *std::move(tokenizer);
  const Error& error = tokenizer.error();
  const bool damaged = error.code() == ErrorCode::Io || error.code() == ErrorCode::Malformed;
  if (!damaged || found == name_) throw Error(error);
  throw fail(error.code(), {message_for(error), "\nIf only part of the model was downloaded, this",
                            " brings its tokenizer:\n", download_line(name_)});
}

}  // namespace tokload::cli
