// The stages of tokenizer.json, in the spellings of every version.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/json_file.hpp"
#include "tokload/detail/load/families/usual_framing.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/base64.hpp"

namespace tokload::TOKLOAD_DETAIL::json_stages {

using namespace spec;

/// A field that tells a stage's type where the file does not. The first that is present decides.
struct Shape {
  std::string_view field, type;
};

inline constexpr Shape kNormalizerShapes[] = {
    {"clean_text", "BertNormalizer"},        {"strip_left", "Strip"}, {"normalizers", "Sequence"},
    {"precompiled_charsmap", "Precompiled"}, {"pattern", "Replace"},  {"prepend", "Prepend"},
};
inline constexpr Shape kProcessorShapes[] = {
    {"sep", "BertProcessing"}, {"single", "TemplateProcessing"}, {"processors", "Sequence"}};
inline constexpr Shape kDecoderShapes[] = {
    {"suffix", "BPEDecoder"}, {"prefix", "WordPiece"}, {"pad_token", "CTC"},
    {"pattern", "Replace"},   {"start", "Strip"},
};

inline std::string type_of(const Fields& stage, Span<const Shape> shapes) {
  for (const Shape& shape : shapes) {
    if (!stage.has("type") && stage.has(shape.field)) return std::string(shape.type);
  }
  return stage.text("type");
}

inline void refuse_type(const Fields& stage, std::string_view type) {
  stage.refuse("", concat({"has the unknown type ", quote(type)}), ErrorCode::Unsupported);
}

inline Pattern read_pattern(const Fields& stage) {
  const Fields pattern = stage.object("pattern");
  if (pattern["Regex"].is_object()) {
    const Fields regex = pattern.object("Regex");
    const bool is_fancy = regex.choice<bool>("syntax", {"oniguruma", "fancy_regex"});
    return {regex.text("pattern"),
            is_fancy ? Pattern::Syntax::Tiktoken : Pattern::Syntax::FancyOniguruma};
  }
  if (pattern.has("Regex")) return {pattern.text("Regex"), Pattern::Syntax::Oniguruma};
  return {pattern.text("String"), Pattern::Syntax::Literal};
}

inline Replace read_replace(const Fields& stage) {
  return {read_pattern(stage), stage.text("content")};
}

inline ByteLevel read_byte_level(const Fields& stage) {
  return {stage.flag("add_prefix_space"), stage.flag("trim_offsets", true),
          stage.flag("use_regex", true)};
}

inline spec::Metaspace::Prepend read_prepend(const Fields& stage, std::string_view name) {
  return stage.choice<spec::Metaspace::Prepend>(name, {"always", "first", "never"});
}

inline spec::Metaspace read_metaspace(const Fields& stage) {
  const bool prefixes = stage.flag("add_prefix_space", true);
  auto prepend = prefixes ? spec::Metaspace::Prepend::Always : spec::Metaspace::Prepend::Never;
  if (stage.has("prepend_scheme")) prepend = read_prepend(stage, "prepend_scheme");
  if (!prefixes && prepend != spec::Metaspace::Prepend::Never) {
    stage.refuse("add_prefix_space", "is false, which contradicts prepend_scheme");
  }
  return {stage.character("replacement"), prepend, stage.flag("split", true)};
}

TOKLOAD_COLD inline Behavior read_behavior(const Fields& stage) {
  if (!stage.has("behavior")) return Behavior::Isolated;
  return stage.choice<Behavior>(
      "behavior", {"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"});
}

TOKLOAD_COLD inline spec::Normalizer read_normalizer(const Fields& stage, std::string_view type) {
  if (type == "NFC") return UnicodeForm::Nfc;
  if (type == "NFD") return UnicodeForm::Nfd;
  if (type == "NFKC") return UnicodeForm::Nfkc;
  if (type == "NFKD") return UnicodeForm::Nfkd;
  if (type == "Lowercase") return Lowercase{};
  if (type == "StripAccents") return StripAccents{};
  if (type == "Nmt") return Nmt{};
  if (type == "ByteLevel") return ByteLevel{};
  if (type == "Strip") return Strip{stage.flag("strip_left"), stage.flag("strip_right")};
  if (type == "Prepend") return Prepend{stage.text("prepend")};
  if (type == "Replace") return read_replace(stage);
  if (type == "Precompiled") {
    constexpr std::string_view kField = "precompiled_charsmap";
    Buffer<char> charsmap;
    if (stage.has(kField) &&
        !(stage[kField].is_string() && decode_base64(stage[kField].text(), charsmap))) {
      stage.refuse(kField, "is not base64");
    }
    return Precompiled{std::move(charsmap)};
  }
  if (type == "BertNormalizer" || type == "Bert") {
    const bool lowercase = stage.flag("lowercase");
    return BertNormalizer{stage.flag("clean_text"), stage.flag("handle_chinese_chars"),
                          stage.flag("strip_accents", lowercase), lowercase};
  }
  refuse_type(stage, type);
  return {};
}

TOKLOAD_COLD inline spec::PreTokenizer read_pre_tokenizer(const Fields& stage,
                                                          std::string_view type, Edition edition) {
  if (type == "Whitespace") return Whitespace{};
  if (type == "WhitespaceSplit") return WhitespaceSplit{};
  if (type == "BertPreTokenizer") return BertPreTokenizer{};
  if (type == "UnicodeScripts") return spec::UnicodeScripts{};
  if (type == "ByteLevel") return read_byte_level(stage);
  if (type == "Metaspace") return read_metaspace(stage);
  if (type == "Split")
    return spec::Split{read_pattern(stage), read_behavior(stage), stage.flag("invert", false)};
  if (type == "Punctuation") return Punctuation{read_behavior(stage)};
  if (type == "Digits") return Digits{stage.flag("individual_digits", false)};
  if (type == "CharDelimiterSplit") return CharDelimiterSplit{stage.character("delimiter")};
  if (type == "FixedLength") {
    const std::uint32_t length = stage.count("length", spec::FixedLength{}.length);
    if (length == 0 && edition == Edition::Tokenizers0) stage.refuse("length", "must not be 0");
    return spec::FixedLength{length == 0 ? UINT32_MAX : length};
  }
  refuse_type(stage, type);
  return {};
}

TOKLOAD_COLD inline spec::Decoder read_decoder(const Fields& stage, std::string_view type) {
  if (type == "ByteLevel") return ByteLevel{stage.flag("add_prefix_space", true)};
  if (type == "Metaspace") return read_metaspace(stage);
  if (type == "Replace") return read_replace(stage);
  if (type == "Fuse") return Fuse{};
  if (type == "ByteFallback") return ByteFallback{};
  if (type == "WordPiece")
    return spec::WordPieceDecoder{stage.text("prefix"), stage.flag("cleanup")};
  if (type == "BPEDecoder") return spec::BpeDecoder{stage.text("suffix")};
  if (type == "Strip") {
    return spec::StripDecoder{stage.character("content"), stage.count("start"),
                              stage.count("stop")};
  }
  if (type == "CTC") {
    return spec::CtcDecoder{stage.text("pad_token"), stage.text("word_delimiter_token"),
                            stage.flag("cleanup")};
  }
  refuse_type(stage, type);
  return {};
}

TOKLOAD_COLD inline std::vector<Template::Item> read_template_items(const Fields& stage,
                                                                    std::string_view name) {
  using Kind = Template::Item::Kind;
  std::vector<Template::Item> items;
  const auto is_full = [&](std::size_t count) {
    if (count <= limits::kTemplateItems) return false;
    stage.refuse(name, concat({"has more than ", limits::kTemplateItems, " items"}),
                 ErrorCode::LimitExceeded);
    return true;
  };
  std::size_t position = 0;
  for (const Json& json : stage.array(name)) {
    const Fields item = stage.item(name, position++, json);
    // Version 1.0 wraps the fields of an item, and lists ids apart under a name.
    const bool is_flat = item.has("seq") || item.has("ids");
    const bool is_text = item.has(is_flat ? "seq" : "Sequence");
    const Fields piece = is_flat ? item : item.object(is_text ? "Sequence" : "SpecialToken");
    const std::uint32_t type_id = is_flat ? piece.count("type_id", 0) : piece.count("type_id");
    if (is_text) {
      const std::string_view field = is_flat ? "seq" : "id";
      const bool second = piece.choice<bool>(field, {"A", "B"});
      if (second && name == "single") piece.refuse(field, "names a second text");
      items.push_back({second ? Kind::Second : Kind::First, kNoToken, type_id});
    } else if (is_flat) {
      for (const Json& id : piece.array("ids"))
        items.push_back({Kind::Token, piece.id("ids", id), type_id});
    } else {
      const std::string key = piece.text("id");
      const Json& ids = stage["special_tokens"][key]["ids"];
      if (!ids.is_array()) stage.refuse("special_tokens", concat({"has no ids for ", quote(key)}));
      for (const Json& id : ids) items.push_back({Kind::Token, piece.id("id", id), type_id});
    }
    if (is_full(std::max(position, items.size()))) break;
  }
  return items;
}

TOKLOAD_COLD inline void read_processor(const Fields& stage, std::string_view type, Spec& spec) {
  if (type == "ByteLevel") {
    spec.processors.emplace_back(read_byte_level(stage));
  } else if (type == "TemplateProcessing") {
    Template framing{read_template_items(stage, "single"), {}};
    if (stage.has("pair")) framing.pair = read_template_items(stage, "pair");
    spec.processors.emplace_back(std::move(framing));
  } else if (type == "BertProcessing" || type == "RobertaProcessing") {
    const TokenId cls = stage.id("cls", stage["cls"].at(1));
    const TokenId sep = stage.id("sep", stage["sep"].at(1));
    // `tokenizers` tells these two apart by their fields, whatever the type says.
    if (stage.has("trim_offsets") && stage.has("add_prefix_space")) {
      spec.processors.emplace_back(read_byte_level(stage));
      spec.processors.emplace_back(roberta_framing(cls, sep));
    } else {
      spec.processors.emplace_back(bert_framing(cls, sep));
    }
  } else {
    refuse_type(stage, type);
  }
}

/// How one of the four lists of stages is written.
struct StageList {
  std::string_view field, sequence_field;
  Span<const Shape> shapes;
  void (*read)(const Fields& stage, std::string_view type, Spec& spec);
};

inline constexpr StageList kStageLists[] = {
    {"normalizer", "normalizers", kNormalizerShapes,
     [](const Fields& stage, std::string_view type, Spec& spec) {
       spec.normalizers.push_back(read_normalizer(stage, type));
     }},
    {"pre_tokenizer",
     "pretokenizers",
     {},
     [](const Fields& stage, std::string_view type, Spec& spec) {
       spec.pre_tokenizers.push_back(read_pre_tokenizer(stage, type, spec.edition));
     }},
    {"post_processor", "processors", kProcessorShapes, read_processor},
    {"decoder", "decoders", kDecoderShapes,
     [](const Fields& stage, std::string_view type, Spec& spec) {
       spec.decoders.push_back(read_decoder(stage, type));
     }},
};

/// Reads a stage, or each of a Sequence. The JSON's own limit on nesting bounds the recursion.
TOKLOAD_COLD inline void read_stage(const StageList& list, const Fields& stage, Spec& spec,
                                    std::size_t& count) {
  const std::string type = type_of(stage, list.shapes);
  if (type != "Sequence") {
    // To `tokenizers` 1.0, an empty text matches nowhere.
    const Json& literal = stage["pattern"]["String"];
    if (spec.edition == Edition::Tokenizers1 && literal.is_string() && literal.text().empty())
      return;
    if (++count <= limits::kStages) return list.read(stage, type, spec);
    return stage.refuse("", concat({"is past the limit of ", limits::kStages, " stages"}),
                        ErrorCode::LimitExceeded);
  }
  std::size_t position = 0;
  for (const Json& item : stage.array(list.sequence_field)) {
    if (stage.failed()) return;
    read_stage(list, stage.item(list.sequence_field, position++, item), spec, count);
  }
}

TOKLOAD_COLD inline void read_all(const Fields& root, Spec& spec) {
  for (const StageList& list : kStageLists) {
    std::size_t count = 0;
    if (root.has(list.field)) read_stage(list, root.object(list.field), spec, count);
  }
  if (!root.has("decoder")) spec.decoders.emplace_back(JoinWithSpaces{});
}

}  // namespace tokload::TOKLOAD_DETAIL::json_stages
