// A review loads several files with one set of options, which may not all apply to each.
#pragma once

#include <filesystem>

#include "tokload/detail/load/check_options.hpp"
#include "tokload/detail/mend/loaded_files.hpp"
#include "tokload/detail/mend/review_path.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Those of `options` that apply to `file`.
inline LoadOptions options_for(const File& file, LoadOptions options) {
  const FileKind kind = classify(file);
  if (kind == FileKind::Compiled) return {};
  if (!takes_pattern({file, kind})) options.pattern.clear();
  if (!takes_normalizer(kind)) options.normalizer.clear();
  return options;
}

/// The same, for the file that a source loads from.
inline LoadOptions options_for(const std::filesystem::path& source, const LoadOptions& options) {
  const Result<std::filesystem::path> path = path_to_review(source);
  if (!path) return options;
  if (is_folder(*path)) {
    const Result<Choice> choice = choose_file(Folder(*path));
    return choice ? options_for(choice->candidates[0].file, options) : options;
  }
  const Result<File> file = open_file(*path);
  return file ? options_for(*file, options) : options;
}

/// Loads a source that the options were not given for in the first place.
inline Result<Tokenizer> load_other(const std::filesystem::path& source,
                                    const LoadOptions& options) {
  if (std::error_code ignored; std::filesystem::is_fifo(source, ignored)) {
    return in_file(path_to_utf8(source), no_regular_file());  // Loading would wait for a writer.
  }
  return load_whole(source, options_for(source, options));
}

}  // namespace tokload::TOKLOAD_DETAIL
