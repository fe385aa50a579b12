// Every limit on input. docs/limits.md explains them to users.
#pragma once

#include <cstddef>

#include "tokload/api/config.hpp"

TOKLOAD_BEGIN_NAMESPACE
namespace limits {

/// Bytes in one tokenizer file, or in the metadata of a GGUF.
inline constexpr std::size_t kFileBytes = std::size_t{256} << 20;
/// Keys in the metadata of a GGUF.
inline constexpr std::size_t kGgufPairs = 1 << 16;
/// Ids are below this, and so is the number of merges: three such numbers share a 64-bit word.
inline constexpr std::size_t kTokens = (std::size_t{1} << 21) - 1;
/// Special tokens that a file asks for by a count alone, such as T5's extra_ids.
inline constexpr std::size_t kReservedIds = 1 << 16;
/// Tokens that are called by a name, such as "image_token".
inline constexpr std::size_t kNamedTokens = 1024;
/// Bytes in one token.
inline constexpr std::size_t kTokenBytes = 16384;
/// Stages of one kind in a pipeline, once sequences are flattened.
inline constexpr std::size_t kStages = 256;
/// Texts and special tokens in a post-processor's template.
inline constexpr std::size_t kTemplateItems = 1024;
/// Depth of nesting in JSON and in regular expressions.
inline constexpr std::size_t kNesting = 64;
/// Bytes in one text, before and after normalization: positions are 32-bit.
inline constexpr std::size_t kTextBytes = std::size_t{1} << 30;
/// How many times longer a text may become in its normalizers, again in its pre-tokenizers, and in
/// its decoders. A text counts as kGrowthAllowance bytes longer than it is.
inline constexpr std::size_t kGrowth = 64, kGrowthAllowance = 64;
/// The sum of the squares of the tokens' lengths, if merges must be found by trying every split.
inline constexpr std::size_t kSplitWork = std::size_t{1} << 31;
/// Bytes that one rule of a SentencePiece charsmap may match, or put in their place.
inline constexpr std::size_t kRuleBytes = 256;

/// Bytes in a chat template. Its blocks and brackets, and a request's values, nest to kNesting.
inline constexpr std::size_t kChatTemplateBytes = std::size_t{1} << 20;
/// Bytes in a chat prompt, or in any string that its template builds.
inline constexpr std::size_t kChatTextBytes = std::size_t{16} << 20;
/// Bytes of memory that one rendering may ask for, in all.
inline constexpr std::size_t kChatMemoryBytes = std::size_t{256} << 20;
/// Steps in one rendering: a step is an operation, or an item or a few bytes that one goes through.
inline constexpr std::size_t kChatSteps = std::size_t{1} << 26;
/// Statements, expressions and macro calls under way at once, which bounds the stack.
inline constexpr std::size_t kChatDepth = 400;
/// Numbers in a template's `range`, as in Jinja's sandbox.
inline constexpr std::size_t kChatRange = 100000;

/// Bytes in a reply.
inline constexpr std::size_t kReplyBytes = std::size_t{4} << 20;
/// Steps of matching that any reply may take, and further steps for each of its bytes.
inline constexpr std::size_t kReplySteps = std::size_t{1} << 20, kReplyStepsPerByte = 1024;
/// Bytes in a response_template, and markers and patterns in it.
inline constexpr std::size_t kResponseTemplateBytes = 65536, kResponseTemplatePatterns = 64;

/// Bytes in a regular expression.
inline constexpr std::size_t kPatternBytes = 65536;
/// Ranges of code points in a regular expression, once classes and counted groups are expanded.
inline constexpr std::size_t kPatternRanges = std::size_t{1} << 20;
/// The count in a repeat such as `x{3}`.
inline constexpr std::size_t kPatternRepeat = 100000;
/// Steps of backtracking that any text may take, and further steps for each of its bytes.
inline constexpr std::size_t kRegexSteps = std::size_t{1} << 26;
inline constexpr std::size_t kRegexStepsPerByte = 1024;
/// Choices that a backtracking match may hold open, at 12 bytes each.
inline constexpr std::size_t kRegexChoices = std::size_t{1} << 22;
/// Memory that RE2 may take for one pattern.
inline constexpr std::size_t kRe2Bytes = std::size_t{32} << 20;
/// Ids that padding, or the overflowing windows of one input, may amount to beyond the input's own.
inline constexpr std::size_t kFillerIds = std::size_t{1} << 24;

}  // namespace limits
TOKLOAD_END_NAMESPACE
