// --jsonl: a JSON value on each line, and a line in answer to each.
#pragma once

#include <functional>

#include "output.hpp"
#include "reader.hpp"
#include "tokload/detail/support/json_value.hpp"

namespace tokload::cli {

/// Writes the answer to one value. It is called on several threads at once.
using Answer = std::function<Status(const detail::Json& value, Output& out)>;

/// Answers the lines in order, each without waiting for the next. Throws at the first bad one.
void answer_json_lines(Reader& reader, std::size_t threads, const Answer& answer);

}  // namespace tokload::cli
