// The formats that this build reads. TOKLOAD_FORMATS names them, as in "gguf" or "json_compiled",
// and no code refers to the readers of the others. A build that reads a file gives the same ids for
// it as any other; where those would need a reader that is left out, it refuses the file.
#pragma once

#include <string_view>

#include "tokload/detail/load/discover/folder.hpp"
#include "tokload/detail/load/discover/sniff.hpp"

#define TOKLOAD_AS_TEXT(name) TOKLOAD_AS_TEXT_EXPANDED(name)
#define TOKLOAD_AS_TEXT_EXPANDED(name) #name

namespace tokload::TOKLOAD_DETAIL {
namespace built {

/// By FileKind.
inline constexpr std::string_view kNames[] = {"json",      "tekken",   "sentencepiece", "tiktoken",
                                              "vocabjson", "vocabtxt", "rwkv",          "gguf",
                                              "llama2c",   "compiled"};

/// A bit for each FileKind in `list`, or 0 if it has a name that is none of those.
constexpr unsigned kinds_in(std::string_view list) {
  if (list == "all") return (1U << std::size(kNames)) - 1;
  const std::string_view name = list.substr(0, list.find('_'));
  const unsigned others = name == list ? 0 : kinds_in(list.substr(name.size() + 1));
  for (unsigned kind = 0; kind < std::size(kNames); ++kind) {
    if (name == kNames[kind] && (name == list || others != 0)) return others | 1U << kind;
  }
  return 0;
}

inline constexpr unsigned kKinds = kinds_in(TOKLOAD_AS_TEXT(TOKLOAD_FORMATS));
static_assert(kKinds != 0,
              "TOKLOAD_FORMATS is all, or some of these joined by _: json tekken sentencepiece "
              "tiktoken vocabjson vocabtxt rwkv gguf llama2c compiled");

}  // namespace built

constexpr bool is_built(FileKind kind) {
  return (built::kKinds >> static_cast<unsigned>(kind) & 1) != 0;
}

inline constexpr bool kBuildsAll = built::kKinds == built::kinds_in("all");

/// Whether any format that has sidecars is built. If not, nothing parses JSON.
inline constexpr bool kReadsJson =
    built::kKinds % (1U << static_cast<unsigned>(FileKind::Gguf)) != 0;

/// A file that may name the model's family, and so decide ids. Null if the folder has none.
TOKLOAD_COLD inline const char* config_in(const Folder& folder) {
  for (const char* name : {"config.json", "tokenizer_config.json"}) {
    if (folder.has(name)) return name;
  }
  return nullptr;
}

/// `need` says why the source needs the reader of `kind`.
TOKLOAD_COLD inline Error is_left_out(FileKind kind, std::initializer_list<MessagePart> need) {
  return fail(ErrorCode::Unsupported,
              {concat(need), ", but this build's TOKLOAD_FORMATS leaves out ",
               built::kNames[static_cast<std::size_t>(kind)]});
}

}  // namespace tokload::TOKLOAD_DETAIL

#undef TOKLOAD_AS_TEXT
#undef TOKLOAD_AS_TEXT_EXPANDED
