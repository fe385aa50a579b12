// Nanoseconds for a text, in the main calls of the C++ API and through the shared C library.
//
//   calls SOURCE TEXT_FILE
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "measure.hpp"
#include "tokload/tokload.h"
#include "tokload/tokload.hpp"

namespace {

constexpr std::size_t kBatchSize = 32;

/// The other calls that give new arrays, as those of the bindings do.
void measure_results(const tokload::Tokenizer& tokenizer, std::string_view text, std::size_t size) {
  using Batch = std::vector<std::string_view>;
  const Batch parts = cut(text, size);
  std::vector<Batch> batches(parts.size() / kBatchSize);
  for (std::size_t at = 0; at < batches.size() * kBatchSize; ++at)
    batches[at / kBatchSize].push_back(parts[at]);
  tokload::TensorOptions padded;
  padded.pad_id = 0;

  measure("C++ encode_full", text, size,
          [&](std::string_view part) { return tokenizer.encode_full(part).value().ids.size(); });
  const auto encode_batch = [&](const Batch& batch) {
    return tokenizer.encode_batch(batch).value().back().size();
  };
  measure_inputs("C++ encode_batch", size, batches, encode_batch, kBatchSize);
  const auto encode_tensors = [&](const Batch& batch) {
    std::vector<std::int32_t> ids, mask, types;
    return tokenizer.encode_tensors(batch, {ids, mask, types}, padded).value().size();
  };
  measure_inputs("C++ encode_tensors", size, batches, encode_tensors, kBatchSize);
  measure_inputs(
      "C++ decode", size, tokenizer.encode_batch(parts).value(),
      [&](const std::vector<tokload::TokenId>& ids) { return tokenizer.decode(ids).size(); });
}

}  // namespace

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
    measure_results(tokenizer, text, size);
  }
  tokload_free(handle);
}
