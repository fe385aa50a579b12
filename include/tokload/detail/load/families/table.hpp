// The table of families: the only place that knows a model's name. A new family is one row.
//
// Each tokenizer class of transformers is in a row. Where several rows have a class, the first is
// its own, and the others are for the model types that they name.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/load/families/languages.hpp"
#include "tokload/detail/load/families/parts.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace families {

// clang-format off
inline constexpr Family kAll[] = {
    // WordPiece.
    {"BERT", Sort::WordPiece, kBertRoles, kByBertProcessing,
     Classes{"Bert ConvBert DistilBert DPRContextEncoder DPRQuestionEncoder DPRReader Electra "
             "LayoutLM LayoutLMv2 Lxmert MobileBert SqueezeBert"},
     Types{"bert align bark blip bros chinese_clip convbert distilbert dpr electra ernie flava git "
           "grounding-dino layoutlm layoutlmv2 lxmert megatron-bert mm-grounding-dino mobilebert "
           "nezha nomic_bert qdqbert realm retribert squeezebert tvp vilt visual_bert"}},
    {"Japanese BERT", Sort::WordPiece, Classes{"BertJapanese"}, Types{"bert-japanese"}, kBertRoles,
     kByBertProcessing, kComposes, kKeepsSpaces, kJoinsChinese, Conditions{kJapaneseConditions}},
    {"Funnel", Sort::WordPiece, Classes{"Funnel"}, Types{"funnel"}, kXlnetRoles, kAsFunnel},
    {"MPNet", Sort::WordPiece, Classes{"MPNet"}, Types{"mpnet"}, kMpnetRoles, kByRobertaProcessing},
    {"ProphetNet", Sort::WordPiece, Classes{"ProphetNet"}, Types{"prophetnet"}, kProphetRoles,
     kAsProphet, kComposes, kKeepsSpaces, Named{"x_sep_token [X_SEP]"}},
    {"RoCBert", Sort::WordPiece, Classes{"RoCBert"}, Types{"roc_bert"}, kBertRoles,
     kByBertProcessing, kComposes, kKeepsSpaces},
    {"Splinter", Sort::WordPiece, Classes{"Splinter"}, Types{"splinter"}, kBertRoles, kAsSplinter,
     Named{"question_token [QUESTION]"}},
    {"TAPAS", Sort::WordPiece, Classes{"Tapas"}, Types{"tapas"}, kBertRoles, kByBertProcessing,
     kComposes, kKeepsSpaces, Named{"empty_token [EMPTY]"}, MaxLength{512}},

    // Byte-level BPE.
    {"GPT-2", Sort::ByteLevel, Pre{"gpt-2"}, kGpt2Roles, Classes{"GPT2 CodeGen"},
     Types{"gpt2 blip-2 codegen dbrx emu3 gpt_neo gptj hyperclovax_vision_v2 instructblip "
           "instructblipvideo jais2 phi"}},
    {"OPT", Sort::ByteLevel, Pre{"gpt-2"}, Classes{"GPT2"}, Types{"opt"}, kOptRoles, kAddsBos},
    {"StarCoder", Sort::ByteLevel, Pre{"starcoder"}, kGpt2Roles, Classes{"GPT2"},
     Types{"gpt_bigcode starcoder2"}},
    {"RoBERTa", Sort::ByteLevel, Pre{"gpt-2"}, kRobertaRoles, kByRobertaProcessing,
     Classes{"Roberta Bart LED Longformer Luke MarkupLM Mvp"},
     Types{"roberta bart bridgetower clap data2vec-text florence2 ibert led lilt longformer luke "
           "markuplm mega mra mvp roberta-prelayernorm"}},
    {"LayoutLMv3", Sort::ByteLevel, Pre{"gpt-2"}, Classes{"LayoutLMv3"}, Types{"layoutlmv3"},
     kRobertaRoles, kByRobertaProcessing, kAddsPrefixSpace},
    {"BlenderBot", Sort::ByteLevel, Pre{"gpt-2"}, Classes{"Blenderbot"}, Types{"blenderbot"},
     kRobertaRoles, kEosAfterOne, kAddsPrefixSpace},
    {"DeBERTa", Sort::ByteLevel, Pre{"gpt-2"}, Classes{"Deberta"}, Types{"deberta"}, kDebertaRoles,
     kAsBert},
    {"Whisper", Sort::ByteLevel, Pre{"gpt-2"}, Classes{"Whisper"}, Types{"whisper"}, kGpt2Roles,
     kWhisperLanguages},
    {"CLIP", Sort::ByteLevel, Pre{"clip"}, kClipRoles, kAsClip, Classes{"CLIP"},
     Types{"clip aimv2 clip_text_model clipseg groupvit omdet-turbo oneformer owlv2 owlvit sam3 "
           "sam3_video xclip"}},
    {"Qwen", Sort::ByteLevel, Pre{"qwen2"}, kQwenRoles, Classes{"Qwen2 QWen"},
     Types{"qwen qwen2 qwen2_5_omni qwen2_5_vl qwen2_audio qwen2_moe qwen2_vl qwen3 qwen3_asr "
           "qwen3_moe qwen3_next qwen3_omni_moe qwen3_vl qwen3_vl_moe audioflamingo3 colqwen2 "
           "cosmos3_omni dots3_note fun_asr_nano internvl lighton_ocr llava_onevision1_5 "
           "hunyuan_vl moss_transcribe_diarize ovis2 qianfan_ocr vibevoice"}},
    {"Qwen 3.5", Sort::ByteLevel, Pre{"qwen35"}, kQwenRoles, Classes{"Qwen3_5 Qwen2"},
     Types{"qwen3_5 qwen3_5_moe qwen3_5_moe_text qwen3_5_text qwen4 qwen4_exp qwen4_moe "
           "qwen4_moe_text qwen4_text"}},
    {"GPT-NeoX", Sort::ByteLevel, Pre{"mpt"}, kGpt2Roles, Classes{"GPTNeoX"},
     Types{"gpt_neox falcon_mamba mamba mamba2 mpt olmo olmoe rwkv xlstm"}},
    {"BLOOM", Sort::ByteLevel, Pre{"bloom"}, Classes{"Bloom"}, Types{"bloom"}, kFourRoles,
     kNeverRebuilt},
    {"Command R", Sort::ByteLevel, Pre{"command-r"}, kCohereRoles, kAddsBos, kPadsLeft,
     Classes{"Cohere"}, Types{"cohere cohere2 aya_vision"}},
    {"Llama 4", Sort::ByteLevel, Pre{"llama4"}, Types{"llama4"}, kLlama3Roles, kAddsBos},
    {"Kimi K2", Sort::ByteLevel, Pre{"kimi-k2"}, Types{"kimi_k2"}, kKimiRoles},
    {"o200k_harmony", Sort::ByteLevel, Pre{"gpt-4o"}, Types{"gpt_oss"}, kHarmonyRoles},
    // These are known by their vocabulary alone, or have no class of their own.
    {"Llama 3", Sort::ByteLevel, Pre{"llama-bpe"}, kLlama3Roles, kAddsBos},
    {"Mistral's Tekken", Sort::ByteLevel, Pre{"tekken"}, kFourRoles, kAddsBos},
    {"Falcon", Sort::ByteLevel, Pre{"falcon"}, kEndOfText},
    {"p50k_base", Sort::ByteLevel, Pre{"gpt-2"}, kEndOfText},
    {"cl100k_base", Sort::ByteLevel, Pre{"cl100k"}, kEndOfText},
    {"o200k_base", Sort::ByteLevel, Pre{"gpt-4o"}, kEndOfText},
    {"DeepSeek-V3", Sort::ByteLevel, Pre{"deepseek-v3"}},
    {"DeepSeek LLM", Sort::ByteLevel, Pre{"deepseek-llm"}},
    {"DeepSeek Coder", Sort::ByteLevel, Pre{"deepseek-coder"}},

    // SentencePiece models whose ids are their own.
    {"Llama", Sort::PieceBpe, kLlamaRoles, kAddsBos, kPadsLeft, kObeysLegacy, Classes{"Llama"},
     Types{"llama idefics idefics2 mistral mixtral"}},
    {"Phi-3", Sort::PieceBpe, kLlamaRoles, kAddsBos, kPadsLeft, kObeysLegacy, kTokensEatSpace,
     Classes{"Llama"}, Types{"phi3"}, Architectures{"phi3"}, Rows{32064}},
    {"Code Llama", Sort::PieceBpe, Classes{"CodeLlama"}, Types{"code_llama"}, kLlamaRoles, kAddsBos,
     kPadsLeft,
     Named{"prefix_token \xE2\x96\x81<PRE> middle_token \xE2\x96\x81<MID> "
           "suffix_token \xE2\x96\x81<SUF> eot_token \xE2\x96\x81<EOT>"}},
    {"Gemma", Sort::PieceBpe, kGemmaRoles, kAddsBos, kPadsLeft, kNoPrefixSpace, Classes{"Gemma"},
     Types{"gemma diffusion_gemma gemma2 gemma3 gemma3_text gemma3n gemma3n_text recurrent_gemma "
           "shieldgemma2 t5gemma zaya"},
     Architectures{"gemma gemma2 gemma3 gemma3n gemma4 gemma-embedding"}, kNeedsBos},
    {"SigLIP 2", Sort::PieceBpe, Classes{"Siglip2"}, Types{"siglip2"}, kGemmaRoles, kLowercases,
     kPadsLeft},
    {"Ergo", Sort::PieceBpe, Classes{"Ergo"}, Types{"ergo"}, kErgoRoles},
    {"TIPSv2", Sort::PieceBpe, Classes{"Tipsv2"}, Types{"tipsv2"}, kUnkAndPad, kLowercases,
     kObeysCase, MaxLength{64}},
    {"Reformer", Sort::PieceBpe, Classes{"Reformer"}, Types{"reformer"}, kReformerRoles},
    {"ALBERT", Sort::Unigram, Classes{"Albert"}, Types{"albert yoso"}, kAlbertRoles, kAsBert,
     Edits{kPlainQuotes}, kLowercases, kStripsAccents, kObeysCase, kObeysAccents, kRebuiltAsWords},
    {"FNet", Sort::Unigram, Classes{"FNet"}, Types{"fnet"}, kAlbertRoles, kAsBert,
     Edits{kPlainQuotes}, kObeysCase, kObeysAccents},
    {"RemBERT", Sort::Unigram, Classes{"RemBert"}, Types{"rembert"}, kAlbertRoles, kAsBert,
     Edits{kPlainQuotes}, kObeysCase, kObeysAccents},
    {"XLNet", Sort::Unigram, Classes{"XLNet"}, Types{"xlnet"}, kXlnetRoles, kAsXlnet,
     Tail{kXlnetTail}, Edits{kPlainQuotes}, kStripsAccents, kObeysCase, kObeysAccents, kPadsLeft,
     kRebuiltAsWords},
    {"BigBird", Sort::Unigram, Classes{"BigBird"}, Types{"big_bird"}, kBigBirdRoles, kAsBert},
    {"DeBERTa-v2", Sort::Unigram, Classes{"DebertaV2"}, Types{"deberta-v2"}, kDebertaRoles, kAsBert,
     kObeysCase, kObeysPunctuation},
    {"BARThez", Sort::Unigram, Classes{"Barthez"}, Types{"barthez"}, kRobertaRoles, kAsRoberta},
    {"T5", Sort::Unigram, kT5Roles, kEosAfterEach, Tail{kT5Tail}, kObeysExtraIds, Classes{"T5 MT5"},
     kRebuiltAsWords,
     Types{"t5 longt5 mt5 musicgen musicgen_melody switch_transformers umt5"}},
    {"VideoPrism", Sort::Unigram, Classes{"VideoPrism"}, Types{"videoprism"}, kT5Roles,
     Tail{kT5Tail}, kObeysExtraIds},
    {"LASR", Sort::Unigram, Classes{"Lasr"}, Types{"lasr_ctc lasr_encoder"}, kT5Roles,
     kEosAfterEach, Tail{kT5Tail}, kObeysExtraIds, kCollapsesRepeats},
    {"Parakeet", Sort::Pieces, Classes{"Parakeet"}, kCollapsesRepeats,
     Types{"parakeet_ctc granite_speech5_ctc omniasr_ctc"}},
    {"Parakeet's transducers", Sort::Pieces, Classes{"Parakeet"},
     Types{"parakeet_rnnt parakeet_tdt nemotron3_5_asr nemotron_asr_streaming"}},
    {"BERT for generation", Sort::Pieces, Classes{"BertGeneration"}, Types{"bert-generation"},
     kGeneratorRoles, kTrimsDecoded},
    {"GPT-SW3", Sort::Pieces, Classes{"GPTSw3"}, Types{"gpt-sw3"}, kSw3Roles, Edits{kSw3Edits},
     kComposes},
    {"SigLIP", Sort::Pieces, Classes{"Siglip"}, Types{"siglip"}, kSiglipRoles, kEosAfterEach,
     Edits{kSiglipEdits}, kLowercases, kObeysCase, kPrefixesOnce, kRolesEatSpace, kTrimsDecoded,
     MaxLength{64}},
    {"SpeechT5", Sort::Pieces, Classes{"SpeechT5"}, Types{"speecht5"}, kFourRoles, kEosAfterAll,
     kTrimsDecoded, Conditions{kSpeechT5Conditions}},

    // SentencePiece models whose pieces get other ids.
    {"XLM-R", Sort::Unigram, kFairseqHead, kRobertaRoles, kAsRoberta, kRebuiltAsWords,
     Classes{"XLMRoberta LayoutXLM MLuke"},
     Types{"xlm-roberta gte jina_embeddings_v3 layoutxlm metaclip_2 mluke trocr xlm-roberta-xl "
           "xmod"}},
    {"CamemBERT", Sort::Unigram, Classes{"Camembert"}, Types{"camembert"}, kCamembertHead,
     kRobertaRoles, kAsRoberta, kRebuiltAsWords},
    {"XGLM", Sort::Unigram, Classes{"XGLM"}, Types{"xglm"}, kFairseqHead, Tail{kXglmTail},
     kNoMaskRoles, kAsXglm},
    {"Pegasus", Sort::Unigram, Classes{"Pegasus"}, Types{"pegasus pegasus_x"}, kPegasusHead,
     kPegasusRoles, kEosAfterAll, Conditions{kPegasusConditions}},
    {"mBART", Sort::Unigram, Classes{"MBart"}, Types{"mbart"}, kFairseqHead, kRobertaRoles,
     kMbartLanguages, kRebuiltAsWords},
    {"mBART-50", Sort::Unigram, Classes{"MBart50"}, Types{"mbart50"}, kFairseqHead, kRobertaRoles,
     kMbart50Languages},
    {"NLLB", Sort::PieceBpe, Classes{"Nllb"}, Types{"nllb nllb-moe"}, kFairseqHead, kRobertaRoles,
     kNllbLanguages},
    {"PLBart", Sort::Pieces, Classes{"PLBart"}, Types{"plbart"}, kFairseqHead, kRobertaRoles,
     kProgrammingLanguages, kTrimsDecoded},
    {"M2M100", Sort::Pieces, Classes{"M2M100"}, Types{"m2m_100"}, Numbering{"vocab.json"},
     kM2mRoles, kM2mLanguages, kTrimsDecoded},
    {"Marian", Sort::Pieces, Classes{"Marian"}, Types{"marian"}, Numbering{"vocab.json"}, kT5Roles,
     kMarianLanguages, kHasTargetModel, kTrimsDecoded, MaxLength{512}},
    {"Speech2Text", Sort::Pieces, Classes{"Speech2Text"}, Types{"speech_to_text"},
     Numbering{"vocab.json"}, kFourRoles, kSpeechLanguages, kObeysCase, kTrimsDecoded,
     Conditions{kSpeech2TextConditions}},
    {"BARTpho", Sort::Pieces, Classes{"Bartpho"}, Types{"bartpho"}, Numbering{"dict.txt"},
     kRobertaRoles, kAsRoberta, kTrimsDecoded},

    // BPE that marks where words end.
    {"GPT", Sort::WordEnds, Classes{"OpenAIGPT"}, Types{"openai-gpt"}, kUnkAlone, kLowercases},
    {"HerBERT", Sort::WordEnds, Classes{"Herbert"}, Types{"herbert"}, kHerbertRoles,
     kByBertProcessing},
    {"PhoBERT", Sort::Codes, Classes{"Phobert Bertweet"}, Types{"phobert bertweet"}, kRobertaRoles,
     kAsRoberta, Conditions{kTweetConditions}},
    {"CTRL", Sort::Codes, Classes{"CTRL"}, Types{"ctrl"}, kUnkAlone},
    {"small BlenderBot", Sort::Codes, Classes{"BlenderbotSmall"}, Types{"blenderbot-small"},
     kSmallBotRoles, kLowercases, Edits{kSmallBotEdits}},

    // Characters, residues and bytes.
    {"wav2vec2", Sort::Characters, kFourRoles, kCollapsesRepeats, Named{"word_delimiter_token |"},
     Classes{"Wav2Vec2CTC Wav2Vec2"},
     Types{"wav2vec2 data2vec-audio hubert sew sew-d unispeech unispeech-sat wav2vec2-bert "
           "wav2vec2-conformer wavlm"}},
    {"VITS", Sort::Characters, Classes{"Vits"}, Types{"vits"}, kUnkAndPad, kPutsBlanks,
     Conditions{kVitsConditions}},
    {"MGP-STR", Sort::Characters, Classes{"Mgpstr"}, Types{"mgp-str"}, kMgpRoles},
    {"ESM", Sort::Residues, Classes{"Esm"}, Types{"esm"}, kEsmRoles, kAsEsm},
    {"ByT5", Sort::Bytes, Classes{"ByT5"}, Types{"byt5"}, kByt5Head, Tail{kByt5Tail},
     kObeysExtraIds, kT5Roles, kEosAfterEach, kRolesEatSpace},
    {"Perceiver", Sort::Bytes, Classes{"Perceiver"}, Types{"perceiver"}, kPerceiverHead,
     kPerceiverRoles, kAsUntypedBert, MaxLength{2048}},
    {"Dia", Sort::Bytes, Classes{"Dia"}, Types{"dia"}, Tail{kDiaTail}, kDiaRoles},
    {"CANINE", Sort::CodePoints, Classes{"Canine"}, Types{"canine"}, kCanineRoles, kAsUntypedBert,
     MaxLength{2048}},

    // Refused, unless a tokenizer.json stands in for the class.
    {"XLM", Sort::Own, Classes{"XLM Flaubert FSMT"}, Types{"xlm flaubert fsmt"}, kXlmRoles,
     Needs{"the Moses word segmenter"}},
    {"BioGPT", Sort::Own, Classes{"BioGpt"}, Types{"biogpt"}, kM2mRoles,
     Needs{"the Moses word segmenter"}},
    {"RoFormer", Sort::Own, Classes{"RoFormer"}, Types{"roformer"}, kBertRoles,
     Needs{"the jieba word segmenter"}},
    {"CPM", Sort::Own, Classes{"Cpm CpmAnt"}, Types{"cpm cpmant"},
     Needs{"the jieba word segmenter"}},
    {"phoneme models", Sort::Own, Classes{"Wav2Vec2PhonemeCTC FastSpeech2Conformer"},
     Types{"wav2vec2_phoneme fastspeech2_conformer"}, Needs{"a phonemizer (eSpeak or g2p_en)"}},
    {"CLVP", Sort::Own, Classes{"Clvp"}, Types{"clvp"}, Needs{"numbers spelled out in English"}},
    {"Japanese GPT-NeoX", Sort::Own, Classes{"GPTNeoXJapanese"}, Types{"gpt_neox_japanese"},
     Needs{"its own search through the spellings of Japanese words and emoji"}},
    {"MyT5", Sort::Own, Classes{"MyT5"}, Types{"myt5"},
     Needs{"its own rewriting of bytes by morphemes"}},
    {"Pop2Piano", Sort::Own, Classes{"Pop2Piano"}, Types{"pop2piano"},
     Needs{"notes of music, and takes no text"}},
    {"RAG", Sort::Own, Classes{"Rag"}, Types{"rag"},
     Needs{"two tokenizers, each of which has a subfolder to load"}},
    {"Nougat", Sort::Own, Classes{"Nougat"}, Types{"nougat pp_formulanet"}, kFourRoles,
     Needs{"stages of its own"}},
    {"UDOP", Sort::Own, Classes{"Udop"}, Types{"udop"}, kUdopRoles,
     Needs{"tokens that only its code lists"}},
    {"ESM C", Sort::Own, Classes{"Esmc"}, Types{"esmc esmfold2"}, kEsmRoles,
     Needs{"tokens that only its code lists"}},
    {"SeamlessM4T", Sort::Own, Classes{"SeamlessM4T"}, Types{"seamless_m4t seamless_m4t_v2"},
     kNoMaskRoles, kSeamlessLanguages, Needs{"tokens that only its code lists"}},
};

