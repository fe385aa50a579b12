// Reads a vocab.json that has no merges: the characters of a model that hears, speaks or reads.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/common/token_lists.hpp"
#include "tokload/detail/load/infer/apply_family.hpp"
#include "tokload/detail/support/hex.hpp"
#include "tokload/detail/unicode/normalization.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A token for each character. BPE with no merges is that, and has the cache of words before it.
inline spec::Bpe character_model(const Spec& spec) {
  spec::Bpe model;
  if (to_u32(spec.roles.unk) < spec.vocabulary.size()) model.unk = spec.roles.unk;
  return model;
}

inline spec::Split words_led_by(std::string_view space) {
  return {{std::string(space)}, spec::Behavior::MergedWithNext};
}

namespace characters {

inline bool is_capital(std::string_view token) {
  return utf8::count_chars(token) == 1 &&
         (unicode::flags_of(utf8::decode(token.data()).code) & unicode::kHasLowercase) != 0;
}

/// A model of many languages has an object for each. With `lowers`, capitals are respelled.
inline Result<spec::Vocabulary> read_table(const Source& source, bool lowers) {
  TOKLOAD_ASSIGN(const JsonDocument document, parse_object(source.file));
  const bool is_nested = document.root().at(0).is_object();
  const std::string_view language = source.config("target_lang").string();
  const Json& table = is_nested ? document[language] : document.root();
  if (!table.is_object()) {
    return fail(ErrorCode::MissingFact,
                {"has a table for each of many languages, and the target_lang in "
                 "tokenizer_config.json, ",
                 quote(language), ", is none of them"});
  }
  VocabularyBuilder builder(table.size(), 4 * table.size());
  for (const Json& entry : table) {
    if (!entry.integer()) {
      return fail(ErrorCode::Malformed, {"the id of ", quote(entry.key()), " is no whole number"});
    }
    const std::string token(entry.key());
    if (lowers && is_capital(token)) {
      append(builder.spelling(), unicode::lowercase(utf8::decode(token.data()).code));
    } else {
      append(builder.spelling(), token);
    }
    TOKLOAD_TRY(builder.close(*entry.integer()));
  }
  return std::move(builder).finish();
}

/// A token of several characters is matched whole, and absorbs the spaces around it.
inline Status add_long_tokens(Spec& spec) {
  std::vector<TokenRequest> requests;
  for (std::size_t id = 0; id < spec.vocabulary.size(); ++id) {
    const std::string_view token = spec.vocabulary.spellings()[id];
    if (utf8::count_chars(token) < 2) continue;
    requests.push_back(
        {{std::string(token), static_cast<TokenId>(id), false, false, false, true, true}});
  }
  return add_tokens(spec, std::move(requests));
}

/// For a model that gives a token for each moment of sound.
TOKLOAD_COLD inline Status add_ctc_stages(Spec& spec, const Source& source, bool lowers) {
  TOKLOAD_TRY(add_long_tokens(spec));
  const TokenId delimiter_id = spec::token_named(spec.named_tokens, "word_delimiter_token");
  std::string delimiter = " ";
  for (AddedToken& token : spec.added_tokens) {
    if (token.id != delimiter_id) continue;
    token.special = false;  // It is a space, which no decoding may skip.
    delimiter = token.content;
  }
  if (lowers) spec.normalizers.push_back(spec::Lowercase{});
  spec.normalizers.push_back(replace_text(" ", delimiter));
  spec.pre_tokenizers.push_back(words_led_by(delimiter));
  const Json& space = source.config("replace_word_delimiter_char");
  spec.decoders = {replace_text(delimiter, space.is_string() ? space.string() : " "), spec::Fuse{},
                   spec::StripDecoder{" ", UINT32_MAX, UINT32_MAX}};
  collapse_repeats(spec);
  return {};
}

/// The inside of a regular expression's class, for those of `tokens` that are one character.
TOKLOAD_COLD inline std::string class_of(const std::vector<std::string_view>& tokens) {
  std::string members;
  for (const std::string_view token : tokens) {
    if (utf8::count_chars(token) != 1) continue;
    members +=
        concat({"\\x{", hex_digits(utf8::decode(token.data()).code, 6, LetterCase::Upper), "}"});
  }
  return members;
}

/// For a model that speaks: it drops what it cannot say, and wants a blank around each character.
TOKLOAD_COLD inline Status add_speech_stages(Spec& spec, const Source& source) {
  std::vector<std::string_view> tokens, added;
  for (std::size_t id = 0; id < spec.vocabulary.size(); ++id) {
    tokens.push_back(spec.vocabulary.spellings()[id]);
  }
  for (const AddedToken& token : spec.added_tokens) added.emplace_back(token.content);
  if (source.config("language").string() == "ron") {  // Its t with a comma has a cedilla here.
    spec.normalizers.push_back(replace_matches(R"([\x{21A}\x{21B}])", "\xC5\xA3"));
  }
  if (source.setting(spec, "normalize", true)) {
    if (std::any_of(tokens.begin(), tokens.end(), is_capital)) {
      return fail(ErrorCode::Unsupported, {"has capitals, and its class lowers only the others"});
    }
    spec.normalizers.push_back(spec::Lowercase{});
    spec.normalizers.push_back(replace_matches(concat({"[^", class_of(tokens), "]"}), ""));
    spec.normalizers.push_back(spec::Strip{true, true});
    spec.splits_special = true;  // The class takes a special token apart like any other text.
  }
  if (source.setting(spec, "add_blank", true)) {
    const std::string_view blank = tokens[0];
    if (utf8::count_chars(blank) != 1) {
      return fail(ErrorCode::Unsupported,
                  {"has the blank ", quote(blank), ", which is no character"});
    }
    // The class sets added tokens apart first, so they get no blanks of their own.
    const std::string set_apart = class_of(added);
    const std::string letter = set_apart.empty() ? R"([\s\S])" : concat({"[^", set_apart, "]"});
    spec.normalizers.push_back(
        replace_matches(concat({"(?=", letter, ")|(?<=", letter, ")"}), blank));
    spec.splits_special = true;
    spec.decoders.push_back(spec::DropBlanks{});
  }
  spec.pre_tokenizers.push_back(words_led_by(" "));
  return {};
}

}  // namespace characters

