// Several files that appear together or not at all.
#pragma once

#include <deque>
#include <filesystem>
#include <string_view>
#include <vector>

#include "tokload/detail/support/output_file.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Unless `commit` succeeds, the disk is left as it was, down to the folders that were made.
class OutputFiles {
 public:
  explicit OutputFiles(bool replaces) : replaces_(replaces) {}
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles() {
    files_.clear();
    std::error_code ignored;  // A folder that holds anything stays.
    for (; !folders_.empty(); folders_.pop_back())
      std::filesystem::remove(folders_.back(), ignored);
  }

  Status add(const std::filesystem::path& path, std::string_view bytes) {
    TOKLOAD_ASSIGN(OutputFile* const file, open(path));
    return file->write(bytes);
  }

  /// Adds a file for the caller to write.
  Result<OutputFile*> open(const std::filesystem::path& path) {
    std::filesystem::path folder;
    for (const std::filesystem::path& part : path.parent_path()) {
      std::error_code ignored;  // Opening the file reports it.
      if (std::filesystem::create_directory(folder /= part, ignored)) folders_.push_back(folder);
    }
    TOKLOAD_TRY(files_.emplace_front(path, replaces_).open());
    return &files_.front();
  }

  /// The file that was added first takes its name last, so whoever finds it finds the others.
  Status commit() {
    for (std::size_t done = 0; done < files_.size(); ++done) {
      Status status = done + 1 < files_.size() ? files_[done].back_up() : Status();
      if (status) status = files_[done].commit();
      if (status) continue;
      while (done > 0) files_[--done].undo();
      return status;
    }
    folders_.clear();
    return {};
  }

 private:
  bool replaces_;
  std::deque<OutputFile> files_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace tokload::TOKLOAD_DETAIL
