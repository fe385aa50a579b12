// Published byte-level tokenizers whose files leave facts out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Models that share a split pattern, special tokens and framing.
struct Family {
  enum class Framing : std::uint8_t { None, Bos, Roberta, Whisper };

  const char* title;
  const char* pre;
  NameList<9> model_types = {};  ///< In config.json.
  NameList<5> classes = {};      ///< In tokenizer_config.json, without "Tokenizer".
  RoleSpellings roles = {};
  Framing framing = Framing::None;
};

/// One special token, or a run of them that differ in a number. Its id follows the last one's.
struct SpecialTokens {
  std::string_view text;  ///< In a run, what stands before the number.
  std::string_view after_number = {};
  int first = 0, last = 0;
  TokenId id = kNoToken;  ///< If ids are skipped before it.

  constexpr SpecialTokens(const char* content) : text(content) {}
  constexpr SpecialTokens(const char* content, TokenId own_id) : text(content), id(own_id) {}
  constexpr SpecialTokens(const char* before, int from, int to, const char* after)
      : text(before), after_number(after), first(from), last(to) {}

  [[nodiscard]] std::string content(int number) const {
    return after_number.empty() ? std::string(text) : concat({text, number, after_number});
  }
};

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

using Framing = Family::Framing;
using Scope = KnownVocabulary::Scope;

// clang-format off
inline constexpr RoleSpellings kEndOfTextForAll{"<|endoftext|>", "<|endoftext|>", "<|endoftext|>"};
inline constexpr RoleSpellings kEndOfTextAsEos{"", "<|endoftext|>"};
inline constexpr RoleSpellings kQwenRoles{"", "<|endoftext|>", "", "<|endoftext|>"};
inline constexpr RoleSpellings kLlamaRoles{"<|begin_of_text|>", "<|end_of_text|>"};

inline constexpr Family kGpt2{
    "GPT-2", "gpt-2", {"gpt2", "gptj", "gpt_neo", "codegen", "phi"}, {"GPT2", "CodeGen"},
    kEndOfTextForAll};
inline constexpr Family kRoberta{
    "RoBERTa", "gpt-2", {"roberta", "bart", "longformer", "led"},
    {"Roberta", "Bart", "Longformer", "LED", "Mvp"}, {"<s>", "</s>", "<unk>", "<pad>", "<mask>"},
    Framing::Roberta};
inline constexpr Family kOpt{
    "OPT", "gpt-2", {"opt"}, {}, {"</s>", "</s>", "</s>", "<pad>"}, Framing::Bos};
inline constexpr Family kWhisper{
    "Whisper", "gpt-2", {"whisper"}, {"Whisper"}, kEndOfTextForAll, Framing::Whisper};
inline constexpr Family kClip{
    "CLIP", "clip", {"clip", "clip_text_model"}, {"CLIP"},
    {"<|startoftext|>", "<|endoftext|>", "<|endoftext|>", "<|endoftext|>"}, Framing::Roberta};
inline constexpr Family kQwen{
    "Qwen", "qwen2",
    {"qwen", "qwen2", "qwen2_moe", "qwen2_vl", "qwen2_5_vl", "qwen3", "qwen3_moe", "qwen3_next",
     "qwen3_vl"},
    {"Qwen2", "QWen"}, kQwenRoles};
inline constexpr Family kQwen35{
    "Qwen 3.5", "qwen35", {"qwen3_5", "qwen3_5_moe"}, {"Qwen3_5"}, kQwenRoles};
inline constexpr Family kStarCoder{
    "StarCoder", "starcoder", {"gpt_bigcode", "starcoder2"}, {}, kEndOfTextForAll};
inline constexpr Family kNeoX{
    "GPT-NeoX", "mpt", {"gpt_neox", "mpt"}, {"GPTNeoX"}, kEndOfTextForAll};
inline constexpr Family kFalcon{"Falcon", "falcon", {}, {}, kEndOfTextAsEos};
inline constexpr Family kBloom{
    "BLOOM", "bloom", {"bloom"}, {"Bloom"}, {"<s>", "</s>", "<unk>", "<pad>"}};
