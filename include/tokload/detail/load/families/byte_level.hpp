// Published byte-level tokenizers whose files leave facts out, and how to recognise them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Models that share a split pattern, special tokens and framing. Lists are separated by spaces.
struct Family {
  enum class Framing : std::uint8_t { None, Bos, Roberta, Whisper };

  const char* title;
  const char* pre;
  const char* model_types = "";  ///< In config.json.
  const char* classes = "";      ///< In tokenizer_config.json, without "Tokenizer".
  const char* roles = "";        ///< For give_roles.
  Framing framing = Framing::None;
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
  /// Special tokens, whose ids count up from `end` or from a number in the list. A '#' stands for
  /// a counter, and then the two numbers that follow are its first and last value.
  const char* special_tokens = "";
  Scope scope = Scope::AnyFormat;
};

namespace families {

using Framing = Family::Framing;
using Scope = KnownVocabulary::Scope;

// clang-format off
inline constexpr Family kGpt2{"GPT-2", "gpt-2", "gpt2 gptj gpt_neo codegen phi", "GPT2 CodeGen",
                              "<|endoftext|> <|endoftext|> <|endoftext|>"};
inline constexpr Family kRoberta{"RoBERTa", "gpt-2", "roberta bart longformer led",
                                 "Roberta Bart Longformer LED Mvp", "<s> </s> <unk> <pad> <mask>",
                                 Framing::Roberta};
inline constexpr Family kOpt{"OPT", "gpt-2", "opt", "", "</s> </s> </s> <pad>", Framing::Bos};
inline constexpr Family kWhisper{"Whisper", "gpt-2", "whisper", "Whisper",
                                 "<|endoftext|> <|endoftext|> <|endoftext|>", Framing::Whisper};
inline constexpr Family kClip{"CLIP", "clip", "clip clip_text_model", "CLIP",
                              "<|startoftext|> <|endoftext|> <|endoftext|> <|endoftext|>",
                              Framing::Roberta};
inline constexpr Family kQwen{"Qwen", "qwen2",
                              "qwen qwen2 qwen2_moe qwen2_vl qwen2_5_vl qwen3 qwen3_moe qwen3_next "
                              "qwen3_vl", "Qwen2 QWen", "- <|endoftext|> - <|endoftext|>"};
inline constexpr Family kQwen35{"Qwen 3.5", "qwen35", "qwen3_5 qwen3_5_moe", "Qwen3_5",
                                "- <|endoftext|> - <|endoftext|>"};
inline constexpr Family kStarCoder{"StarCoder", "starcoder", "gpt_bigcode starcoder2", "",
                                   "<|endoftext|> <|endoftext|> <|endoftext|>"};
inline constexpr Family kNeoX{"GPT-NeoX", "mpt", "gpt_neox mpt", "GPTNeoX",
                              "<|endoftext|> <|endoftext|> <|endoftext|>"};
inline constexpr Family kFalcon{"Falcon", "falcon", "", "", "- <|endoftext|>"};
inline constexpr Family kBloom{"BLOOM", "bloom", "bloom", "Bloom", "<s> </s> <unk> <pad>"};
inline constexpr Family kLlama3{"Llama 3", "llama-bpe", "", "", "<|begin_of_text|> <|end_of_text|>",
                                Framing::Bos};
inline constexpr Family kLlama4{"Llama 4", "llama4", "llama4", "",
                                "<|begin_of_text|> <|end_of_text|>", Framing::Bos};
inline constexpr Family kTekken{"Mistral's Tekken", "tekken", "", "", "<s> </s> <unk> <pad>",
                                Framing::Bos};
inline constexpr Family kKimi{"Kimi K2", "kimi-k2", "kimi_k2", "", "[BOS] [EOS] [UNK] [PAD]"};
inline constexpr Family kP50k{"p50k_base", "gpt-2", "", "", "- <|endoftext|>"};
inline constexpr Family kCl100k{"cl100k_base", "cl100k", "", "", "- <|endoftext|>"};
inline constexpr Family kO200k{"o200k_base", "gpt-4o", "gpt_oss", "", "- <|endoftext|>"};
inline constexpr Family kDeepSeek3{"DeepSeek-V3", "deepseek-v3"};
inline constexpr Family kDeepSeekLlm{"DeepSeek LLM", "deepseek-llm"};
inline constexpr Family kDeepSeekCoder{"DeepSeek Coder", "deepseek-coder"};
inline constexpr Family kCommandR{"Command R", "command-r", "cohere", "Cohere"};

inline constexpr const Family* kNamedByConfig[] = {
    &kGpt2, &kRoberta, &kOpt, &kWhisper, &kClip, &kQwen, &kQwen35, &kStarCoder, &kNeoX, &kBloom,
    &kLlama4, &kKimi, &kO200k, &kCommandR};

inline constexpr KnownVocabulary kKnown[] = {
    {&kGpt2, 0, 50256, 356722, 0x512E0FF4D2122665, "<|endoftext|>"},
    {&kRoberta, 4, 50264, 356777, 0x3ADF969195779523},
    {&kWhisper, 0, 50257, 394273, 0x792512D782124C02, "<|endoftext|> <|startoftranscript|>"},
    {&kClip, 0, 49406, 428677, 0xB7165FDDB3E5BDA7},
    {&kQwen, 0, 151643, 1369483, 0xFE96A9BFD2DF2AF8, "<|endoftext|> <|im_start|> <|im_end|>"},
    {&kQwen35, 0, 248044, 2863686, 0xDA5374ACF41126A8, "<|endoftext|> <|im_start|> <|im_end|>"},
    {&kStarCoder, 38, 49152, 344337, 0x693BD5E5F3BD54AE},
    {&kNeoX, 2, 50254, 356958, 0x57D77D4918FCEE10, "", Scope::Gguf},
    {&kFalcon, 12, 65024, 461907, 0x78772E279AD33CA6},
    {&kLlama3, 0, 128000, 1065947, 0xCE4991D0ED6CD79E,
     "<|begin_of_text|> <|end_of_text|> <|reserved_special_token_#|> 0 1 "
     "<|finetune_right_pad_id|> <|reserved_special_token_2|> <|start_header_id|> "
     "<|end_header_id|> <|eom_id|> <|eot_id|> <|python_tag|> <|reserved_special_token_#|> 3 "
     "247"},
    {&kLlama4, 0, 200000, 2064957, 0x2373B29E8F66AB13,
     "<|begin_of_text|> <|end_of_text|> <|fim_prefix|> <|fim_middle|> <|fim_suffix|> "
     "<|header_start|> <|header_end|> <|eom|> <|eot|> <|step|> "
     "<|text_post_train_reserved_special_token_#|> 0 5 <|python_start|> <|python_end|> "
     "<|finetune_right_pad|> <|text_post_train_reserved_special_token_#|> 8 68 <|image_start|> "
     "<|image_end|> <|vision_reserved_special_token_#|> 0 1 <|tile_x_separator|> "
     "<|tile_y_separator|> <|vision_reserved_special_token_#|> 2 5 <|image|> "
     "<|vision_reserved_special_token_6|> <|patch|> <|vision_reserved_special_token_#|> 7 1047 "
     "<|reasoning_reserved_special_token_#|> 0 7 <|reasoning_thinking_start|> "
     "<|reasoning_thinking_end|> <|reserved_special_token_#|> 0 903"},
    {&kTekken, 1000, 131072, 1258977, 0x1E86337378C7C0FA},
    {&kKimi, 0, 163584, 1732131, 0x940DC663E31AD7F9, "[BOS] [EOS]"},
    {&kP50k, 0, 50281, 357370, 0xD8367388387CD25D, "50256 <|endoftext|>"},
    {&kCl100k, 0, 100256, 717050, 0x2EE26699C932DB08,
     "100257 <|endoftext|> <|fim_prefix|> <|fim_middle|> <|fim_suffix|> 100276 <|endofprompt|>",
     Scope::RankFile},
    {&kO200k, 0, 199998, 2019268, 0x7C6F8BFDB8B1A4E8,
     "199999 <|endoftext|> 200018 <|endofprompt|>"},
    {&kDeepSeek3, 3, 128000, 1249770, 0x3438C9CB25BA7C6F},
    {&kDeepSeekLlm, 0, 100000, 908318, 0xFDA6F92F3BC8C25E, "", Scope::Gguf},
    {&kDeepSeekCoder, 0, 32000, 239989, 0x4BE59DE92E94DF4E, "", Scope::Gguf},
    {&kCommandR, 8, 255000, 2753564, 0x6FA8D100C5B77AF0},
};
// clang-format on

/// Not the tables' hash, which is free to change.
inline std::uint64_t fingerprint(std::string_view padded) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < padded.size(); at += 8) {
    hash ^= load<std::uint64_t>(padded.data() + at) & low_bits(8 * (padded.size() - at));
    hash *= 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

/// A vocabulary that goes on with ordinary tokens is another tokenizer.
inline bool goes_on(const spec::Vocabulary& vocabulary, std::size_t end) {
  for (std::size_t id = end; id < vocabulary.size(); ++id) {
    if (vocabulary.kinds[id] == TokenKind::Normal && !is_marker(vocabulary.spellings()[id])) {
      return true;
    }
  }
  return false;
}

}  // namespace families

