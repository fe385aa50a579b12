// How closely one vocabulary follows another.
#include "tokload/detail/spec/compare_vocabularies.hpp"
#include "testing.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"

namespace compare_vocabularies_test {

using namespace tokload;

using detail::Likeness;

struct Entry {
  const char* text;
  TokenKind kind = TokenKind::Normal;
};

detail::spec::Vocabulary vocabulary_of(std::initializer_list<Entry> entries) {
  detail::VocabularyBuilder builder(0, 0);
  for (const Entry& entry : entries) REQUIRE(builder.push_back(entry.text, entry.kind));
  return std::move(builder).finish().value();
}

TEST_CASE("a vocabulary is graded by its greatest difference from the source") {
  detail::Spec source;
  source.vocabulary = vocabulary_of({{"a"}, {"<s>"}, {"b"}});
  source.added_tokens = {{"<s>", 1, true}};
  const auto likeness = [&source](std::initializer_list<Entry> entries) {
    return detail::compare_vocabularies(vocabulary_of(entries), source).likeness;
  };
  CHECK(likeness({{"a"}, {"<s>"}, {"b"}}) == Likeness::Identical);
  CHECK(likeness({{"a"}, {"<go>"}, {"b"}}) == Likeness::SameOrdinaryTokens);
  CHECK(likeness({{"a"}, {"<s>"}, {"b"}, {"<x>", TokenKind::Control}}) ==
        Likeness::SameOrdinaryTokens);
  CHECK(likeness({{"a"}, {"<go>"}}) == Likeness::Converted);
  CHECK(likeness({{"a"}, {"<s>"}, {"b"}, {"a"}}) == Likeness::Converted);
  CHECK(likeness({{" ", TokenKind::UserDefined}, {"<go>"}, {"b"}}) == Likeness::Converted);
  CHECK(likeness({{"a"}, {"<s>"}, {"b"}, {"c"}}) == Likeness::Different);
  CHECK(likeness({{"b"}, {"<s>"}, {"a"}}) == Likeness::Different);
}

}  // namespace compare_vocabularies_test
