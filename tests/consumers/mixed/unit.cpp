// Uses each part of the library whose code depends on the flags. Compiled once for each set.
#include "tokload/api/tokenizer.hpp"
#include "tokload/detail/spec/pattern.hpp"
#include "tokload/detail/support/json.hpp"

using namespace tokload;
using namespace tokload::detail;

bool UNIT() {
  const Result<JsonDocument> json = parse_json(R"({"a": [1, {"b": "\u0041"}], "c": 2})");
  if (!json || (*json)["c"].integer() != 2 || parse_json("[1] 2")) return false;

  const Result<Regex> regex = compile({"a+|b", spec::Pattern::Syntax::Oniguruma});
  Buffer<char> text;
  append(text, "aa b");
  Buffer<Range> matches;
  if (!regex || !regex->find_all(view(text), matches) || matches.size() != 2) return false;

  const Result<int> failure = fail(ErrorCode::Io, {"failure"});
#if TOKLOAD_HAS_EXCEPTIONS
  try {
    unwrap(Result<int>(failure.error()));
  } catch (const Error&) {
    return true;
  }
  return false;
#else
  return unwrap(Result<int>(failure.error())) == 0;
#endif
}
