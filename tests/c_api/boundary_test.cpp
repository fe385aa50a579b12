// What every C call checks on the way in.
#include "c_api/calling.hpp"

namespace c_boundary_test {

using namespace calling;
using namespace tokload;

TEST_CASE("wrong C calls get a status and a message") {
  const Handle handle = load(testing::fixture("pipelines/gpt2"));
  TokenId ids[8] = {};
  std::size_t count = 0;
  const auto refused = [](tokload_status status, std::string_view reason) {
    return status == TOKLOAD_INVALID_ARGUMENT && testing::contains(tokload_last_error(), reason);
  };
  CHECK(refused(tokload_encode(nullptr, "a", 1, nullptr, ids, 8, &count), "NULL"));
  CHECK(refused(tokload_encode(handle.get(), nullptr, 1, nullptr, ids, 8, &count), "NULL"));
  CHECK(refused(tokload_encode(handle.get(), "a", 1, nullptr, nullptr, 8, &count), "NULL"));
  CHECK(refused(tokload_encode(handle.get(), "a", 1, nullptr, ids, 8, nullptr), "NULL"));
  const tokload_text absent{nullptr, 1};
  CHECK(refused(tokload_encode_batch(handle.get(), &absent, 1, nullptr, ids, 8, &count), "NULL"));
  CHECK(tokload_encode(handle.get(), nullptr, 0, nullptr, nullptr, 0, &count) == TOKLOAD_OK);

  std::size_t id_ends[] = {2, 1}, ends[2];
  CHECK(refused(tokload_decode_batch(handle.get(), ids, id_ends, 2, nullptr, nullptr, 0, ends),
                "not in order"));
  id_ends[1] = 3;
  ids[2] = 1 << 30;
  CHECK(refused(tokload_decode_batch(handle.get(), ids, id_ends, 2, nullptr, nullptr, 0, ends),
                "input 1"));

  tokload_encode_options options{};
  options.max_tokens = 1;
  for (const std::size_t size : {std::size_t{0}, sizeof options + 8}) {
    options.size = size;
    CHECK(refused(tokload_encode(handle.get(), "a", 1, &options, ids, 8, &count), "`size`"));
  }
  options.size = offsetof(tokload_encode_options, max_tokens);  // As from an earlier version.
  CHECK(tokload_encode(handle.get(), "a b", 3, &options, ids, 8, &count) == TOKLOAD_OK);
  CHECK(count > 1);
}

TEST_CASE("a flag that a program's header lacked is off, whatever lies in its place") {
  const Handle handle = load(testing::fixture("pipelines/llama2"));
  TokenId ids[16];
  std::size_t count = 0;
  REQUIRE(tokload_encode(handle.get(), "a", 1, nullptr, ids, 16, &count) == TOKLOAD_OK);
  const auto decoded = [&](std::size_t size_of_options) {
    auto options = zeroed<tokload_decode_options>();
    options.size = size_of_options;
    options.skip_special = options.continues = true;
    char text[64];
    std::size_t size = 0;
    REQUIRE(tokload_decode(handle.get(), ids, count, &options, text, 64, &size) == TOKLOAD_OK);
    return std::string(text, size);
  };
  CHECK(decoded(sizeof(tokload_decode_options)) == " a");
  CHECK(decoded(offsetof(tokload_decode_options, continues)) == "a");
}

}  // namespace c_boundary_test
