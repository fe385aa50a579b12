// The options of loading, which checking, repairing and converting take too.
#pragma once

#include "tokload/detail/c_api/boundary.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

TOKLOAD_COLD inline Result<LoadOptions> from_c(const tokload_load_options* from) {
  TOKLOAD_ASSIGN(const tokload_load_options given, read_options(from));
  if (!are_given(given.special_tokens, given.special_token_count))
    return null_option("special_tokens");
  LoadOptions options;
  if (given.pattern != nullptr) options.pattern = given.pattern;
  if (given.normalizer != nullptr) options.normalizer = given.normalizer;
  for (std::size_t at = 0; at < given.special_token_count; ++at) {
    const tokload_special_token& token = given.special_tokens[at];
    options.special_tokens.push_back({std::string(view_of(token.content)), token.id});
  }
  options.model_vocab_size = given.model_vocab_size;
  options.borrow_bytes = given.borrow_bytes != 0;
  options.map_files = given.map_files != 0;
  return options;
}

}  // namespace tokload::TOKLOAD_DETAIL::c_api