inline constexpr Family kLlama3{"Llama 3", "llama-bpe", {}, {}, kLlamaRoles, Framing::Bos};
inline constexpr Family kLlama4{"Llama 4", "llama4", {"llama4"}, {}, kLlamaRoles, Framing::Bos};
inline constexpr Family kTekken{
    "Mistral's Tekken", "tekken", {}, {}, {"<s>", "</s>", "<unk>", "<pad>"}, Framing::Bos};
inline constexpr Family kKimi{
    "Kimi K2", "kimi-k2", {"kimi_k2"}, {}, {"[BOS]", "[EOS]", "[UNK]", "[PAD]"}};
inline constexpr Family kP50k{"p50k_base", "gpt-2", {}, {}, kEndOfTextAsEos};
inline constexpr Family kCl100k{"cl100k_base", "cl100k", {}, {}, kEndOfTextAsEos};
inline constexpr Family kO200k{"o200k_base", "gpt-4o", {"gpt_oss"}, {}, kEndOfTextAsEos};
inline constexpr Family kDeepSeek3{"DeepSeek-V3", "deepseek-v3"};
inline constexpr Family kDeepSeekLlm{"DeepSeek LLM", "deepseek-llm"};
inline constexpr Family kDeepSeekCoder{"DeepSeek Coder", "deepseek-coder"};
inline constexpr Family kCommandR{"Command R", "command-r", {"cohere"}, {"Cohere"}};

inline constexpr const Family* kNamedByConfig[] = {
    &kGpt2, &kRoberta, &kOpt, &kWhisper, &kClip, &kQwen, &kQwen35, &kStarCoder, &kNeoX, &kBloom,
    &kLlama4, &kKimi, &kO200k, &kCommandR};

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

inline constexpr KnownVocabulary kKnown[] = {
    {&kGpt2, 0, 50256, 356722, 0x512E0FF4D2122665, kGpt2Tokens},
    {&kRoberta, 4, 50264, 356777, 0x3ADF969195779523, {}, Scope::AnyFormat, 44556},
    {&kWhisper, 0, 50257, 394273, 0x792512D782124C02, kWhisperTokens},
    {&kClip, 0, 49406, 428677, 0xB7165FDDB3E5BDA7},
    {&kQwen, 0, 151643, 1369483, 0xFE96A9BFD2DF2AF8, kQwenTokens},
    {&kQwen35, 0, 248044, 2863686, 0xDA5374ACF41126A8, kQwenTokens},
    {&kStarCoder, 38, 49152, 344337, 0x693BD5E5F3BD54AE},
    {&kNeoX, 2, 50254, 356958, 0x57D77D4918FCEE10, {}, Scope::Gguf},
    {&kFalcon, 12, 65024, 461907, 0x78772E279AD33CA6},
    {&kLlama3, 0, 128000, 1065947, 0xCE4991D0ED6CD79E, kLlama3Tokens},
    {&kLlama4, 0, 200000, 2064957, 0x2373B29E8F66AB13, kLlama4Tokens},
    {&kTekken, 1000, 131072, 1258977, 0x1E86337378C7C0FA},
    {&kKimi, 0, 163584, 1732131, 0x940DC663E31AD7F9, kKimiTokens},
    {&kP50k, 0, 50281, 357370, 0xD8367388387CD25D, kP50kTokens},
    {&kCl100k, 0, 100256, 717050, 0x2EE26699C932DB08, kCl100kTokens, Scope::RankFile},
    {&kO200k, 0, 199998, 2019268, 0x7C6F8BFDB8B1A4E8, kO200kTokens},
    {&kDeepSeek3, 3, 128000, 1249770, 0x3438C9CB25BA7C6F},
    {&kDeepSeekLlm, 0, 100000, 908318, 0xFDA6F92F3BC8C25E, {}, Scope::Gguf},
    {&kDeepSeekCoder, 0, 32000, 239989, 0x4BE59DE92E94DF4E, {}, Scope::Gguf},
    {&kCommandR, 8, 255000, 2753564, 0x6FA8D100C5B77AF0},
};
// clang-format on

}  // namespace families

}  // namespace tokload::TOKLOAD_DETAIL
