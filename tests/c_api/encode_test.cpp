// Encoding in C, and decoding what that gives.
#include "c_api/calling.hpp"

namespace c_encode_test {

using namespace calling;
using namespace tokload;

TEST_CASE("each option of the C calls has the effect of its C++ twin") {
  for (const auto& source : testing::list_folder(testing::fixture("pipelines"))) {
    const Tokenizer tokenizer = Tokenizer::load(source);
    const Handle handle = load(source);
    for (unsigned bits = 0; bits < 16; ++bits) {
      INFO(source << " with options " << bits);
      const bool a = bits & 1, b = bits & 2, c = bits & 4, d = bits & 8;
      EncodeOptions options;
      auto given = zeroed<tokload_encode_options>();
      given.no_add_special = a;
      given.no_parse_special = b;
      given.continues = c;
      options.add_special = !a;
      options.parse_special = !b;
      options.continues = c;
      if (d) options.max_tokens = given.max_tokens = 5;
      TokenId ids[256];
      std::size_t count = 0, size = 0;
      REQUIRE(tokload_encode(handle.get(), kText.data(), kText.size(), &given, ids, 256, &count) ==
              TOKLOAD_OK);
      CHECK(vector_of(ids, count) == tokenizer.encode(kText, options));

      const tokload_decode_options decoding{sizeof decoding, a, b, c, d, false};
      char text[512];
      REQUIRE(tokload_decode(handle.get(), ids, count, &decoding, text, 512, &size) == TOKLOAD_OK);
      CHECK(std::string(text, size) == tokenizer.decode({ids, count}, {a, b, c, d}));
    }
  }
}

TEST_CASE("a C batch is laid end to end, in a buffer of any size", "[threads]") {
  const auto source = testing::fixture("pipelines/llama3");
  const Tokenizer tokenizer = Tokenizer::load(source);
  const Handle handle = load(source);
  std::vector<tokload_text> texts;
  std::vector<TokenId> expected;
  std::vector<std::size_t> expected_ends;
  for (std::size_t at = 0; at < 2000; ++at) {
    texts.push_back(text_of(kText.substr(0, at % kText.size())));
    for (const TokenId id : tokenizer.encode(string_of(texts.back()))) expected.push_back(id);
    expected_ends.push_back(expected.size());
  }

  auto options = zeroed<tokload_encode_options>();
  options.threads = GENERATE(std::size_t{0}, std::size_t{2}, std::size_t{TOKLOAD_ALL_CORES});
  tokload_pool* pool = nullptr;
  if (options.threads == 2) REQUIRE(tokload_pool_new(3, &pool) == TOKLOAD_OK);
  options.pool = pool;
  std::size_t tasks = 0;
  if (GENERATE(false, true)) {
    options.executor_context = &tasks;
    options.executor = [](void* total, size_t count, void (*task)(void*, size_t), void* work) {
      *static_cast<std::size_t*>(total) += count;
      while (count != 0) task(work, --count);
    };
  }
  for (const std::size_t capacity : {std::size_t{0}, expected.size() - 1, expected.size()}) {
    std::vector<TokenId> ids(capacity);
    std::vector<std::size_t> ends(texts.size());
    CHECK(tokload_encode_batch(handle.get(), texts.data(), texts.size(), &options, ids.data(),
                               capacity, ends.data()) ==
          (capacity < expected.size() ? TOKLOAD_SHORT_BUFFER : TOKLOAD_OK));
    CHECK(ends == expected_ends);
    CHECK(ids == vector_of(expected.data(), capacity));
  }
  CHECK((tasks != 0) == (options.executor != nullptr));
  tokload_pool_free(pool);
}

TEST_CASE("an incremental text in C is read as a text, and not as a trusted segment") {
  const Handle handle = load(testing::fixture("cases/config-split-special"));
  tokload_incremental* encoder = nullptr;
  REQUIRE(tokload_incremental_new(handle.get(), nullptr, &encoder) == TOKLOAD_OK);
  const std::string_view text = "the keeper<|end|>reads";
  tokload_ids ids{};
  std::size_t kept = 0;
  CHECK(tokload_incremental_update_text(encoder, text.data(), text.size(), &ids, &kept) ==
        TOKLOAD_OK);
  // From the case.json there.
  CHECK(vector_of(ids) ==
        std::vector<TokenId>{273, 221, 75, 69, 69, 80, 262, 28, 92, 69, 277, 92, 30, 279, 276});
  CHECK(tokload_incremental_update_text(encoder, nullptr, 1, &ids, &kept) ==
        TOKLOAD_INVALID_ARGUMENT);
  tokload_incremental_free(encoder);
}

}  // namespace c_encode_test
