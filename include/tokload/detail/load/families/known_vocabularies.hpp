// Published byte-level vocabularies, which are known by their tokens.
#pragma once

#include <cstdint>

#include "tokload/detail/load/families/table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A published vocabulary. tools/fingerprint.py gives the numbers.
struct KnownVocabulary {
  enum class Scope : std::uint8_t {
    AnyFormat,
    RankFile,  ///< Models that took these tokens into other formats split text differently.
    Gguf,      ///< It relies on added tokens, which only a GGUF lists among its own.
  };

  const Family* family;
  std::uint32_t first, end;  ///< The ids of its ordinary tokens.
  std::uint32_t bytes;       ///< In the spellings of those.
  std::uint64_t hash;
  Span<const SpecialTokens> special_tokens = {};  ///< From the id `end` on.
  Scope scope = Scope::AnyFormat;
  /// What its last merge makes. Given where the ids do not follow the merges, and so hide a lost
  /// end.
  TokenId last_merged = kNoToken;
};

namespace families {

using Scope = KnownVocabulary::Scope;

// clang-format off
inline constexpr SpecialTokens kGpt2Tokens[] = {"<|endoftext|>"};
inline constexpr SpecialTokens kWhisperTokens[] = {"<|endoftext|>", "<|startoftranscript|>"};
inline constexpr SpecialTokens kQwenTokens[] = {"<|endoftext|>", "<|im_start|>", "<|im_end|>"};
inline constexpr SpecialTokens kLlama3Tokens[] = {
    "<|begin_of_text|>", "<|end_of_text|>", {"<|reserved_special_token_", 0, 1, "|>"},
    "<|finetune_right_pad_id|>", "<|reserved_special_token_2|>", "<|start_header_id|>",
    "<|end_header_id|>", "<|eom_id|>", "<|eot_id|>", "<|python_tag|>",
    {"<|reserved_special_token_", 3, 247, "|>"}};
inline constexpr SpecialTokens kLlama4Tokens[] = {
    "<|begin_of_text|>", "<|end_of_text|>", "<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>",
    "<|header_start|>", "<|header_end|>", "<|eom|>", "<|eot|>", "<|step|>",
    {"<|text_post_train_reserved_special_token_", 0, 5, "|>"}, "<|python_start|>",
    "<|python_end|>", "<|finetune_right_pad|>",
    {"<|text_post_train_reserved_special_token_", 8, 68, "|>"}, "<|image_start|>",
    "<|image_end|>", {"<|vision_reserved_special_token_", 0, 1, "|>"}, "<|tile_x_separator|>",
    "<|tile_y_separator|>", {"<|vision_reserved_special_token_", 2, 5, "|>"}, "<|image|>",
    "<|vision_reserved_special_token_6|>", "<|patch|>",
    {"<|vision_reserved_special_token_", 7, 1047, "|>"},
    {"<|reasoning_reserved_special_token_", 0, 7, "|>"}, "<|reasoning_thinking_start|>",
    "<|reasoning_thinking_end|>", {"<|reserved_special_token_", 0, 903, "|>"}};
inline constexpr SpecialTokens kKimiTokens[] = {"[BOS]", "[EOS]"};
inline constexpr SpecialTokens kP50kTokens[] = {{"<|endoftext|>", 50256}};
inline constexpr SpecialTokens kCl100kTokens[] = {
    {"<|endoftext|>", 100257}, "<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>",
    {"<|endofprompt|>", 100276}};
inline constexpr SpecialTokens kO200kTokens[] = {
    {"<|endoftext|>", 199999}, {"<|endofprompt|>", 200018}};

inline constexpr SpecialTokens kHarmonyTokens[] = {
    "<|startoftext|>", "<|endoftext|>", {"<|reserved_", 200000, 200001, "|>"}, "<|return|>",
    "<|constrain|>", "<|reserved_200004|>", "<|channel|>", "<|start|>", "<|end|>", "<|message|>",
    {"<|reserved_", 200009, 200011, "|>"}, "<|call|>", {"<|reserved_", 200013, 200017, "|>"},
    "<|endofprompt|>", {"<|reserved_", 200019, 201087, "|>"}};

/// Of rows with the same tokens, the first is the usual one.
inline constexpr KnownVocabulary kKnown[] = {
    {&titled("GPT-2"), 0, 50256, 356722, 0x512E0FF4D2122665, kGpt2Tokens},
    {&kRoberta, 4, 50264, 356777, 0x3ADF969195779523, {}, Scope::AnyFormat, 44556},
    {&titled("Whisper"), 0, 50257, 394273, 0x792512D782124C02, kWhisperTokens},
    {&kClip, 0, 49406, 428677, 0xB7165FDDB3E5BDA7},
    {&titled("Qwen"), 0, 151643, 1369483, 0xFE96A9BFD2DF2AF8, kQwenTokens},
    {&titled("Qwen 3.5"), 0, 248044, 2863686, 0xDA5374ACF41126A8, kQwenTokens},
    {&titled("StarCoder"), 38, 49152, 344337, 0x693BD5E5F3BD54AE},
    {&titled("GPT-NeoX"), 2, 50254, 356958, 0x57D77D4918FCEE10, {}, Scope::Gguf},
    {&titled("Falcon"), 12, 65024, 461907, 0x78772E279AD33CA6},
    {&titled("Llama 3"), 0, 128000, 1065947, 0xCE4991D0ED6CD79E, kLlama3Tokens},
    {&titled("Llama 4"), 0, 200000, 2064957, 0x2373B29E8F66AB13, kLlama4Tokens},
    {&kTekken, 1000, 131072, 1258977, 0x1E86337378C7C0FA},
    {&titled("Kimi K2"), 0, 163584, 1732131, 0x940DC663E31AD7F9, kKimiTokens},
    {&titled("p50k_base"), 0, 50281, 357370, 0xD8367388387CD25D, kP50kTokens},
    {&titled("cl100k_base"), 0, 100256, 717050, 0x2EE26699C932DB08, kCl100kTokens,
     Scope::RankFile},
    {&titled("o200k_base"), 0, 199998, 2019268, 0x7C6F8BFDB8B1A4E8, kO200kTokens},
    {&titled("o200k_harmony"), 0, 199998, 2019268, 0x7C6F8BFDB8B1A4E8, kHarmonyTokens},
    {&kDeepSeek3, 3, 128000, 1249770, 0x3438C9CB25BA7C6F},
    {&titled("DeepSeek LLM"), 0, 100000, 908318, 0xFDA6F92F3BC8C25E, {}, Scope::Gguf},
    {&titled("DeepSeek Coder"), 0, 32000, 239989, 0x4BE59DE92E94DF4E, {}, Scope::Gguf},
    {&titled("Command R"), 8, 255000, 2753564, 0x6FA8D100C5B77AF0},
};
// clang-format on

}  // namespace families

}  // namespace tokload::TOKLOAD_DETAIL
