// The compiled file, as docs/compiled-format.md describes it. Each `fields` lists what a part of a
// Spec stores, in order, for the reader and the writer alike.
//
// Files of every version must always open: no tag, list of choices or order of fields here may
// change. A new stage takes a new tag, and a new field a new version.
#pragma once

#include <simdjson.h>
#include <memory>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/checksum.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL::compiled {

/// The one that is written.
inline constexpr std::uint32_t kVersion = 2;

// The header, by position.
inline constexpr std::size_t kVersionAt = 8, kLayoutAt = 12, kSizeAt = 16, kHeaderBytes = 24;
/// Arrays start at multiples of this.
inline constexpr std::size_t kAlignment = 64;
/// The file ends with at least this many zeros, which pad its last array, and then the checksum.
inline constexpr std::size_t kTailBytes = 256, kChecksumBytes = 8;
/// The table that holds the slots of the vocabulary's index.
inline constexpr std::string_view kIndexTable = "vocabulary.index";
inline constexpr std::size_t kMostTables = 256;

// Arrays are used in place, so the types of their elements are part of the format.
static_assert(kPadding <= kTailBytes);
static_assert(sizeof(spec::Merge) == 12 && offsetof(spec::Merge, right) == 4 &&
              offsetof(spec::Merge, result) == 8);
static_assert(TokenKind{0} == TokenKind::Hole && TokenKind{1} == TokenKind::Normal &&
              TokenKind{2} == TokenKind::Unknown && TokenKind{3} == TokenKind::Control &&
              TokenKind{4} == TokenKind::UserDefined && TokenKind{5} == TokenKind::Unused &&
              TokenKind{6} == TokenKind::Byte);

/// What stands before a model or a stage to say which it is.
template <class Type>
inline constexpr std::uint8_t kTag = 0;
// clang-format off
template <> inline constexpr std::uint8_t kTag<spec::Bpe> = 1;
template <> inline constexpr std::uint8_t kTag<spec::Unigram> = 2;
template <> inline constexpr std::uint8_t kTag<spec::WordPiece> = 3;
template <> inline constexpr std::uint8_t kTag<spec::WordLevel> = 4;
template <> inline constexpr std::uint8_t kTag<spec::Replace> = 10;
template <> inline constexpr std::uint8_t kTag<spec::ByteLevel> = 11;
template <> inline constexpr std::uint8_t kTag<spec::Metaspace> = 12;
template <> inline constexpr std::uint8_t kTag<spec::UnicodeForm> = 20;
template <> inline constexpr std::uint8_t kTag<spec::Lowercase> = 21;
template <> inline constexpr std::uint8_t kTag<spec::StripAccents> = 22;
template <> inline constexpr std::uint8_t kTag<spec::Nmt> = 23;
template <> inline constexpr std::uint8_t kTag<spec::Strip> = 24;
template <> inline constexpr std::uint8_t kTag<spec::Prepend> = 25;
template <> inline constexpr std::uint8_t kTag<spec::Precompiled> = 26;
template <> inline constexpr std::uint8_t kTag<spec::BertNormalizer> = 27;
template <> inline constexpr std::uint8_t kTag<spec::SentencePieceNormalizer> = 28;
template <> inline constexpr std::uint8_t kTag<spec::Whitespace> = 40;
template <> inline constexpr std::uint8_t kTag<spec::WhitespaceSplit> = 41;
template <> inline constexpr std::uint8_t kTag<spec::BertPreTokenizer> = 42;
template <> inline constexpr std::uint8_t kTag<spec::UnicodeScripts> = 43;
template <> inline constexpr std::uint8_t kTag<spec::Split> = 44;
template <> inline constexpr std::uint8_t kTag<spec::Punctuation> = 45;
template <> inline constexpr std::uint8_t kTag<spec::Digits> = 46;
template <> inline constexpr std::uint8_t kTag<spec::CharDelimiterSplit> = 47;
template <> inline constexpr std::uint8_t kTag<spec::FixedLength> = 48;
template <> inline constexpr std::uint8_t kTag<spec::JoinWords> = 49;
template <> inline constexpr std::uint8_t kTag<spec::Template> = 60;
template <> inline constexpr std::uint8_t kTag<spec::Fuse> = 70;
template <> inline constexpr std::uint8_t kTag<spec::ByteFallback> = 71;
template <> inline constexpr std::uint8_t kTag<spec::WordPieceDecoder> = 72;
template <> inline constexpr std::uint8_t kTag<spec::BpeDecoder> = 73;
template <> inline constexpr std::uint8_t kTag<spec::StripDecoder> = 74;
template <> inline constexpr std::uint8_t kTag<spec::CtcDecoder> = 75;
template <> inline constexpr std::uint8_t kTag<spec::JoinWithSpaces> = 76;
template <> inline constexpr std::uint8_t kTag<spec::SentencePieceDecoder> = 77;
template <> inline constexpr std::uint8_t kTag<spec::DropBlanks> = 78;
// clang-format on

