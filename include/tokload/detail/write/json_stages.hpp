// The stages of a Spec as tokenizer.json writes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/base64.hpp"
#include "tokload/detail/support/json_builder.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"
#include "tokload/detail/write/pattern_spelling.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// What a format cannot express, each as a phrase that can follow "cannot express".
using Losses = std::vector<std::string>;

/// Each call appends what stands for one stage of a Spec: none, one or several of tokenizer.json's.
class JsonStages {
 public:
  JsonStages(const Spec& spec, Losses& losses) : spec_(spec), tokens_(spec), losses_(losses) {}

  /// One stage as itself, several as a Sequence under `list_name`, and none as null.
  template <class Stage>
  JsonText write(const std::vector<Stage>& stages, std::string_view list_name) {
    is_normalizer_ = std::is_same_v<Stage, spec::Normalizer>;
    written_.clear();
    for (const Stage& stage : stages)
      std::visit([this](const auto& any) { this->add(any); }, stage);
    const bool is_decoder = std::is_same_v<Stage, spec::Decoder>;  // For which null means spaces.
    if (written_.size() == 1) return written_[0];
    if (written_.empty() && !(is_decoder && stages.empty())) return {};
    return JsonText::object({{"type", "Sequence"}, {list_name, JsonText::array(written_)}});
  }

 private:
  using Members = std::vector<JsonText::Member>;

  void stage(std::string_view type, Members members = {}) {
    members.insert(members.begin(), {"type", type});
    written_.push_back(JsonText::object(members));
  }

  template <class Enum>
  static const char* name(Enum value, std::initializer_list<const char*> names) {
    return names.begin()[static_cast<std::size_t>(value)];
  }
  static const char* name(spec::Behavior behavior) {
    return name(behavior,
                {"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"});
  }

  JsonText pattern(const spec::Pattern& pattern) {
    using Syntax = spec::Pattern::Syntax;
    if (pattern.syntax == Syntax::Literal) return JsonText::object({{"String", pattern.text}});
    spec::Pattern written{pattern.text, Syntax::Oniguruma};
    if (pattern.syntax != Syntax::Oniguruma && !same_pattern(pattern, written)) {
      written.text = respell_for_oniguruma(pattern.text);
      if (!same_pattern(pattern, written)) {
        losses_.push_back(concat({"the pattern ", quote(pattern.text), " in Oniguruma's syntax"}));
      }
    }
    return JsonText::object({{"Regex", written.text}});
  }
  void replace_matches(const char* regex, std::string_view content) {
    add(spec::Replace{{regex, spec::Pattern::Syntax::Oniguruma}, std::string(content)});
  }

  void add(const spec::Replace& it) {
    stage("Replace", {{"pattern", pattern(it.pattern)}, {"content", it.content}});
  }
  void add(const spec::ByteLevel& it) {
    if (is_normalizer_) return stage("ByteLevel");
    stage("ByteLevel", {{"add_prefix_space", it.add_prefix_space},
                        {"trim_offsets", it.trim_offsets},
                        {"use_regex", it.use_regex}});
  }
  void add(const spec::Metaspace& it) {
    stage("Metaspace", {{"replacement", it.replacement},
                        {"prepend_scheme", name(it.prepend, {"always", "first", "never"})},
                        {"split", it.split}});
  }

  // Normalizers.

  void add(spec::UnicodeForm form) { stage(name(form, {"NFC", "NFD", "NFKC", "NFKD"})); }
  void add(spec::Lowercase) { stage("Lowercase"); }
  void add(spec::StripAccents) { stage("StripAccents"); }
  void add(spec::Nmt) { stage("Nmt"); }
  void add(spec::Strip it) { stage("Strip", {{"strip_left", it.left}, {"strip_right", it.right}}); }
  void add(const spec::Prepend& it) { stage("Prepend", {{"prepend", it.text}}); }
  void add(const spec::Precompiled& it) {
    if (it.charsmap.empty()) return;  // `tokenizers` panics on an empty one.
    stage("Precompiled",
          {{"precompiled_charsmap", encode_base64({it.charsmap.data(), it.charsmap.size()})}});
  }
  void add(spec::BertNormalizer it) {
    stage("BertNormalizer", {{"clean_text", it.clean_text},
                             {"handle_chinese_chars", it.handle_chinese_chars},
                             {"strip_accents", it.strip_accents},
                             {"lowercase", it.lowercase}});
  }
  void add(const spec::SentencePieceNormalizer& it) {
    if (!it.charsmap.empty()) {
      losses_.emplace_back(
          "SentencePiece's way to apply its normalization rules, which differs on combining marks");
    }
    add(spec::Precompiled{it.charsmap});
    if (it.remove_extra_whitespaces) {
      replace_matches(" {2,}", " ");
      replace_matches(it.spaces_get_escaped ? R"(\A |[ \x{2581}]+\z)" : R"(\A | \z)", "");
    }
    const std::string_view space = it.spaces_get_escaped ? utf8::kSpaceMark : " ";
    if (it.add_dummy_prefix && it.whitespace_as_suffix) replace_matches(R"(\z)", space);
    if (it.add_dummy_prefix && !it.whitespace_as_suffix) add(spec::Prepend{std::string(space)});
  }

  // Pre-tokenizers.

