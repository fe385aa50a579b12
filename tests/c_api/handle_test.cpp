// What C is told of a tokenizer.
#include "c_api/calling.hpp"

namespace c_handle_test {

using namespace calling;
using namespace tokload;

TEST_CASE("tokload_info mirrors Info") {
  for (const auto& source : testing::loadable_fixtures()) {
    INFO(source);
    const Tokenizer tokenizer = Tokenizer::load(source);
    const Handle handle = load(source);
    const Info& info = tokenizer.info();
    const tokload_info& got = *tokload_get_info(handle.get());
    CHECK(std::string(got.format) == name_of(info.format));
    CHECK(got.vocab_size == info.vocab_size);
    CHECK(got.model_vocab_size == info.model_vocab_size);
    CHECK(got.roles.eos == info.roles.eos);
    CHECK(got.roles.newline == info.roles.newline);
    for (const tokload_id id : got.roles.reserved) CHECK(id == TOKLOAD_NO_TOKEN);
    CHECK(vector_of(got.stop_ids) == info.stop_ids);
    CHECK(vector_of(got.prefix_ids) == info.prefix_ids);
    CHECK(vector_of(got.suffix_ids) == info.suffix_ids);
    CHECK(std::vector<std::string>(got.files, got.files + got.file_count) == info.files);
    CHECK(std::vector<std::string>(got.notes, got.notes + got.note_count) == info.notes);
    REQUIRE((got.truncation != nullptr) == info.truncation.has_value());
    if (info.truncation) CHECK(got.truncation->max_length == info.truncation->max_length);
    REQUIRE(got.added_token_count == info.added_tokens.size());
    for (std::size_t at = 0; at < got.added_token_count; ++at) {
      const tokload_added_token& a = got.added_tokens[at];
      const AddedToken& b = info.added_tokens[at];
      CHECK((string_of(a.content) == b.content && a.id == b.id && a.special == b.special &&
             a.normalized == b.normalized && a.single_word == b.single_word &&
             a.lstrip == b.lstrip && a.rstrip == b.rstrip));
    }
  }
}

}  // namespace c_handle_test
