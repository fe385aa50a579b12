// The parts that rows of the table of families share, or that are too long to stand in one.
#pragma once

#include "tokload/detail/load/families/family.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace families {

// clang-format off
// Roles:                                     bos, eos, unk, pad, mask, cls, sep
inline constexpr RoleSpellings kBertRoles    {{}, {}, "[UNK]", "[PAD]", "[MASK]", "[CLS]", "[SEP]"};
inline constexpr RoleSpellings kProphetRoles {{}, {}, "[UNK]", "[PAD]", "[MASK]", {}, "[SEP]"};
inline constexpr RoleSpellings kDebertaRoles {"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]", "[CLS]",
                                              "[SEP]"};
inline constexpr RoleSpellings kAlbertRoles  {"[CLS]", "[SEP]", "<unk>", "<pad>", "[MASK]", "[CLS]",
                                              "[SEP]"};
inline constexpr RoleSpellings kBigBirdRoles {"<s>", "</s>", "<unk>", "<pad>", "[MASK]", "[CLS]",
                                              "[SEP]"};
inline constexpr RoleSpellings kXlnetRoles   {"<s>", "</s>", "<unk>", "<pad>", "<mask>", "<cls>",
                                              "<sep>"};
inline constexpr RoleSpellings kRobertaRoles {"<s>", "</s>", "<unk>", "<pad>", "<mask>", "<s>",
                                              "</s>"};
inline constexpr RoleSpellings kMpnetRoles   {"<s>", "</s>", "[UNK]", "<pad>", "<mask>", "<s>",
                                              "</s>"};
inline constexpr RoleSpellings kHerbertRoles {{}, {}, "<unk>", "<pad>", "<mask>", "<s>", "</s>"};
inline constexpr RoleSpellings kXlmRoles     {"<s>", {}, "<unk>", "<pad>", "<special1>", "</s>",
                                              "</s>"};
inline constexpr RoleSpellings kNoMaskRoles  {"<s>", "</s>", "<unk>", "<pad>", {}, "<s>", "</s>"};
inline constexpr RoleSpellings kM2mRoles     {"<s>", "</s>", "<unk>", "<pad>", {}, {}, "</s>"};
inline constexpr RoleSpellings kGeneratorRoles{"<s>", "</s>", "<unk>", "<pad>", {}, {}, "<::::>"};
inline constexpr RoleSpellings kFourRoles    {"<s>", "</s>", "<unk>", "<pad>"};
inline constexpr RoleSpellings kLlamaRoles   {"<s>", "</s>", "<unk>"};
inline constexpr RoleSpellings kT5Roles      {{}, "</s>", "<unk>", "<pad>"};
inline constexpr RoleSpellings kUdopRoles    {{}, "</s>", "<unk>", "<pad>", {}, {}, "</s>"};
inline constexpr RoleSpellings kPegasusRoles {{}, "</s>", "<unk>", "<pad>", "<mask_2>"};
inline constexpr RoleSpellings kReformerRoles{{}, "</s>", "<unk>"};
inline constexpr RoleSpellings kSiglipRoles  {{}, "</s>", "<unk>", "</s>"};
inline constexpr RoleSpellings kUnkAndPad    {{}, {}, "<unk>", "<pad>"};
inline constexpr RoleSpellings kUnkAlone     {{}, {}, "<unk>"};
inline constexpr RoleSpellings kGemmaRoles   {"<bos>", "<eos>", "<unk>", "<pad>"};
inline constexpr RoleSpellings kErgoRoles    {"<bos>", "<ctrl100>", "<unk>", "<pad>"};
inline constexpr RoleSpellings kSw3Roles     {"<s>", "<|endoftext|>", "<unk>", "<pad>"};
inline constexpr RoleSpellings kGpt2Roles    {"<|endoftext|>", "<|endoftext|>", "<|endoftext|>"};
inline constexpr RoleSpellings kEndOfText    {{}, "<|endoftext|>"};
inline constexpr RoleSpellings kQwenRoles    {{}, "<|endoftext|>", "<|endoftext|>",
                                              "<|endoftext|>"};
inline constexpr RoleSpellings kClipRoles    {"<|startoftext|>", "<|endoftext|>", "<|endoftext|>",
                                              "<|endoftext|>"};
inline constexpr RoleSpellings kOptRoles     {"</s>", "</s>", "</s>", "<pad>"};
inline constexpr RoleSpellings kLlama3Roles  {"<|begin_of_text|>", "<|end_of_text|>"};
inline constexpr RoleSpellings kHarmonyRoles {"<|startoftext|>", "<|return|>", {}, "<|endoftext|>"};
inline constexpr RoleSpellings kKimiRoles    {"[BOS]", "[EOS]", "[UNK]", "[PAD]"};
inline constexpr RoleSpellings kCohereRoles  {"<BOS_TOKEN>", "<|END_OF_TURN_TOKEN|>", "<UNK>",
                                              "<PAD>"};
inline constexpr RoleSpellings kSmallBotRoles{"__start__", "__end__", "__unk__", "__null__"};
inline constexpr RoleSpellings kEsmRoles     {{}, "<eos>", "<unk>", "<pad>", "<mask>", "<cls>"};
inline constexpr RoleSpellings kMgpRoles     {"[GO]", "[s]", "[GO]", "[GO]"};
inline constexpr RoleSpellings kDiaRoles     {{}, {}, "<pad>", "<pad>"};
inline constexpr RoleSpellings kPerceiverRoles{"[BOS]", "[EOS]", {}, "[PAD]", "[MASK]", "[CLS]",
                                               "[SEP]"};
