// Files on disk.
#include <atomic>
#include <thread>

#include "load/loading.hpp"
#include "tokload/detail/load/discover/folder.hpp"
#include "tokload/mend.hpp"

namespace folder_test {

using namespace testing;
using namespace tokload;

TEST_CASE("on disk, sidecars are those beside the path that is given") {
  const TemporaryFolder root;
  const Files files = files_of("added-only-in-config");
  const fs::path folder =
      root.write("a b/tokenizer_config.json", files.at("tokenizer_config.json")).parent_path();
  std::error_code no_links;
  fs::create_symlink(root.write("blobs/0a", files.at("tokenizer.json")), folder / "tokenizer.json",
                     no_links);
  if (no_links) return;
  check_ids(Tokenizer::try_load(folder), "added-only-in-config");
  check_ids(Tokenizer::try_load(folder / "tokenizer.json"), "added-only-in-config");
  check_refusal(Tokenizer::try_load(folder / "tokenizer_config.json"), {"give its folder"});
  check_refusal(Tokenizer::try_load(folder / "absent"), {"absent", "cannot be read"});
  fs::remove(root.path() / "blobs/0a");
  check_refusal(Tokenizer::try_load(folder), {"tokenizer.json", "cannot be read"});
  check_refusal(Tokenizer::try_load(root.path() / "blobs"), {"no tokenizer"});
}

TEST_CASE("a mapped file may end anywhere in its last page") {
  const TemporaryFolder folder;
  for (const std::size_t spare : {0U, 1U, 127U, 128U, 4095U}) {
    std::string padded = files_of("untyped-wordpiece").at("tokenizer.json");
    padded.insert(1, 8192 - spare - padded.size() % 4096, ' ');
    LoadOptions options;
    options.map_files = true;
    check_ids(Tokenizer::try_load(folder.write("tokenizer.json", padded), options),
              "untyped-wordpiece");
  }
}

TEST_CASE("of weights, only the header or the first bytes are read") {
  using namespace std::string_literals;
  const TemporaryFolder root;
  const std::string long_gguf =
      Gguf::of_case("gguf-wordpiece").set("general.about", std::string(300000, 'a')).bytes();
  const std::string safetensors = Gguf::raw<std::uint64_t>(30000) + "{" + std::string(29999, ' ');
  const std::string damaged = "GGUF" + Gguf::raw(3) + Gguf::raw<std::uint64_t>(0) +
                              Gguf::raw<std::uint64_t>(1) + Gguf::raw(UINT64_MAX);
  for (const std::string& header : {long_gguf, safetensors, damaged, "PK\3\4"s, "\10\7onnx"s}) {
    fs::resize_file(root.write("model", header), 20 << 20);
    const detail::File file = detail::Folder(root.path()).open("model").value();
    CHECK(detail::starts_with(file.bytes, header));
    CHECK(file.bytes.size() < header.size() + 200000);
    CHECK(file.file_size == 20 << 20);
  }
}

TEST_CASE("a tokenizer outlives the content of its compiled file") {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "a.tokload";
  REQUIRE(convert(fixture("cases") / "untyped-bpe", Format::Compiled, path));
  const Result<Tokenizer> tokenizer = Tokenizer::try_load(path);
  for (const std::string& next : {std::string(fs::file_size(path), '\xFF'), std::string()}) {
    folder.write("a.tokload", next);
    check_ids(tokenizer, "untyped-bpe");
  }
}

TEST_CASE("a load that races with a writer gives the old tokenizer, the new one or an error") {
  // The two differ at both ends, so that a mix of them would be a third tokenizer.
  const auto version = [](const std::string& first, const std::string& last) {
    return R"({"model": {"merges": [], "vocab": {")" + first + "\": 0," + std::string(200000, ' ') +
           "\"" + last + "\": 1}}}";
  };
  const std::string versions[] = {version("a", "b"), version("c", "d")};
  const TemporaryFolder folder;
  const fs::path path = folder.write("tokenizer.json", versions[0]);
  std::atomic<bool> is_done{false};
  std::thread writer([&] {
    for (std::size_t round = 0; !is_done; ++round) {
      std::ofstream(path, std::ios::binary) << versions[round % 2];
      std::this_thread::sleep_for(std::chrono::microseconds(round % 300));
    }
  });
  for (int round = 0; round < 100; ++round) {
    const Result<Tokenizer> loaded = Tokenizer::try_load(path);
    CHECK((loaded ? (loaded->find("a") == 0) == (loaded->find("b") == 1)
                  : contains(loaded.error().what(), "tokenizer.json")));
  }
  is_done = true;
  writer.join();
}

#if !defined(_WIN32)
TEST_CASE("a pipe is a source if it is asked for, and is never waited for in a folder") {
  const TemporaryFolder folder;
  const fs::path pipe = folder.path() / "generation_config.json";
  REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
  for (const char* name : {"untyped-wordpiece", "gguf-wordpiece", "spm-unigram-own-normalizer"}) {
    const Files files = files_of(name);
    std::thread writer([&] { std::ofstream(pipe, std::ios::binary) << files.begin()->second; });
    const Result<Tokenizer> loaded = Tokenizer::try_load(pipe);
    writer.join();
    check_ids(loaded, name);
  }
  folder.write("model.gguf", files_of("gguf-wordpiece").at("model.gguf"));
  check_ids(Tokenizer::try_load(folder.path()), "gguf-wordpiece");
  fs::rename(pipe, folder.path() / "tokenizer.json");
  check_refusal(Tokenizer::try_load(folder.path()), {"tokenizer.json", "not a regular file"});
  check_refusal(Tokenizer::try_load("/dev/zero"), {"not a regular file"});
}
#endif

}  // namespace folder_test
