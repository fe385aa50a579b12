#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "tokload/api/info.hpp"
#include "tokload/api/offset_unit.hpp"

TOKLOAD_BEGIN_NAMESPACE

/// Calls `task(0)` to `task(count - 1)`, in any order and on any threads, and returns when all
/// have returned. Tasks do not throw.
using Executor =
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

inline constexpr std::size_t kNoLimit = static_cast<std::size_t>(-1);

/// What one part of a text hands to the next. SentencePiece's Unigram adds up scores along a whole
/// text, and the rounding of that sum can decide between tokens.
struct Carry {
  double path_score = 0;
};

struct EncodeOptions {
  bool add_special = true;    ///< Put BOS, EOS and the like around the text.
  bool parse_special = true;  ///< Match special tokens in trusted text.
  bool continues = false;     ///< The text carries on from an earlier one: no prefix space.
  /// Give only the first so many ids, and stop early. To keep the closing special tokens, use
  /// Tokenizer::encode_tensors or FullOptions::truncation.
  std::size_t max_tokens = kNoLimit;

  /// Threads for a batch or a large text, the caller's included; 0 is one for each core.
  std::size_t threads = 1;
  /// If set, runs the work in place of `threads`: a ThreadPool, or a pool of your own.
  const Executor* executor = nullptr;

  /// The text of a chat template that is not the tokenizer's own. Added tokens that occur in it
  /// count as markup too.
  std::string_view markup;

  /// For a text that is encoded a part at a time: give the same Carry to the call for each part, in
  /// order. Each call moves it on, so keep a copy to repeat one. Batches, pairs and an
  /// IncrementalEncoder do not use it.
  Carry* carry = nullptr;

  // For models that translate or transcribe. What is left empty is as the model's config says.
  std::string_view language;  ///< One of Info::languages.
  std::string_view task;      ///< One of Info::tasks.
  bool target = false;        ///< The text is a translation, and not what is to be translated.
  bool timestamps = false;    ///< Do not ask for a transcript without them.
};

struct FullOptions : EncodeOptions {
  std::optional<Truncation> truncation;
  std::optional<Padding> padding;
  bool keep_overflow = false;  ///< Give what truncation cuts off in Encoding::overflowing.
  OffsetUnit offset_unit = OffsetUnit::Bytes;
};

TOKLOAD_END_NAMESPACE
