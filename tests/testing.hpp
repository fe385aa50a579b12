// What every test file includes: Catch2, in version 2 or 3, and helpers for files.
#pragma once

#define CATCH_CONFIG_FAST_COMPILE
// A packaged Catch2 3 may be built as C++14, with no code to print a string_view of its own.
#define CATCH_CONFIG_NO_CPP17_STRING_VIEW
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/support/json_value.hpp"

namespace testing {

namespace fs = std::filesystem;

/// A path under tests/fixtures.
inline fs::path fixture(const fs::path& name) { return fs::path(TOKLOAD_FIXTURES) / name; }

/// The folder of published tokenizers and texts that TOKLOAD_TEST_DATA names. For tests tagged
/// [real], which ctest skips without it.
inline fs::path real_data() {
  const char* folder = std::getenv("TOKLOAD_TEST_DATA");
  if (folder == nullptr) FAIL("this test needs TOKLOAD_TEST_DATA");
  return folder;
}

inline std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) FAIL("cannot read " << path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

/// What `folder` holds, in order of name.
inline std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths(fs::directory_iterator(folder), fs::directory_iterator{});
  std::sort(paths.begin(), paths.end());
  return paths;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Every source under tests/fixtures that loads with no options, for tests of what holds for all.
std::vector<fs::path> loadable_fixtures();

tokload::detail::JsonDocument read_json(const fs::path& path);

/// The numbers in a JSON array.
std::vector<std::int32_t> ids_in(const tokload::detail::Json& array);

/// A new, empty folder, which is removed with its content when this goes out of scope.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::random_device random;
    do {
      path_ = fs::temp_directory_path() / ("tokload-test-" + std::to_string(random()));
    } while (!fs::create_directory(path_));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

  /// Writes a file, and the folders that lead to it, and returns its path.
  fs::path write(const fs::path& name, std::string_view bytes) const {
    fs::path path = path_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!(file << bytes << std::flush)) FAIL("cannot write " << path);
    return path;
  }

 private:
  fs::path path_;
};

}  // namespace testing
