// tokload's side of tensors.py: times batches to int64 ids, mask and type ids.
//
//   tensors SOURCE c++|c BATCH_SIZE MAX_LENGTH WARMING_BATCHES < TEXTS
//
// Each text ends in a NUL. Prints the seconds that the batches after the warming ones took, and
// then the ids of those as they lie in memory. Given only a SOURCE, it prints the pad id, the ids
// before a text and the ids after it, each on a line.
#include <chrono>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "tokload/tokload.h"
#include "tokload/tokload.hpp"

namespace {

using Batch = tokload::Span<const std::string>;

struct Bench {
  std::size_t batch_size, max_length, warming_batches;
  std::vector<std::string> texts{};
  std::vector<std::int64_t> ids = std::vector<std::int64_t>(batch_size * max_length);
  std::vector<std::int64_t> mask = ids, types = ids;

  /// `encode` fills the buffers, and returns the size of a tensor.
  template <class Encode>
  void measure(const Encode& encode) const {
    std::chrono::duration<double> spent{};
    std::vector<std::int64_t> all_ids;
    all_ids.reserve(texts.size() * max_length);
    for (std::size_t at = 0; at < texts.size() / batch_size; ++at) {
      const auto start = std::chrono::steady_clock::now();
      const std::size_t size = encode(Batch(&texts[at * batch_size], batch_size));
      if (at < warming_batches) continue;
      spent += std::chrono::steady_clock::now() - start;
      all_ids.insert(all_ids.end(), ids.data(), ids.data() + size);
    }
    std::printf("%.9f\n", spent.count());
    std::fwrite(all_ids.data(), sizeof all_ids[0], all_ids.size(), stdout);
  }

  void measure_cpp(const char* source) {
    const auto tokenizer = tokload::Tokenizer::load(source);
    tokload::TensorOptions options;
    options.max_length = max_length;
    measure([&](Batch batch) {
      return tokenizer.encode_tensors(batch, {ids, mask, types}, options).value().size();
    });
  }

  void measure_c(const char* source) {
    const auto check = [](tokload_status status) {
      if (status != TOKLOAD_OK) throw std::runtime_error(tokload_last_error());
    };
    const auto tensor_of = [](std::vector<std::int64_t>& values) {
      return tokload_tensor{values.data(), values.size() * sizeof values[0], nullptr, nullptr};
    };
    tokload_tokenizer* tokenizer = nullptr;
    check(tokload_load(source, nullptr, &tokenizer));
    tokload_tensor_options options{};
    options.size = sizeof options;
    options.max_length = max_length;
    const tokload_tensors tensors{sizeof tensors,
                                  sizeof ids[0],
                                  tensor_of(ids),
                                  tensor_of(mask),
                                  tensor_of(types),
                                  {},
                                  {},
                                  {}};
    std::vector<tokload_input> inputs(batch_size);
    measure([&](Batch batch) {
      for (std::size_t at = 0; at < batch_size; ++at)
        inputs[at].first = {batch[at].data(), batch[at].size()};
      tokload_shape shape{};
      check(
          tokload_encode_tensors(tokenizer, inputs.data(), batch_size, &options, &tensors, &shape));
      return shape.rows * shape.columns;
    });
    tokload_free(tokenizer);
  }
};

void print_layout(const tokload::Info& info) {
  for (const auto& ids : {std::vector{info.roles.pad}, info.prefix_ids, info.suffix_ids}) {
    for (const tokload::TokenId id : ids) std::printf("%d ", id);
    std::printf("\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2) {
    print_layout(tokload::Tokenizer::load(argv[1]).info());
    return 0;
  }
  if (argc != 6) throw std::runtime_error("tensors.py runs this program");
  std::ios::sync_with_stdio(false);
  Bench bench{std::stoul(argv[3]), std::stoul(argv[4]), std::stoul(argv[5])};
  for (std::string text; std::getline(std::cin, text, '\0');) bench.texts.push_back(text);
  if (std::string_view(argv[2]) == "c")
    bench.measure_c(argv[1]);
  else
    bench.measure_cpp(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