  void add(spec::Whitespace) { stage("Whitespace"); }
  void add(spec::WhitespaceSplit) { stage("WhitespaceSplit"); }
  void add(spec::BertPreTokenizer) { stage("BertPreTokenizer"); }
  void add(spec::UnicodeScripts) { stage("UnicodeScripts"); }
  void add(const spec::Split& it) {
    stage(
        "Split",
        {{"pattern", pattern(it.pattern)}, {"behavior", name(it.behavior)}, {"invert", it.invert}});
  }
  void add(spec::Punctuation it) { stage("Punctuation", {{"behavior", name(it.behavior)}}); }
  void add(spec::Digits it) { stage("Digits", {{"individual_digits", it.individual}}); }
  void add(const spec::CharDelimiterSplit& it) {
    stage("CharDelimiterSplit", {{"delimiter", it.delimiter}});
  }
  void add(spec::FixedLength it) { stage("FixedLength", {{"length", it.length}}); }
  void add(const spec::JoinWords&) {
    losses_.emplace_back("a Metaspace that turns each run of white space into one mark");
  }

  // Post-processors.

  void add(const spec::Template& it) {
    using Origin = spec::Template::Origin;
    if (it.origin == Origin::TemplateProcessing || it.single.size() != 3) return add_template(it);
    const auto token = [this](TokenId id) { return JsonText::array({tokens_.spelling(id), id}); };
    Members members{{"sep", token(it.single[2].id)}, {"cls", token(it.single[0].id)}};
    if (it.origin == Origin::BertProcessing) return stage("BertProcessing", members);

    // RobertaProcessing includes the trimming of offsets, which a Spec lists before it.
    const std::size_t count = written_.size();
    const auto* trims =
        count > 0 ? std::get_if<spec::ByteLevel>(&spec_.processors[count - 1]) : nullptr;
    if (trims != nullptr) written_.pop_back();
    members.push_back({"trim_offsets", trims != nullptr && trims->trim_offsets});
    members.push_back({"add_prefix_space", trims != nullptr && trims->add_prefix_space});
    stage("RobertaProcessing", members);
  }

  void add_template(const spec::Template& it) {
    using Kind = spec::Template::Item::Kind;
    std::vector<TokenId> ids;
    std::vector<std::string> names;
    const auto name_of = [&](TokenId id) {
      const auto at = static_cast<std::size_t>(std::find(ids.begin(), ids.end(), id) - ids.begin());
      if (at < ids.size()) return names[at];
      const std::string spelling(tokens_.spelling(id));
      const bool taken = std::count(names.begin(), names.end(), spelling) != 0;
      ids.push_back(id);
      return names.emplace_back(taken || spelling.empty() ? concat({spelling, "#", id}) : spelling);
    };
    const auto items = [&](const std::vector<spec::Template::Item>& list) {
      std::vector<JsonText> written;
      for (const spec::Template::Item& item : list) {
        const bool is_token = item.kind == Kind::Token;
        const std::string id = is_token ? name_of(item.id) : item.kind == Kind::First ? "A" : "B";
        written.push_back(
            JsonText::object({{is_token ? "SpecialToken" : "Sequence",
                               JsonText::object({{"id", id}, {"type_id", item.type_id}})}}));
      }
      return JsonText::array(written);
    };
    const JsonText single = items(it.single), pair = items(it.pair);
    Members tokens;
    for (std::size_t at = 0; at < ids.size(); ++at) {
      tokens.push_back({names[at], JsonText::object({{"id", names[at]},
                                                     {"ids", JsonText::array({ids[at]})},
                                                     {"tokens", JsonText::array({names[at]})}})});
    }
    stage("TemplateProcessing",
          {{"single", single}, {"pair", pair}, {"special_tokens", JsonText::object(tokens)}});
  }

  // Decoders.

  void add(spec::Fuse) { stage("Fuse"); }
  void add(spec::ByteFallback) { stage("ByteFallback"); }
  void add(const spec::WordPieceDecoder& it) {
    stage("WordPiece", {{"prefix", it.prefix}, {"cleanup", it.cleanup}});
  }
  void add(const spec::BpeDecoder& it) { stage("BPEDecoder", {{"suffix", it.suffix}}); }
  void add(const spec::StripDecoder& it) {
    stage("Strip", {{"content", it.content}, {"start", it.start}, {"stop", it.stop}});
  }
  void add(const spec::CtcDecoder& it) {
    stage("CTC", {{"pad_token", it.pad_token},
                  {"word_delimiter_token", it.word_delimiter},
                  {"cleanup", it.cleanup}});
  }
  void add(spec::JoinWithSpaces) {}
  void add(spec::DropBlanks) { losses_.emplace_back("the dropping of blanks in decoding"); }
  void add(const spec::SentencePieceDecoder& it) {
    if (it.denormalizer) losses_.emplace_back("SentencePiece's denormalizer");
    add(spec::Replace{{std::string(utf8::kSpaceMark)}, " "});
    add(spec::ByteFallback{});
    add(spec::Fuse{});
    if (it.add_dummy_prefix) add(spec::StripDecoder{" ", 1, 0});
  }

  const Spec& spec_;
  TokenTable tokens_;
  Losses& losses_;
  std::vector<JsonText> written_;
  bool is_normalizer_ = false;
};

}  // namespace tokload::TOKLOAD_DETAIL
