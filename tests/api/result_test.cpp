#include "subjects.hpp"

namespace result_test {

using namespace tokload;
using namespace subjects;

TEST_CASE("each kind of result gives its value, or throws its error") {
  const Error error(ErrorCode::Io, "lost");
  const Result<int> good = 7, bad = error;
  CHECK(good.value() == 7);
  CHECK_THROWS_AS(bad.value(), Error);
  CHECK_NOTHROW(Status().value());
  CHECK_THROWS_AS(Status(error).value(), Error);
  CHECK_THROWS_AS(Tokenizer::load_memory("no tokenizer"), Error);
}

TEST_CASE("the facts of a temporary tokenizer outlive it") {
  const Info& info = load("pipelines/bert").info();
  static_assert(std::is_same_v<decltype(load("").info()), Info>);
  const Tokenizer kept = load("pipelines/bert");
  CHECK(info.files == kept.info().files);
}

}  // namespace result_test