/// The fields of everything in a Spec. `Io` moves each to or from the file, through:
///   byte(u8&)  number(u32&)  bytes(string&)  array(Table<T>&)
///   require(holds, what)  ok()
/// Once a requirement has failed, a reader gives only zeros and empty values.
template <class Io>
class Fields {
 public:
  Fields(Io& io, std::uint32_t version) : io_(io), version_(version) {}

  /// A vocabulary that is read gets no index yet, as nothing in it has been checked.
  TOKLOAD_COLD void all(Spec& spec, bool may_have_target = true) {
    (*this)(spec.vocabulary, spec.model);
    list(spec.added_tokens, limits::kTokens);
    list(spec.normalizers, kMostStages);
    list(spec.pre_tokenizers, kMostStages);
    list(spec.processors, kMostStages);
    list(spec.decoders, kMostStages);
    Roles& roles = spec.roles;
    for (TokenId* id :
         {&roles.bos, &roles.eos, &roles.eot, &roles.unk, &roles.sep, &roles.pad, &roles.cls,
          &roles.mask, &roles.newline, &roles.fim_prefix, &roles.fim_suffix, &roles.fim_middle,
          &roles.fim_pad, &roles.fim_repo, &roles.fim_separator}) {
      fields(*id);
    }
    list(spec.stop_ids, limits::kTokens);
    size(spec.model_vocab_size);
    (*this)(spec.clean_up_spaces, spec.truncation, spec.padding);
    list(spec.chat_templates, limits::kTokens);
    if (version_ < 2) return;

    size(spec.max_length);
    size(spec.sentence_max_length);
    list(spec.named_tokens, limits::kTokens);
    fields(spec.response_template);
    choice(spec.edition, {Edition::Tokenizers0, Edition::Tokenizers1});
    (*this)(spec.splits_special, spec.padding_side, spec.truncation_side, spec.renumbering,
            spec.languages);

    bool has_target = spec.target != nullptr;
    fields(has_target);
    if (!has_target || !io_.require(may_have_target, "a target has a target")) return;
    Spec target = spec.target != nullptr ? *spec.target : Spec();
    all(target, false);
    spec.target = std::make_shared<const Spec>(std::move(target));
  }

 private:
  // One RobertaProcessing is two stages here.
  static constexpr std::size_t kMostStages = 2 * limits::kStages;

  template <class... Values>
  void operator()(Values&... values) {
    (fields(values), ...);
  }

  // Plain values.

  void fields(std::uint32_t& number) { io_.number(number); }
  void size(std::size_t& size) {
    std::uint32_t number = to_u32(size);
    io_.number(number);
    size = number;
  }
  TOKLOAD_NOINLINE void fields(TokenId& id) {
    std::uint32_t number = to_u32(id);
    io_.number(number);
    id = static_cast<TokenId>(number);
    io_.require(id == kNoToken || number < limits::kTokens, "an id is out of range");
  }
  TOKLOAD_NOINLINE void fields(bool& flag) { choice(flag, {false, true}); }
  TOKLOAD_NOINLINE void fields(std::string& text) {
    io_.bytes(text);
    io_.require(simdjson::validate_utf8(text), "a text is not UTF-8");
  }
  TOKLOAD_NOINLINE void character(std::string& text) {
    fields(text);
    io_.require(utf8::count_chars(text) == 1, "a stage needs one character");
  }
  template <class Element>
  void fields(Table<Element>& table) {
    io_.array(table);
  }

