// Nanoseconds a call to encode, through the C++ API and through the shared C library.
//
//   calls SOURCE TEXT_FILE
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "measure.hpp"
#include "tokload/tokload.h"
#include "tokload/tokload.hpp"

int main(int argc, char** argv) {
  std::string text(kTextBytes, '\0');
  tokload_tokenizer* handle = nullptr;
  if (argc != 3 || !std::ifstream(argv[2], std::ios::binary).read(text.data(), kTextBytes) ||
      tokload_load(argv[1], nullptr, &handle) != TOKLOAD_OK) {
    std::fprintf(stderr, "Give a tokenizer, and a text of 1 MiB. %s\n", tokload_last_error());
    return 2;
  }
  const auto tokenizer = tokload::Tokenizer::load(argv[1]);
  std::vector<tokload::TokenId> ids(1 << 16);
  for (const std::size_t size : kPartSizes) {
    measure("C++ encode_into", text, size,
            [&](std::string_view part) { return tokenizer.encode_into(part, ids).value(); });
    measure("C tokload_encode", text, size, [&](std::string_view part) {
      std::size_t count = 0;
      tokload_encode(handle, part.data(), part.size(), nullptr, ids.data(), ids.size(), &count);
      return count;
    });
    measure("C++ encode", text, size,
            [&](std::string_view part) { return tokenizer.encode(part).size(); });
  }
  tokload_free(handle);
}
