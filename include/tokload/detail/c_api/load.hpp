#pragma once

#include "tokload/detail/c_api/handle.hpp"
#include "tokload/detail/support/file_bytes.hpp"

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

extern "C" {

TOKLOAD_API tokload_status tokload_load(const char* path, const tokload_load_options* options,
                                        tokload_tokenizer** tokenizer) {
  return create(path, tokenizer, [&]() -> Result<Tokenizer> {
    TOKLOAD_ASSIGN(const LoadOptions converted, from_c(options));
    return Tokenizer::try_load(path_from_utf8(path), converted);
  });
}

TOKLOAD_API tokload_status tokload_load_memory(const tokload_file* files, size_t count,
                                               const tokload_load_options* options,
                                               tokload_tokenizer** tokenizer) {
  return create(are_given(files, count), tokenizer, [&]() -> Result<Tokenizer> {
    TOKLOAD_ASSIGN(const LoadOptions converted, from_c(options));
    std::vector<MemoryFile> folder;
    for (const tokload_file& file : Span<const tokload_file>(files, count)) {
      folder.push_back({file.name != nullptr ? file.name : "memory",
                        view_of(static_cast<const char*>(file.data), file.size)});
    }
    return Tokenizer::try_load_memory(folder, converted);
  });
}

TOKLOAD_API void tokload_free(tokload_tokenizer* tokenizer) { delete tokenizer; }

TOKLOAD_API const tokload_info* tokload_get_info(const tokload_tokenizer* tokenizer) {
  return tokenizer != nullptr ? tokenizer->info.get() : nullptr;
}

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
