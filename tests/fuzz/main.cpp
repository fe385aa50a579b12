// One libFuzzer program for all targets, so that the library is instrumented once.
// TOKLOAD_FUZZ_TARGET picks the target; run.py sets it, and supplies the seeds.
#include <cstddef>
#include <cstdint>

#include "fuzz/targets.hpp"

namespace {

using Target = void (*)(std::string_view);

/// Those that share a function differ in their seeds, which lead to different readers.
constexpr std::pair<std::string_view, Target> kTargets[] = {
    {"json", fuzz::folder},           {"text", fuzz::folder},
    {"protobuf", fuzz::one_file},     {"gguf", fuzz::one_file},
    {"compiled", fuzz::compiled},     {"charsmap", fuzz::charsmap},
    {"regex", fuzz::regex},           {"template", fuzz::chat_template},
    {"fast-paths", fuzz::fast_paths}, {"reply", fuzz::reply}};

Target chosen_target() {
  const char* chosen = std::getenv("TOKLOAD_FUZZ_TARGET");
  for (const auto& [name, target] : kTargets) {
    if (chosen != nullptr && name == chosen) return target;
  }
  fuzz::require(false, "TOKLOAD_FUZZ_TARGET names no target");
  return nullptr;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Target target = chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
