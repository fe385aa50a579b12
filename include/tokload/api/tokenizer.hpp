#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/api/chunk.hpp"
#include "tokload/api/decode_options.hpp"
#include "tokload/api/encode_options.hpp"
#include "tokload/api/encoding.hpp"
#include "tokload/api/flat_batch.hpp"
#include "tokload/api/input.hpp"
#include "tokload/api/load_options.hpp"
#include "tokload/api/result.hpp"
#include "tokload/api/tensors.hpp"
#include "tokload/api/text_list.hpp"
#include "tokload/api/token.hpp"

namespace tokload::TOKLOAD_DETAIL {

class Pipeline;
struct Access;
}  // namespace tokload::TOKLOAD_DETAIL

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

/// Immutable, cheap to copy, and safe to share between threads.
///
/// `load`, `load_memory`, `encode` and `decode` throw Error, so a build without exceptions has only
/// their `try_` twins.
class Tokenizer {
 public:
  /// Loads a file of any supported format, or a folder that holds one. A source that is no path
  /// may name a model on this machine: an id in the Hugging Face cache, as "owner/name@revision",
  /// or one of Ollama's, as "llama3.2:3b". Nothing is downloaded.
  static Result<Tokenizer> try_load(const std::filesystem::path& source,
                                    const LoadOptions& options = {});
  /// Loads files in memory, as if they were a folder.
  static Result<Tokenizer> try_load_memory(Span<const MemoryFile> files,
                                           const LoadOptions& options = {});
  /// Loads the content of one file.
  static Result<Tokenizer> try_load_memory(std::string_view bytes,
                                           const LoadOptions& options = {}) {
    const MemoryFile file{"memory", bytes};
    return try_load_memory(Span<const MemoryFile>(&file, 1), options);
  }
#if TOKLOAD_HAS_EXCEPTIONS
  static Tokenizer load(const std::filesystem::path& source, const LoadOptions& options = {}) {
    return try_load(source, options).value();
  }
  static Tokenizer load_memory(Span<const MemoryFile> files, const LoadOptions& options = {}) {
    return try_load_memory(files, options).value();
  }
  static Tokenizer load_memory(std::string_view bytes, const LoadOptions& options = {}) {
    return try_load_memory(bytes, options).value();
  }
#endif

  [[nodiscard]] const Info& info() const&;
  /// A copy, so that the facts of a temporary tokenizer outlive it.
  [[nodiscard]] Info info() const&& { return info(); }

  Result<std::vector<TokenId>> try_encode(Input input, const EncodeOptions& options = {}) const;
#if TOKLOAD_HAS_EXCEPTIONS
  [[nodiscard]] std::vector<TokenId> encode(Input input, const EncodeOptions& options = {}) const {
    return try_encode(input, options).value();
  }
#endif

  /// Writes the ids that fit, and returns the number of all. Once the thread's scratch space has
  /// grown to the text, it allocates only when the tokenizer's cache of words fills up.
  Result<std::size_t> encode_into(Input input, Span<TokenId> ids,
                                  const EncodeOptions& options = {}) const;
  Result<std::size_t> count(Input input, const EncodeOptions& options = {}) const {
    return encode_into(input, {}, options);
  }
  /// On short texts, several times faster than a call for each.
  Result<std::vector<std::vector<TokenId>>> encode_batch(TextList texts,
                                                         const EncodeOptions& options = {}) const;
  /// The same in one array, which is faster still.
  Result<FlatBatch> encode_batch_flat(TextList texts, const EncodeOptions& options = {}) const;
  /// The same in the caller's arrays: the ids of text `i` end at `ids[ends[i]]`. Writes those that
  /// fit, and returns the number of all.
  Result<std::size_t> encode_batch_into(TextList texts, Span<TokenId> ids, Span<std::size_t> ends,
                                        const EncodeOptions& options = {}) const;

  /// What a model takes: a row for each input, cut to the model's length with its framing kept, and
  /// padded to the longest. A long text is read only as far as is needed. If it fails, no buffer
  /// has been written to, though a vector may have been resized.
  Result<TensorShape> encode_tensors(InputList inputs, const Tensors& tensors,
                                     const TensorOptions& options = {}) const;

  /// Ids with offsets and masks, truncated and padded as asked.
  Result<Encoding> encode_full(TextPair input, const FullOptions& options = {}) const;
  Result<std::vector<Encoding>> encode_full_batch(InputList inputs,
                                                  const FullOptions& options = {}) const;

  /// Ranges that cover `text`, in order, each within the budget when it is encoded alone. They end
  /// at a paragraph, or else a sentence, a line or a word, and never inside a character.
  Result<std::vector<Chunk>> chunk(std::string_view text, const ChunkOptions& options = {}) const;

  /// The last position in `text` at which it can be cut, whatever follows it: the part before, and
  /// the rest with `continues`, encode to the ids of the whole. 0 if there is none. Some Unigram
  /// models have such places only if `options` has a `carry`.
  [[nodiscard]] std::size_t last_safe_cut(std::string_view text,
                                          const EncodeOptions& options = {}) const;

  Result<std::string> try_decode(Span<const TokenId> ids, const DecodeOptions& options = {}) const;
#if TOKLOAD_HAS_EXCEPTIONS
  [[nodiscard]] std::string decode(Span<const TokenId> ids,
                                   const DecodeOptions& options = {}) const {
    return try_decode(ids, options).value();
  }
#endif

  /// Writes the bytes that fit, with no terminator, and returns the number of all.
  Result<std::size_t> decode_into(Span<const TokenId> ids, Span<char> text,
                                  const DecodeOptions& options = {}) const;

  /// Of kind Hole if no token has this id.
  [[nodiscard]] Token token(TokenId id) const;
  /// The id with this spelling, or kNoToken.
  [[nodiscard]] TokenId find(std::string_view spelling) const;
  /// The id with these bytes, or kNoToken. An ordinary token comes before a byte or special one.
  [[nodiscard]] TokenId find_bytes(std::string_view bytes) const;
  /// The tokens, special ones aside, whose bytes start with `prefix`, in the order of their bytes.
  [[nodiscard]] Span<const TokenId> tokens_starting_with(std::string_view prefix) const;
  [[nodiscard]] ByteTable byte_table() const;

 private:
  friend struct detail::Access;
  explicit Tokenizer(std::shared_ptr<const detail::Pipeline> pipeline)
      : pipeline_(std::move(pipeline)) {}

  std::shared_ptr<const detail::Pipeline> pipeline_;
};

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
