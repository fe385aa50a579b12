// Times chunking beside plain encoding, through C++ and C.
//
// Usage: bench_chunks MODEL TEXT... Prints a row of a Markdown table for each text: the MB/s of
// plain encoding, and then chunking's speed over that for each budget and overlap. The text is cut
// into documents of 64 KiB, and every pass loads the tokenizer anew, to empty its word cache.

#include <tokload/tokload.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <tokload/tokload.hpp>
#include <vector>

namespace {

using Documents = std::vector<std::string_view>;

constexpr std::size_t kDocumentBytes = 65536, kMostBytes = 2'000'000;
constexpr int kPasses = 3;

struct Setting {
  std::size_t max_tokens, overlap;
};
constexpr Setting kSettings[] = {{128, 0}, {256, 32}, {512, 0}, {512, 64}, {2048, 256}};

Documents documents_of(std::string_view text) {
  Documents documents;
  for (std::size_t at = 0, end = 0; at < std::min(text.size(), kMostBytes); at = end) {
    end = std::min(at + kDocumentBytes, text.size());
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    documents.push_back(text.substr(at, end - at));
  }
  return documents;
}

using Handle = std::unique_ptr<tokload_tokenizer, decltype(&tokload_free)>;

Handle load_in_c(const char* model) {
  tokload_tokenizer* handle = nullptr;
  if (tokload_load(model, nullptr, &handle) != TOKLOAD_OK)
    throw std::runtime_error(tokload_last_error());
  return {handle, tokload_free};
}

/// In MB/s.
template <class Load, class Call>
double speed_of(const Documents& documents, const Load& load, const Call& call) {
  const auto tokenizer = load();
  std::string other_text;
  while (other_text.size() < kDocumentBytes) other_text += "A first call may build tables. ";
  call(tokenizer, other_text);
  const auto start = std::chrono::steady_clock::now();
  std::size_t bytes = 0;
  for (const std::string_view document : documents) {
    if (!call(tokenizer, document)) throw std::runtime_error("a call failed");
    bytes += document.size();
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return static_cast<double>(bytes) / 1e6 / time.count();
}

/// The median of several, each from two passes in a row, as a machine's speed drifts.
template <class Load, class Chunk, class Encode>
double ratio_of(const Documents& documents, const Load& load, const Chunk& chunk,
                const Encode& encode) {
  double ratios[kPasses];
  for (double& ratio : ratios)
    ratio = speed_of(documents, load, chunk) / speed_of(documents, load, encode);
  std::sort(std::begin(ratios), std::end(ratios));
  return ratios[kPasses / 2];
}

void print_row(const char* model, const Documents& documents) {
  std::vector<tokload::TokenId> ids(4 * kDocumentBytes);
  std::vector<tokload_chunk> chunks(kDocumentBytes);
  std::size_t count = 0;
  tokload::ChunkOptions options;
  tokload_chunk_options c_options{};
  c_options.size = sizeof c_options;
  const auto load = [&] { return tokload::Tokenizer::load(model); };
  const auto load_handle = [&] { return load_in_c(model); };
  const auto encode = [&](const tokload::Tokenizer& tokenizer, std::string_view text) {
    return !!tokenizer.encode_into(text, ids);
  };
  const auto chunk = [&](const tokload::Tokenizer& tokenizer, std::string_view text) {
    return !!tokenizer.chunk(text, options);
  };
  const auto encode_in_c = [&](const Handle& handle, std::string_view text) {
    return tokload_encode(handle.get(), text.data(), text.size(), nullptr, ids.data(), ids.size(),
                          &count) == TOKLOAD_OK;
  };
  const auto chunk_in_c = [&](const Handle& handle, std::string_view text) {
    return tokload_chunk_text(handle.get(), text.data(), text.size(), &c_options, chunks.data(),
                              chunks.size(), &count) == TOKLOAD_OK;
  };
  std::printf(" %.0f |",
              std::max(speed_of(documents, load, encode), speed_of(documents, load, encode)));
  for (const Setting setting : kSettings) {
    options.max_tokens = c_options.max_tokens = setting.max_tokens;
    options.overlap = c_options.overlap = setting.overlap;
    std::printf(" %.2f / %.2f |", ratio_of(documents, load, chunk, encode),
                ratio_of(documents, load_handle, chunk_in_c, encode_in_c));
  }
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: bench_chunks MODEL TEXT...");
  for (int at = 2; at < argc; ++at) {
    std::ifstream file(argv[at], std::ios::binary);
    if (!file) throw std::invalid_argument(std::string("cannot read ") + argv[at]);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    std::printf("| %s | %s |", std::filesystem::path(argv[1]).filename().string().c_str(),
                std::filesystem::path(argv[at]).stem().string().c_str());
    print_row(argv[1], documents_of(text));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
