// Nanoseconds a call to encode through the adapter for ExecuTorch, after the plain call that it
// wraps.
//
//   executorch SOURCE TEXT_FILE
#include <fstream>
#include <tokload_executorch.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
  std::string text(kTextBytes, '\0');
  const auto adapter = argc == 3 ? tokload::adapters::load_tokenizer(argv[1]) : nullptr;
  if (!adapter || !std::ifstream(argv[2], std::ios::binary).read(text.data(), kTextBytes)) {
    std::fprintf(stderr, "Give a tokenizer, and a text of 1 MiB. %s\n",
                 tokload::adapters::last_error().c_str());
    return 2;
  }
  const auto tokenizer = tokload::Tokenizer::load(argv[1]);
  for (const std::size_t size : kPartSizes) {
    measure("C++ encode", text, size,
            [&](const std::string& part) { return tokenizer.encode(part).size(); });
    measure("ExecuTorch adapter", text, size,
            [&](const std::string& part) { return adapter->encode(part, 1, 0)->size(); });
  }
}