/// Null unless every ordinary token is that of a published vocabulary.
TOKLOAD_NOINLINE inline const KnownVocabulary* recognise(const Spec& spec) {
  using families::Scope;
  const Strings& spellings = spec.vocabulary.spellings();
  for (const KnownVocabulary& known : families::kKnown) {
    if (known.end > spellings.size() ||
        (known.scope == Scope::RankFile && spec.format != Format::Tiktoken) ||
        (known.scope == Scope::Gguf && spec.format != Format::Gguf)) {
      continue;
    }
    const std::uint32_t begin = spellings.offsets[known.first];
    if (spellings.offsets[known.end] - begin == known.bytes &&
        !families::goes_on(spec.vocabulary, known.end) &&
        families::fingerprint({spellings.bytes.data() + begin, known.bytes}) == known.hash) {
      return &known;
    }
  }
  return nullptr;
}

/// The publisher's special tokens, but for those whose id the file gives to another token.
TOKLOAD_COLD inline std::vector<TokenRequest> special_tokens_of(
    const KnownVocabulary& known, const spec::Vocabulary& vocabulary) {
  std::vector<TokenRequest> requests;
  std::size_t id = known.end;
  const auto add = [&](std::string_view content) {
    if (id >= vocabulary.size() || vocabulary.kinds[id] == TokenKind::Hole ||
        vocabulary.spellings()[id] == content) {
      requests.push_back(special_token(content, static_cast<TokenId>(id)));
    }
    ++id;
  };
  for (std::string_view list = known.special_tokens; !list.empty();) {
    const std::string_view word = take_word(list);
    if (const std::optional<std::int64_t> number = parse_digits(word)) {
      id = static_cast<std::size_t>(*number);
    } else if (const std::size_t mark = word.find('#'); mark != word.npos) {
      std::int64_t counter = *parse_digits(take_word(list));
      for (const std::int64_t last = *parse_digits(take_word(list)); counter <= last; ++counter) {
        add(concat({word.substr(0, mark), counter, word.substr(mark + 1)}));
      }
    } else {
      add(word);
    }
  }
  return requests;
}

}  // namespace tokload::TOKLOAD_DETAIL
