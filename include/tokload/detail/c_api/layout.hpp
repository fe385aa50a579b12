// The rule by which the structs of tokload.h grow, as checks that every build of the library makes.
#pragma once

#include <cstddef>
#include <type_traits>

#include "tokload/api/config.hpp"
#include "tokload/tokload.h"

namespace tokload::TOKLOAD_DETAIL::c_api {

/// With no padding, a field that is added at the end always changes the size.
template <class Struct>
inline constexpr bool kGrowsAtItsEnd = std::has_unique_object_representations_v<Struct>;

// read_options asserts the same of every struct of options.
static_assert(kGrowsAtItsEnd<tokload_info> && kGrowsAtItsEnd<tokload_prompt> &&
              kGrowsAtItsEnd<tokload_findings> && kGrowsAtItsEnd<tokload_written>);

/// Whether a struct has the size of so many words and further bytes, whatever a word's size is.
template <class Struct>
constexpr bool has_size(std::size_t words, std::size_t bytes = 0) {
  return sizeof(Struct) == words * sizeof(std::size_t) + bytes;
}

// Those with `reserved`. These sizes never change.
static_assert(has_size<tokload_encoding>(13));
static_assert(has_size<tokload_piece>(5));
static_assert(has_size<tokload_tool_call>(8) && has_size<tokload_delta>(12));
static_assert(has_size<tokload_token>(4, 32));
static_assert(has_size<tokload_byte_table>(5));
static_assert(has_size<tokload_roles>(0, 128));
static_assert(has_size<tokload_added_token>(2, 24));
static_assert(has_size<tokload_chat_source>(5));
static_assert(has_size<tokload_named_token>(1, 16));
static_assert(has_size<tokload_chat_support>(0, 32));
static_assert(has_size<tokload_fix>(8) && has_size<tokload_finding>(12));
static_assert(offsetof(tokload_info, truncation) == 13 * sizeof(std::size_t) + 128 + 16);

// Those that never change.
static_assert(has_size<tokload_text>(2) && has_size<tokload_ids>(2) && has_size<tokload_file>(3) &&
              has_size<tokload_offset>(0, 8) && has_size<tokload_special_token>(3) &&
              has_size<tokload_segment>(3) && has_size<tokload_input>(5) &&
              has_size<tokload_truncation>(2, 8) && has_size<tokload_padding>(3, 8) &&
              has_size<tokload_named_tokens>(2) && has_size<tokload_origin>(2) &&
              has_size<tokload_chunk>(3));
static_assert(has_size<tokload_words>(2) && has_size<tokload_word_input>(5) &&
              has_size<tokload_shape>(2) && has_size<tokload_tensor>(4) &&
              has_size<tokload_strings>(2));

/// Some of them have padding, in which a new field would not change the size. It would fail here.
inline void name_every_field() {
  [[maybe_unused]] const auto [content, token_id] = tokload_special_token{};
  [[maybe_unused]] const auto [text, trusted] = tokload_segment{};
  [[maybe_unused]] const auto [first, second, is_pair] = tokload_input{};
  [[maybe_unused]] const auto [first_words, second_words, has_two] = tokload_word_input{};
  [[maybe_unused]] const auto [max_length, stride, strategy, cuts_left] = tokload_truncation{};
  [[maybe_unused]] const auto [length, multiple_of, left, has_id, id, type_id] = tokload_padding{};
}

}  // namespace tokload::TOKLOAD_DETAIL::c_api