TOKLOAD_COLD inline Status read_characters(const Source& source, Spec& spec) {
  using namespace families;
  spec.format = Format::Characters;
  const auto fits = [](const Family& row) { return row.sort == Sort::Characters; };
  TOKLOAD_ASSIGN(const FamilyMatch family, required_family(spec, source.sidecars, fits));
  for (const FamilyMatch& named : families_named_by(source.sidecars)) {
    if (family || named->numbering == nullptr) continue;
    return fail(ErrorCode::MissingFact, {"only gives the ids of a SentencePiece model's pieces"},
                {Remedy::OtherSource, "give the folder that holds both"});
  }
  if (!family) {
    return fail(ErrorCode::MissingFact,
                {"has no merges.txt beside it, as BPE needs, and no sidecar that names a class of "
                 "characters, such as wav2vec2's"});
  }
  TOKLOAD_TRY(refuse_split_options(source.options));
  // With this setting the tokens are capitals, and texts are not.
  const bool lowers = family.has(kCollapsesRepeats) && source.setting(spec, "do_lower_case", false);
  TOKLOAD_ASSIGN(spec.vocabulary, characters::read_table(source, lowers));
  if (spec.vocabulary.size() == 0) return fail(ErrorCode::Malformed, {"has no tokens"});
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  spec.model = character_model(spec);
  if (family.has(kCollapsesRepeats)) {
    TOKLOAD_TRY(characters::add_ctc_stages(spec, source, lowers));
  } else if (family.has(kPutsBlanks)) {
    TOKLOAD_TRY(characters::add_speech_stages(spec, source));
  } else {
    spec.decoders.push_back(spec::JoinWithSpaces{});
  }
  return add_framing(spec, source, family);
}

}  // namespace tokload::TOKLOAD_DETAIL
