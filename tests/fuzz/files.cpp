// Targets that read a file, and then use whatever loads.
#include <cstring>

#include "exercise.hpp"
#include "fuzz/targets.hpp"
#include "tokload/detail/load/compiled/layout.hpp"
#include "tokload/tokload.hpp"

namespace fuzz {
namespace {

using namespace tokload;

void use(const Result<Tokenizer>& loaded) {
  if (!loaded) return require(testing::is_presentable(loaded.error()), loaded.error().what());
  const std::string_view broken = testing::exercise(*loaded);
  require(broken.empty(), broken);
}

}  // namespace

/// The parts are the pattern option, and then a name and a content for each file.
void folder(std::string_view input) {
  LoadOptions options;
  std::tie(options.pattern, input) = first_part(input);
  std::vector<std::vector<char>> blocks;  // Of the exact size, so that any over-read is seen.
  std::vector<MemoryFile> files;
  while (!input.empty() && files.size() < 8) {
    std::string_view name, content;
    std::tie(name, input) = first_part(input);
    std::tie(content, input) = first_part(input);
    const std::vector<char>& block = blocks.emplace_back(content.begin(), content.end());
    files.push_back({name, {block.data(), block.size()}});
  }
  use(Tokenizer::try_load_memory(files, options));
}

void one_file(std::string_view input) { use(Tokenizer::try_load_memory(input)); }

/// Mends the size and the checksum, as a forger would, so that changes reach the later checks.
void compiled(std::string_view input) {
  namespace layout = detail::compiled;
  std::string file(input.substr(0, input.size() - input.size() % detail::kChecksumBlock));
  if (file.empty()) return one_file(input);
  const std::uint64_t size = file.size() + layout::kChecksumBytes;
  std::memcpy(&file[layout::kSizeAt], &size, sizeof size);
  const std::uint64_t sum = detail::checksum(file);
  one_file(file.append(reinterpret_cast<const char*>(&sum), sizeof sum));
}

}  // namespace fuzz
