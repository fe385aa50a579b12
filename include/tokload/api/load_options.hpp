#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/info.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// Facts that some sources leave out. What is given here comes before any inference.
struct LoadOptions {
  /// The split pattern of a GGUF, a rank file or vocab.json: a GGUF `pre` name such as "gpt-2",
  /// or a regular expression.
  std::string pattern;
  /// "none", "nfc", "nfd", "nfkc" or "nfkd", for those same sources.
  std::string normalizer;

  struct SpecialToken {
    std::string content;
    TokenId id = kNoToken;  ///< kNoToken keeps the id that the content has, or takes the next.
  };
  std::vector<SpecialToken> special_tokens;

  /// The model's embedding rows; 0 leaves it to the files.
  std::size_t model_vocab_size = 0;

  /// When loading a compiled file from memory, use the bytes in place. They must then be aligned
  /// to 8 bytes and outlive every copy of the tokenizer.
  bool borrow_bytes = false;
};

/// A file's content in memory. The name matters where it would in a folder, and in messages.
struct MemoryFile {
  std::string_view name;
  std::string_view bytes;
};

TOKLOAD_END_NAMESPACE
