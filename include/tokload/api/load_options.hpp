#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/info.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// Facts that some sources leave out. What is given here comes before any inference. An
/// option that the source cannot take fails the load with ErrorCode::InvalidArgument.
struct LoadOptions {
  /// The split pattern of a rank file, vocab.json, tekken.json or a GGUF whose model is "gpt2":
  /// a GGUF `pre` name such as "gpt-2", or a regular expression.
  std::string pattern;
  /// "none", "nfc", "nfd", "nfkc" or "nfkd", for those same sources and any other GGUF.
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

  /// When loading from a path, map the files in place of reading them. A compiled file then loads
  /// faster, and processes share its memory. Only for files that nothing overwrites during the
  /// load or, if compiled, while the tokenizer lives: that gives wrong ids or kills the process.
  bool map_files = false;
};

/// A file's content in memory. The name matters where it would in a folder, and in messages.
struct MemoryFile {
  std::string_view name;
  std::string_view bytes;
};

TOKLOAD_END_NAMESPACE