/// Models that are published with a class that does not fit them, which transformers 5 ignores.
inline constexpr Words kTypesThatOverruleClass =
    "arctic chatlm cohere_asr deepseek_v2 deepseek_v3 deepseek_v32 deepseek_v4 deepseek_vl_v2 "
    "ernie4_5 ernie4_5_moe fuyu gpt_bigcode granite granitemoe granitemoehybrid granitemoeshared "
    "h2ovl_chat hyperclovax hyperclovax_vlm internlm2 internlm3 iquestcoder jamba llava llava_next "
    "minicpm3 minicpmv minimax_m2 ministral mistral mistral3 mixtral modernbert modernbert-decoder "
    "molmo molmo2 nemotron nvfp4 olmo2 olmo3 opencua openvla paddleocr_vl phi3 phi3_v phimoe qwen2 "
    "smolvlm stablelm step3_vl vipllava";
// clang-format on

/// In a constant, a title that no row has does not compile.
constexpr const Family& titled(std::string_view title) {
  const Family* family = kAll;
  while (family->title != title) ++family;
  return *family;
}

// The rows that content alone can show.
inline constexpr const Family& kBert = titled("BERT");
inline constexpr const Family& kMpnet = titled("MPNet");
inline constexpr const Family& kRoberta = titled("RoBERTa");
inline constexpr const Family& kClip = titled("CLIP");
inline constexpr const Family& kTekken = titled("Mistral's Tekken");
inline constexpr const Family& kDeepSeek3 = titled("DeepSeek-V3");
inline constexpr const Family& kT5 = titled("T5");
inline constexpr const Family& kXlmRoberta = titled("XLM-R");
inline constexpr const Family& kCamembert = titled("CamemBERT");

/// The row that one of tiktoken's names for an encoding stands for, such as "o200k_harmony"; or
/// null.
inline const Family* of_encoding(std::string_view name) {
  for (const Family& family : kAll) {
    if (family.title == name && name.find('_') != name.npos) return &family;
  }
  return nullptr;
}

/// The first row that has this class, which some row must have.
inline const Family& own_row_of(std::string_view name) {
  return *std::find_if(std::begin(kAll), std::end(kAll),
                       [name](const Family& row) { return row.classes.has(name); });
}

/// Null if no row has this general.architecture.
inline const Family* of_architecture(std::string_view name) {
  for (const Family& family : kAll) {
    if (family.architectures.has(name)) return &family;
  }
  return nullptr;
}

}  // namespace families

}  // namespace tokload::TOKLOAD_DETAIL
