#pragma once

#include "tokload/detail/c_api/handle.hpp"
#include "tokload/detail/c_api/load_options.hpp"
#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

extern "C" {

TOKLOAD_API const char* tokload_last_error() { return last_error; }
TOKLOAD_API const char* tokload_version() { return TOKLOAD_VERSION; }
TOKLOAD_API void tokload_release_thread_memory() { release_thread_memory(); }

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
