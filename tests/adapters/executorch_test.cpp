#include <tokload_executorch.hpp>

#include "executorch_calls.hpp"
#include "recorded.hpp"

namespace executorch_test {

using testing::contains;
using testing::fixture;
using tokenizers::Error;
using tokload::adapters::ExecuTorchTokenizer;
using tokload::adapters::last_error;
using tokload::adapters::load_tokenizer;
using Ids = std::vector<std::uint64_t>;

TEST_CASE("the adapter answers as ExecuTorch's tokenizers do") {
  calls::check_recorded("executorch.json", [](std::string_view, const auto& paths) {
    auto tokenizer = load_tokenizer(paths[0]);
    if (!tokenizer) FAIL(last_error());
    return [loaded = std::move(tokenizer)](const auto& call) { return answer(*loaded, call); };
  });
}

TEST_CASE("nothing is answered before a load succeeds, and a failed load changes nothing") {
  ExecuTorchTokenizer tokenizer;
  CHECK(tokenizer.load("./absent.model") == Error::LoadFailure);
  CHECK(contains(last_error(), "absent.model"));
  CHECK(!tokenizer.is_loaded());
  CHECK(tokenizer.encode("a").error() == Error::Uninitialized);
  CHECK(tokenizer.decode(0, 0).error() == Error::Uninitialized);
  CHECK(tokenizer.decode(Ids{0}).error() == Error::Uninitialized);
  CHECK(tokenizer.id_to_piece(0).error() == Error::Uninitialized);
  CHECK(tokenizer.piece_to_id("a").error() == Error::Uninitialized);

  REQUIRE(tokenizer.load(fixture("families/llama.model").string()) == Error::Ok);
  CHECK(tokenizer.load("./absent.model") == Error::LoadFailure);
  CHECK(tokenizer.is_loaded());
  CHECK(*tokenizer.decode(*tokenizer.encode("high water", 1, 1), true) == "high water");
  CHECK(*tokenizer.encode("", -1, -1) == Ids{});
}

TEST_CASE("an id is not cut to 32 bits") {
  ExecuTorchTokenizer tokenizer;
  REQUIRE(tokenizer.load(fixture("families/llama.model").string()) == Error::Ok);
  const std::uint64_t wide = (std::uint64_t{1} << 32) + 5;
  CHECK(tokenizer.decode(0, wide).error() == Error::OutOfRange);
  CHECK(contains(last_error(), "4294967301"));
  CHECK(tokenizer.decode(Ids{wide}).error() == Error::DecodeFailure);
}

TEST_CASE("a SentencePiece model is read without its sidecars") {
  const testing::TemporaryFolder folder;
  const std::string model = fixture("families/t5.model").string();
  folder.write("tokenizer_config.json", R"({"tokenizer_class":"T5Tokenizer"})");
  const auto copy = folder.write("spiece.model", testing::read_file(model));
  const std::int32_t size = load_tokenizer(model)->vocab_size();
  CHECK(tokload::Tokenizer::load(copy).info().vocab_size > static_cast<std::size_t>(size));
  CHECK(load_tokenizer(copy.string())->vocab_size() == size);

  folder.write("tokenizer_config.json", "{ damaged");
  const auto beside_damage = load_tokenizer(copy.string());
  REQUIRE(beside_damage != nullptr);
  CHECK(beside_damage->vocab_size() == size);
}

TEST_CASE("a rank file takes the caller's pattern and special tokens") {
  const std::string path = fixture("cases/tiktoken-pattern-unknown/tokenizer.model").string();
  const std::string lines = testing::read_file(path);
  const auto ranks = static_cast<std::uint64_t>(std::count(lines.begin(), lines.end(), '\n'));
  const auto special = [] {
    return std::make_unique<std::vector<std::string>>(
        std::vector<std::string>{"<a>", "<b>", "<c>"});
  };
  const auto tokenizer = load_tokenizer(path, special(), "[a-z]", 2, 0);
  REQUIRE(tokenizer != nullptr);
  CHECK(*tokenizer->encode("the<b>", 1, 1) == Ids{ranks + 2, 't', 'h', 'e', ranks + 1, ranks});

  CHECK(load_tokenizer(path, special(), "[a-z]", 3, 0) == nullptr);
  CHECK(contains(last_error(), "beyond the 3 special tokens"));
  CHECK(load_tokenizer(path, special(), "(") == nullptr);
  CHECK(contains(last_error(), "pattern"));
  CHECK(load_tokenizer(fixture("families/llama.model").string(), special(), ".")->bos_tok() == 1);
}

}  // namespace executorch_test
