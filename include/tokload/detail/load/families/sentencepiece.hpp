// What models build around a SentencePiece model, and only their sidecars show: shifted ids,
// tokens after the pieces, and framing.
#pragma once

#include <string_view>
#include <vector>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

struct PieceFamily {
  enum class Extra : std::uint8_t {
    None,
    Mask,            ///< <mask> follows the pieces.
    Languages,       ///< Language codes follow them, and then <mask>.
    Sentinels,       ///< <extra_id_N> follow them, counting down.
    Tidying,         ///< Quotes, accents and case are normalized before the model's own rules.
    UncasedTidying,  ///< The same, and the case is lowered unless the config says otherwise.
  };

  const char* title;
  NameList<5> model_types;
  NameList<2> classes;
  RoleSpellings roles;
  Extra extra = Extra::None;
  /// It is filled with CLS, SEP and the source language. If null, texts get BOS or EOS.
  const framings::Shape* framing = nullptr;
  /// Tokens that take the place of the first `dropped` pieces.
  NameList<5> head = {};
  std::uint8_t dropped = 0;
  std::uint8_t languages = 0;  ///< How many of mBART's codes it has.
};

namespace piece_families {

using Extra = PieceFamily::Extra;
inline constexpr RoleSpellings kFairseqRoles{"<s>",    "</s>", "<unk>", "<pad>",
                                             "<mask>", "<s>",  "</s>"};
inline constexpr NameList<5> kFairseqHead{"<s>", "<pad>", "</s>", "<unk>"};

// clang-format off
inline constexpr PieceFamily kAll[] = {
    {"XLM-R", {"xlm-roberta", "xlm-roberta-xl", "xmod"}, {"XLMRoberta"}, kFairseqRoles, Extra::Mask,
     &framings::kRoberta, kFairseqHead, 3},
    {"CamemBERT", {"camembert"}, {"Camembert"}, kFairseqRoles, Extra::Mask,
     &framings::kRoberta, {"<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED"}, 1},
    {"mBART", {}, {"MBart"}, kFairseqRoles, Extra::Languages,
     &framings::kLanguageLast, kFairseqHead, 3, 25},
    {"mBART-50", {}, {"MBart50"}, kFairseqRoles, Extra::Languages,
     &framings::kLanguageFirst, kFairseqHead, 3, 52},
    {"NLLB", {}, {"Nllb"}, kFairseqRoles, Extra::Languages,
     &framings::kLanguageFirst, kFairseqHead, 3},
    {"T5", {"t5", "mt5", "umt5", "longt5", "switch_transformers"}, {"T5", "MT5"},
     {"", "</s>", "<unk>", "<pad>"}, Extra::Sentinels},
    {"ALBERT", {"albert"}, {"Albert"},
     {"[CLS]", "[SEP]", "<unk>", "<pad>", "[MASK]", "[CLS]", "[SEP]"}, Extra::UncasedTidying,
     &framings::kBert},
    {"XLNet", {"xlnet"}, {"XLNet"},
     {"<s>", "</s>", "<unk>", "<pad>", "<mask>", "<cls>", "<sep>"}, Extra::Tidying,
     &framings::kXlnet},
    {"DeBERTa-v2", {"deberta-v2"}, {"DebertaV2"},
     {"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]", "[CLS]", "[SEP]"}, Extra::None,
     &framings::kBert},
};
// clang-format on

/// Classes that renumber the pieces in other ways: by their own rules, or by a vocab.json.
inline constexpr std::string_view kRenumbering[] = {"Bartpho", "PLBart", "Pegasus", "SeamlessM4T",
                                                    "XGLM"};
inline constexpr std::string_view kRenumberingByFile[] = {"M2M100", "Marian", "Speech2Text"};

inline constexpr std::string_view kMbartLanguages[] = {
    "ar_AR", "cs_CZ", "de_DE", "en_XX", "es_XX", "et_EE", "fi_FI", "fr_XX", "gu_IN",
    "hi_IN", "it_IT", "ja_XX", "kk_KZ", "ko_KR", "lt_LT", "lv_LV", "my_MM", "ne_NP",
    "nl_XX", "ro_RO", "ru_RU", "si_LK", "tr_TR", "vi_VN", "zh_CN", "af_ZA", "az_AZ",
    "bn_IN", "fa_IR", "he_IL", "hr_HR", "id_ID", "ka_GE", "km_KH", "mk_MK", "ml_IN",
    "mn_MN", "mr_IN", "pl_PL", "ps_AF", "pt_XX", "sv_SE", "sw_KE", "ta_IN", "te_IN",
    "th_TH", "tl_XX", "uk_UA", "ur_PK", "xh_ZA", "gl_ES", "sl_SI"};

}  // namespace piece_families

/// The special tokens that follow the pieces.
TOKLOAD_COLD inline Status add_extra_tokens(Spec& spec, const PieceFamily& family,
                                            const Source& source) {
  using Extra = PieceFamily::Extra;
  std::vector<TokenRequest> requests;
  if (family.extra == Extra::Sentinels && spec.vocabulary.find("<extra_id_0>") == kNoToken) {
    const Json& stated = source.config("extra_ids");
    const std::int64_t count = stated ? whole_number(stated).value_or(-1) : 100;
    if (static_cast<std::uint64_t>(count) > limits::kReservedIds) {
      return fail_field(ErrorCode::LimitExceeded, "tokenizer_config.json: extra_ids",
                        {"must be from 0 to ", limits::kReservedIds});
    }
    for (std::int64_t number = count; number-- > 0;) {
      requests.push_back(special_token(concat({"<extra_id_", number, ">"})));
    }
  }
  if (family.extra == Extra::Languages) {
    for (const std::string_view code :
         Names(piece_families::kMbartLanguages).first(family.languages)) {
      requests.push_back(special_token(code));
    }
    const Json& listed = applying::named_token(source.sidecars, "additional_special_tokens");
    for (const Json& code : family.languages == 0 ? listed : Json::absent()) {
      requests.push_back(special_token(applying::content_of(code)));
    }
  }
  if (family.extra == Extra::Mask || family.extra == Extra::Languages) {
    requests.push_back(special_token("<mask>"));
    requests.back().lstrip = true;
  }
  return add_tokens(spec, std::move(requests));
}

inline void add_tidying(Spec& spec, const PieceFamily& family, const Source& source) {
  const bool is_uncased = family.extra == PieceFamily::Extra::UncasedTidying;
  if (!is_uncased && family.extra != PieceFamily::Extra::Tidying) return;
  spec.normalizers.push_back(replace_text("``", "\""));
  spec.normalizers.push_back(replace_text("''", "\""));
  if (!source.config("keep_accents").bool_or(false)) {
    spec.normalizers.push_back(spec::UnicodeForm::Nfkd);
    spec.normalizers.push_back(spec::StripAccents{});
  }
  if (source.config("do_lower_case").bool_or(is_uncased)) {
    spec.normalizers.push_back(spec::Lowercase{});
  }
}

TOKLOAD_COLD inline void add_family_framing(Spec& spec, const PieceFamily& family,
                                            const Source& source) {
  if (family.framing == nullptr) return source.frame(spec, false, true);
  std::string_view language = source.config("src_lang").string();
  if (language.empty()) language = family.languages != 0 ? "en_XX" : "eng_Latn";
  spec.processors.push_back(make_framing(*family.framing, spec.roles.cls, spec.roles.sep,
                                         TokenTable(spec).find(language)));
}

}  // namespace tokload::TOKLOAD_DETAIL
