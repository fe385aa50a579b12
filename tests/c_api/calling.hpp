// Calling tokload.h from the tests. They compare it with the C++ API, which others compare with the
// references.
#pragma once

#include <cstring>

#include "testing.hpp"
#include "tokload/tokload.h"
#include "tokload/tokload.hpp"

namespace calling {

using tokload::TokenId;
using Handle = std::unique_ptr<tokload_tokenizer, decltype(&tokload_free)>;

inline Handle load(const std::filesystem::path& source) {
  tokload_tokenizer* tokenizer = nullptr;
  REQUIRE(tokload_load(source.string().c_str(), nullptr, &tokenizer) == TOKLOAD_OK);
  return {tokenizer, tokload_free};
}

template <class Options>
Options zeroed() {
  Options options{};
  options.size = sizeof options;
  return options;
}

inline tokload_text text_of(std::string_view text) { return {text.data(), text.size()}; }
inline std::string string_of(tokload_text text) { return {text.data, text.data + text.size}; }
template <class T>
std::vector<T> vector_of(const T* data, std::size_t size) {
  return {data, data + size};
}
inline std::vector<TokenId> vector_of(tokload_ids ids) { return vector_of(ids.data, ids.size); }

inline constexpr std::string_view kText = "Hello </s>[SEP], do n't  stop \xE6\xB0\xB4 . \xF0\x9F";

}  // namespace calling