  /// A byte that holds the position of the value in `choices`.
  template <class Value>
  void choice(Value& value, std::initializer_list<Value> choices) {
    auto at = static_cast<std::uint8_t>(std::find(choices.begin(), choices.end(), value) -
                                        choices.begin());
    io_.byte(at);
    if (io_.require(at < choices.size(), "a choice is unknown")) value = choices.begin()[at];
  }

  /// A list grows as its items are read, so a false count costs nothing.
  template <class Item>
  TOKLOAD_COLD void list(std::vector<Item>& items, std::size_t most) {
    std::size_t count = items.size();
    size(count);
    io_.require(count <= most, "a list is past its limit");
    for (std::size_t at = 0; at < count && io_.ok(); ++at) {
      fields(at < items.size() ? items[at] : items.emplace_back());
    }
  }

  template <class Value>
  void fields(std::optional<Value>& value) {
    bool present = value.has_value();
    fields(present);
    if (present) fields(value ? *value : value.emplace());
  }

  template <class... Types>
  TOKLOAD_COLD void fields(std::variant<Types...>& value) {
    static_assert(((kTag<Types> != 0) && ...), "every model and stage needs a tag");
    constexpr std::uint8_t kTags[] = {kTag<Types>...};
    std::uint8_t tag = kTags[value.index()];
    io_.byte(tag);
    io_.require((alternative<Types>(value, tag) || ...), "a model or stage is unknown");
  }
  template <class Type, class Variant>
  bool alternative(Variant& value, std::uint8_t tag) {
    if (tag != kTag<Type>) return false;
    if (!std::holds_alternative<Type>(value)) value.template emplace<Type>();
    if constexpr (!std::is_empty_v<Type>) fields(std::get<Type>(value));
    return true;
  }

  // Models.

  void fields(spec::Vocabulary& it) {
    Strings spellings = it.spellings();
    (*this)(spellings.bytes, spellings.offsets, it.kinds, it.scores);
    it.index = {spellings, it.index.slots()};
  }
  void fields(spec::Renumbering& it) { (*this)(it.pieces, it.ids); }

  void fields(spec::Bpe& it) {
    using Order = spec::Bpe::Order;
    choice(it.order, {Order::Merges, Order::Ids, Order::Scores});
    (*this)(it.merges, it.unk, it.absent_unk, it.continuing_prefix, it.end_suffix, it.fuse_unk,
            it.byte_fallback, it.ignore_merges);
  }
  void fields(spec::Unigram& it) {
    using Dialect = spec::Unigram::Dialect;
    choice(it.dialect, {Dialect::Tokenizers, Dialect::SentencePiece, Dialect::Plamo});
    (*this)(it.unk, it.byte_fallback);
  }
  void fields(spec::WordPiece& it) { (*this)(it.unk, it.continuing_prefix, it.max_word_chars); }
  void fields(spec::WordLevel& it) {
    using Unit = spec::WordLevel::Unit;
    choice(it.unit, {Unit::Word, Unit::SentencePieceWord, Unit::SentencePieceChar});
    (*this)(it.unk, it.byte_fallback);
  }

  // Stages. Those without fields are only a tag.

  void fields(spec::Pattern& it) {
    using Syntax = spec::Pattern::Syntax;
    choice(it.syntax,
           {Syntax::Literal, Syntax::Oniguruma, Syntax::Tiktoken, Syntax::FancyOniguruma});
    fields(it.text);
  }
  void fields(spec::Behavior& it) {
    using B = spec::Behavior;
    choice(it, {B::Removed, B::Isolated, B::MergedWithPrevious, B::MergedWithNext, B::Contiguous});
  }
  void fields(spec::Replace& it) { (*this)(it.pattern, it.content); }
  void fields(spec::ByteLevel& it) { (*this)(it.add_prefix_space, it.trim_offsets, it.use_regex); }
  void fields(spec::Metaspace& it) {
    using Scheme = spec::Metaspace::Prepend;
    character(it.replacement);
    choice(it.prepend, {Scheme::Always, Scheme::First, Scheme::Never});
    fields(it.split);
  }