/// U+E000, U+E001 and U+E003. Its pad token is U+0000, which the empty text stands for.
inline constexpr RoleSpellings kCanineRoles  {"\xEE\x80\x80", "\xEE\x80\x81", {}, "",
                                              "\xEE\x80\x83", "\xEE\x80\x80", "\xEE\x80\x81"};

using Origin = spec::Template::Origin;
inline constexpr Frame kAsBert{&framings::kBert};
inline constexpr Frame kAsUntypedBert{&framings::kUntypedBert};
inline constexpr Frame kAsRoberta{&framings::kRoberta};
inline constexpr Frame kByBertProcessing{&framings::kBert, &Roles::cls, &Roles::sep,
                                         Origin::BertProcessing};
inline constexpr Frame kByRobertaProcessing{&framings::kRoberta, &Roles::cls, &Roles::sep,
                                            Origin::RobertaProcessing};
inline constexpr Frame kAsClip{&framings::kRoberta, &Roles::bos, &Roles::eos,
                               Origin::RobertaProcessing};
inline constexpr Frame kAsEsm{&framings::kUntypedBert, &Roles::cls, &Roles::eos};
inline constexpr Frame kAsFunnel{&framings::kFunnel};
inline constexpr Frame kAsSplinter{&framings::kSplinter, &Roles::cls, &Roles::sep,
                                   Origin::TemplateProcessing, "[QUESTION] ."};
inline constexpr Frame kAsXlnet{&framings::kXlnet};
inline constexpr Frame kAsXglm{&framings::kXglm};
inline constexpr Frame kAsProphet{&framings::kCloseEachTyped};
inline constexpr Frame kEosAfterEach{&framings::kCloseEach, &Roles::bos, &Roles::eos};
inline constexpr Frame kEosAfterAll{&framings::kCloseAll, &Roles::bos, &Roles::eos};
inline constexpr Frame kEosAfterOne{&framings::kCloseSingle, &Roles::bos, &Roles::eos};

inline constexpr Edit kPlainQuotes[] = {{"``", "\""}, {"''", "\""}};
/// Punctuation goes. At the start it leaves a space, so that the first word still gets its mark.
inline constexpr Edit kSiglipEdits[] = {
    {R"(\A[\s!-/:-@\[-`{-~]+(?=\S))", " "}, {R"([!-/:-@\[-`{-~])", ""}, {R"(\s+)", " "},
    {R"( \z)", ""}};
inline constexpr Edit kSw3Edits[] = {
    {R"([\x00-\x08\x0B-\x1F\x7F-\x{A0}\x{AD}\x{200B}])", ""},
    {R"([\x{2002}\x{2003}\x{2005}\x{2008}-\x{200A}\x{202F}\x{3000}\x{FFFC}])", " "}};
inline constexpr Edit kSmallBotEdits[] = {
    {R"((?<=\S)\n)", " __newln__ "}, {R"((?=[.,!?()'])|(?<='))", " "}};

inline constexpr SpecialTokens kFairseqTokens[] = {"<s>", "<pad>", "</s>", "<unk>"};
inline constexpr SpecialTokens kCamembertTokens[] = {
    "<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"};
inline constexpr SpecialTokens kPegasusTokens[] = {
    "<pad>", "</s>", "<mask_1>", "<mask_2>", {"<unk_", 2, 102, ">"}};
inline constexpr SpecialTokens kByt5Tokens[] = {"<pad>", "</s>", "<unk>"};
inline constexpr SpecialTokens kPerceiverTokens[] = {
    "[PAD]", "[BOS]", "[EOS]", "[MASK]", "[CLS]", "[SEP]"};
inline constexpr Head kFairseqHead{kFairseqTokens, "<unk> <s> </s>"};
inline constexpr Head kCamembertHead{kCamembertTokens, "<unk>"};
inline constexpr Head kPegasusHead{kPegasusTokens, "<pad> </s>"};
inline constexpr Head kByt5Head{kByt5Tokens};
inline constexpr Head kPerceiverHead{kPerceiverTokens};

inline constexpr SpecialTokens kT5Tail[] = {{"<extra_id_", 99, 0, ">"}};
inline constexpr SpecialTokens kByt5Tail[] = {{"<extra_id_", 0, 124, ">"}};
inline constexpr SpecialTokens kXglmTail[] = {{"<madeupword", 0, 6, ">"}};
inline constexpr SpecialTokens kXlnetTail[] = {"<sep>", "<pad>", "<cls>", "<mask>", "<eop>", "<eod>"};
inline constexpr SpecialTokens kDiaTail[] = {{"<pad>", 0}, {"[S1]", 1}, {"[S2]", 2}};

inline constexpr Condition kJapaneseConditions[] = {
    {"word_tokenizer_type", "basic", true, "a Japanese dictionary (MeCab, Sudachi or Juman++)"},
    {"subword_tokenizer_type", "wordpiece character", true, "words cut before SentencePiece"},
    {"do_word_tokenize", "true", true, "text that is not cut into words"},
    {"do_subword_tokenize", "true", true, "words that are not cut into pieces"}};
inline constexpr Condition kVitsConditions[] = {
    {"phonemize", "false", false, "a phonemizer (eSpeak)"},
    {"is_uroman", "false", true, "a romanizer (uroman)"}};
inline constexpr Condition kSpeechT5Conditions[] = {
    {"normalize", "false", true, "numbers spelled out in English"}};
inline constexpr Condition kSpeech2TextConditions[] = {
    {"do_upper_case", "false", true, "decoded text turned into capitals"}};
inline constexpr Condition kTweetConditions[] = {
    {"normalization", "false", true, "a segmenter for tweets (NLTK's) and the names of emoji"}};
inline constexpr Condition kPegasusConditions[] = {
    {"offset", "103", true, "another numbering of its pieces"}};
// clang-format on

}  // namespace families

}  // namespace tokload::TOKLOAD_DETAIL
