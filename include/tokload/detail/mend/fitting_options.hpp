// A review loads several files with one set of options, which may not all apply to each.
#pragma once

#include <filesystem>

#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/mend/loaded_files.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether the file is a GGUF whose words are cut by the pattern that it names.
inline bool is_split_by_name(const File& file) {
  const Result<gguf::Metadata> metadata = gguf::parse_metadata(file);
  if (!metadata) return false;
  gguf::Keys keys(*metadata);
  return keys.text("model") == "gpt2" && keys.text("json", "tokenizer.huggingface.").empty();
}

/// Those of `options` that apply to `file`.
inline LoadOptions options_for(const File& file, LoadOptions options) {
  const FileKind kind = classify(file);
  if (kind == FileKind::Compiled) return {};
  if (kind == FileKind::Gguf) {
    if (!is_split_by_name(file)) options.pattern.clear();
  } else if (kind == FileKind::TokenizerJson || kind == FileKind::SentencePiece ||
             kind == FileKind::VocabTxt) {
    options.pattern.clear();
    options.normalizer.clear();
  }
  return options;
}

/// The same, for the file that a path names or that its folder loads from.
inline LoadOptions options_for(const std::filesystem::path& source, const LoadOptions& options) {
  if (std::error_code ignored; std::filesystem::is_directory(source, ignored)) {
    const Result<Choice> choice = choose_file(Folder(source));
    return choice ? options_for(choice->candidates[0].file, options) : options;
  }
  const Result<File> file = open_file(source);
  return file ? options_for(*file, options) : options;
}

/// Loads a source that the options were not given for in the first place.
inline Result<Tokenizer> load_other(const std::filesystem::path& source,
                                    const LoadOptions& options) {
  return load_whole(source, options_for(source, options));
}

}  // namespace tokload::TOKLOAD_DETAIL