  void fields(spec::UnicodeForm& it) {
    using Form = spec::UnicodeForm;
    choice(it, {Form::Nfc, Form::Nfd, Form::Nfkc, Form::Nfkd});
  }
  void fields(spec::Strip& it) { (*this)(it.left, it.right); }
  void fields(spec::Prepend& it) { fields(it.text); }
  void fields(spec::Precompiled& it) { fields(it.charsmap); }
  void fields(spec::BertNormalizer& it) {
    (*this)(it.clean_text, it.handle_chinese_chars, it.strip_accents, it.lowercase);
  }
  void fields(spec::SentencePieceNormalizer& it) {
    (*this)(it.charsmap, it.add_dummy_prefix, it.remove_extra_whitespaces, it.whitespace_as_suffix,
            it.spaces_get_escaped);
    list(it.verbatim, limits::kTokens);
    for (const std::string& piece : it.verbatim) {
      io_.require(piece.size() <= limits::kTokenBytes, "a user-defined piece is too long");
    }
  }

  void fields(spec::Split& it) { (*this)(it.pattern, it.behavior, it.invert); }
  void fields(spec::Punctuation& it) { fields(it.behavior); }
  void fields(spec::Digits& it) { fields(it.individual); }
  void fields(spec::CharDelimiterSplit& it) { character(it.delimiter); }
  void fields(spec::JoinWords& it) { character(it.mark); }
  void fields(spec::FixedLength& it) {
    fields(it.length);
    io_.require(it.length != 0, "a fixed length is 0");
  }

  void fields(spec::Template::Item& it) {
    using Kind = spec::Template::Item::Kind;
    choice(it.kind, {Kind::Token, Kind::First, Kind::Second});
    (*this)(it.id, it.type_id);
    io_.require(it.kind != Kind::Token || it.id != kNoToken, "a template's token has no id");
  }
  void fields(spec::Template& it) {
    using Origin = spec::Template::Origin;
    list(it.single, limits::kTemplateItems);
    list(it.pair, limits::kTemplateItems);
    choice(it.origin,
           {Origin::TemplateProcessing, Origin::BertProcessing, Origin::RobertaProcessing});
  }

  void fields(spec::WordPieceDecoder& it) { (*this)(it.prefix, it.cleanup); }
  void fields(spec::BpeDecoder& it) { fields(it.suffix); }
  void fields(spec::StripDecoder& it) {
    character(it.content);
    (*this)(it.start, it.stop);
  }
  void fields(spec::CtcDecoder& it) { (*this)(it.pad_token, it.word_delimiter, it.cleanup); }
  void fields(spec::SentencePieceDecoder& it) {
    (*this)(it.unk_surface, it.add_dummy_prefix, it.remove_extra_whitespaces, it.denormalizer);
  }

  // The rest.

  void fields(AddedToken& it) {
    (*this)(it.content, it.id, it.special, it.normalized, it.single_word, it.lstrip, it.rstrip);
  }
  void fields(NamedToken& it) {
    (*this)(it.name, it.id);
    io_.require(it.id != kNoToken, "a named token has no id");
  }
  void fields(spec::Languages& it) {
    list(it.languages, limits::kNamedTokens);
    list(it.tasks, limits::kNamedTokens);
    (*this)(it.source.start, it.source.language, it.target.start, it.target.language, it.task,
            it.untimed, it.timestamps, it.end, it.prompt, it.language_comes_last,
            it.needs_target_model);
  }
  void fields(Side& it) { choice(it, {Side::Right, Side::Left}); }
  void fields(Truncation& it) {
    using Strategy = Truncation::Strategy;
    size(it.max_length);
    size(it.stride);
    choice(it.strategy, {Strategy::LongestFirst, Strategy::OnlyFirst, Strategy::OnlySecond});
    fields(it.side);
  }
  void fields(Padding& it) {
    size(it.length);
    size(it.multiple_of);
    (*this)(it.side, it.id, it.type_id);
  }
  void fields(ChatTemplateSource& it) {
    io_.bytes(it.name);  // It may come from a file's name, which need not be UTF-8.
    fields(it.text);
  }

  Io& io_;
  std::uint32_t version_;
};

}  // namespace tokload::TOKLOAD_DETAIL::compiled
