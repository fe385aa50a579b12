// What every C function does on the way in and out: checks, views, and failures as statuses.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "tokload/api/offset_unit.hpp"
#include "tokload/detail/c_api/layout.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/tokload.h"
#include "tokload/tokload.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

static_assert(static_cast<int>(ErrorCode::Io) == TOKLOAD_IO &&
              static_cast<int>(ErrorCode::Template) == TOKLOAD_TEMPLATE);

/// Of fixed size, so that running out of memory can be reported too.
inline thread_local char last_error[2048];

TOKLOAD_NOINLINE inline tokload_status report(tokload_status status, std::string_view message) {
  if (message.size() >= sizeof last_error)
    message = message.substr(0, utf8::char_start(message, sizeof last_error - 1));
  last_error[message.copy(last_error, message.size())] = '\0';
  return status;
}

/// How the body of a C function ends. Being made from an Error lets it use TOKLOAD_TRY.
struct Outcome {
  Outcome(tokload_status given = TOKLOAD_OK) : status(given) {}
  Outcome(const Error& error)
      : status(report(static_cast<tokload_status>(error.code()), error.what())) {}

  tokload_status status;
};

/// Runs the body of a C function, if none of the pointers that it needs is null.
template <class Body>
tokload_status guard(bool has_pointers, const Body& body) noexcept {
  if (!has_pointers) return report(TOKLOAD_INVALID_ARGUMENT, "a required pointer is NULL");
#if TOKLOAD_HAS_EXCEPTIONS
  try {
    return body().status;
  } catch (const std::bad_alloc&) {
    return report(TOKLOAD_OUT_OF_MEMORY, "out of memory");
  } catch (const std::length_error&) {
    return report(TOKLOAD_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return report(TOKLOAD_SYSTEM, exception.what());
  } catch (...) {
    return report(TOKLOAD_SYSTEM, "an exception of unknown type");
  }
#else
  return body().status;
#endif
}

/// Runs `make`, which gives a Result of what a new handle holds. On failure the handle is null.
template <class Handle, class Make>
tokload_status create(bool has_pointers, Handle** handle, const Make& make) {
  if (handle != nullptr) *handle = nullptr;
  return guard(has_pointers && handle != nullptr, [&]() -> Outcome {
    TOKLOAD_ASSIGN(auto content, make());
    *handle = new Handle{std::move(content)};
    return {};
  });
}

inline Outcome fits(std::size_t needed, std::size_t capacity) {
  if (needed <= capacity) return {};
  return report(TOKLOAD_SHORT_BUFFER, "the buffer is too short for the result");
}

/// Fills a buffer with the results of `write(i, rest_of_buffer)`, end to end. Each gives its size.
template <class Element, class Write>
Outcome write_end_to_end(Span<Element> buffer, Span<std::size_t> ends, const Write& write) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < ends.size(); ++at) {
    const Result<std::size_t> size = write(at, buffer.from(std::min(end, buffer.size())));
    if (!size) return within(concat({"input ", at}), size.error());
    ends[at] = end += *size;
  }
  return fits(end, buffer.size());
}

/// Copies the ids that fit, and returns the number of all.
inline std::size_t copy_ids(Span<const TokenId> ids, Span<TokenId> buffer) {
  std::copy_n(ids.begin(), std::min(ids.size(), buffer.size()), buffer.begin());
  return ids.size();
}

/// Whether the pointers of a caller's array or text, and any inside its elements, are there.
inline bool is_given(const void* data, std::size_t size) { return data != nullptr || size == 0; }
inline bool is_given(tokload_text text) { return is_given(text.data, text.size); }
inline bool is_given(const tokload_segment& segment) { return is_given(segment.text); }
inline bool is_given(const tokload_special_token& token) { return is_given(token.content); }
inline bool is_given(const tokload_file& file) { return is_given(file.data, file.size); }
inline bool is_given(const tokload_input& input) {
  return is_given(input.first) && (!input.is_pair || is_given(input.second));
}
inline bool is_given(const tokload_word_input& input);
template <class Element>
bool are_given(const Element* elements, std::size_t count) {
  return is_given(elements, count) &&
         std::all_of(elements, elements + count, [](const Element& one) { return is_given(one); });
}
inline bool is_given(const tokload_word_input& input) {
  return are_given(input.first.data, input.first.size) &&
         (!input.is_pair || are_given(input.second.data, input.second.size));
}

inline std::string_view view_of(const char* data, std::size_t size) {
  return {data != nullptr ? data : "", size};
}
inline std::string_view view_of(tokload_text text) { return view_of(text.data, text.size); }
inline TextList list_of(const tokload_text* texts, std::size_t count) {
  const auto read = [](const void* list, std::size_t at) {
    return view_of(static_cast<const tokload_text*>(list)[at]);
  };
  return {texts, count, read};
}
inline tokload_text to_c(std::string_view text) { return {text.data(), text.size()}; }
inline tokload_ids to_c(Span<const TokenId> ids) { return {ids.data(), ids.size()}; }

/// A caller's options. Fields that its version of the header lacks, or all for null, are zero.
template <class Options>
Result<Options> read_options(const Options* given) {
  static_assert(kGrowsAtItsEnd<Options> && offsetof(Options, size) == 0);
  if (given == nullptr) return Options{};
  if (given->size == sizeof(Options)) return *given;
  if (given->size < sizeof given->size || given->size > sizeof(Options) ||
      given->size % alignof(Options) != 0) {
    return fail(
        ErrorCode::InvalidArgument,
        {"the `size` of the options is ", given->size, ", where tokload " TOKLOAD_VERSION " has ",
         sizeof(Options), ": it is not set, or is from a later version"});
  }
  Options options{};
  std::memcpy(&options, given, given->size);
  return options;
}

TOKLOAD_COLD inline Error null_option(const char* name) {
  return fail(ErrorCode::InvalidArgument, {"the option `", name, "` has a size but is NULL"});
}

inline Result<OffsetUnit> offset_unit_of(std::size_t given) {
  static_assert(static_cast<int>(OffsetUnit::Utf16) == TOKLOAD_UTF16);
  if (given > TOKLOAD_UTF16)
    return fail(ErrorCode::InvalidArgument, {"there is no offset unit ", given});
  return static_cast<OffsetUnit>(given);
}

}  // namespace tokload::TOKLOAD_DETAIL::c_api
