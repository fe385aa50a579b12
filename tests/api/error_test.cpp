// What an Error tells a program.
#include <type_traits>
#include "load/loading.hpp"

namespace error_test {

using namespace testing;
using namespace tokload;

static_assert(std::is_nothrow_copy_constructible_v<Error> &&
              std::is_nothrow_copy_assignable_v<Error>);

TEST_CASE("an error from a load has its file, field, reason and remedy apart") {
  const Error lacking =
      load({{"a: b.json", R"({"model": {"type": "BPE", "vocab": {"a": 0}}})"}}).error();
  CHECK(lacking.file() == "a: b.json");
  CHECK(lacking.field() == "model.merges");
  CHECK(lacking.reason() == "is missing");
  CHECK(lacking.remedy() == Remedy::None);
  CHECK(std::string(lacking.what()) == "a: b.json: model.merges is missing");

  const Error unknown = Gguf::of_case("gguf-unknown-pre-tokenizer").load().error();
  CHECK(unknown.file() == "model.gguf");
  CHECK(unknown.field() == "tokenizer.ggml.pre");
  CHECK(unknown.remedy() == Remedy::GivePattern);
  CHECK(contains(unknown.advice(), "LoadOptions::pattern"));

  const Error empty = load({{"a\n", ""}}).error();
  CHECK(empty.file() == "a\\n");
  CHECK(empty.remedy() == Remedy::FetchAgain);
  CHECK(std::string(empty.what()) == "a\\n: is empty; download it again");
}

TEST_CASE("an error keeps its parts as it is passed outwards") {
  const Error plain(ErrorCode::Io, "why");
  CHECK(plain.reason() == plain.what());
  CHECK((plain.file().empty() && plain.field().empty() && plain.advice().empty()));

  const Error inner = detail::in_file(
      "inner", detail::within("key", detail::advised(plain, {Remedy::Force, "how"})));
  CHECK(std::string(detail::in_file("inner", inner).what()) == "inner: key: why; how");
  const Error outer = detail::in_file("outer", inner);
  CHECK(outer.code() == ErrorCode::Io);
  CHECK(outer.file() == "outer");
  CHECK(outer.field() == "inner: key");
  CHECK(outer.reason() == "why");
  CHECK(outer.remedy() == Remedy::Force);
  CHECK(outer.advice() == "how");
}

}  // namespace error_test
