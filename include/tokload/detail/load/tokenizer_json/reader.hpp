// Reads tokenizer.json, the format of Hugging Face's `tokenizers`.
#pragma once

#include <string>
#include <vector>

#include "tokload/detail/load/common/added_tokens.hpp"
#include "tokload/detail/load/common/lists.hpp"
#include "tokload/detail/load/tokenizer_json/stages.hpp"
#include "tokload/detail/load/tokenizer_json/version_2.hpp"
#include "tokload/detail/load/tokenizer_json/vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace tokenizer_json {

/// Early files name no type, and `tokenizers` takes the first model whose fields are all there.
inline std::string model_type(const Fields& model, Spec& spec) {
  if (model.has("type")) return model.text("type");
  const bool has_word_pieces =
      model.has("continuing_subword_prefix") && model.has("max_input_chars_per_word");
  const char* type = model["vocab"].is_array() ? "Unigram"
                     : model.has("merges")     ? "BPE"
                     : has_word_pieces         ? "WordPiece"
                                               : "WordLevel";
  if (model["dropout"].type() != Json::Type::Absent) type = "BPE";  // One that lost its merges.
  spec.notes.push_back(concat({"The model names no type; its fields are those of ", type, "."}));
  return type;
}

/// All but the merges.
TOKLOAD_COLD inline spec::Bpe read_bpe(const Fields& model, Spec& spec) {
  spec::Bpe bpe;
  static_cast<void>(model.array("merges"));
  if (model.has("unk_token")) {
    const std::string unk = model.text("unk_token");
    bpe.unk = spec.roles.unk = spec.vocabulary.find(unk);
    if (bpe.unk == kNoToken) bpe.absent_unk = unk;
  }
  bpe.continuing_prefix = model.text("continuing_subword_prefix", "");
  bpe.end_suffix = model.text("end_of_word_suffix", "");
  bpe.fuse_unk = model.flag("fuse_unk", false);
  bpe.byte_fallback = model.flag("byte_fallback", false);
  bpe.ignore_merges = model.flag("ignore_merges", false);
  if (model["dropout"].number() > 0) {
    spec.notes.push_back("The model asks for BPE dropout, which is for training and stays off.");
  }
  return bpe;
}

TOKLOAD_COLD inline spec::Model read_model(const Fields& model, Spec& spec) {
  const std::string type = model_type(model, spec);
  if (!is_listed({"BPE", "Unigram", "WordPiece", "WordLevel"}, type))
    json_stages::refuse_type(model, type);
  TokenId& unk = spec.roles.unk;
  if (type == "Unigram") {
    static_cast<void>(model.array("vocab"));
    if (model.has("unk_id")) {
      unk = static_cast<TokenId>(model.below(spec.vocabulary.size(), "unk_id", model["unk_id"]));
    }
    return spec::Unigram{spec::Unigram::Dialect::Tokenizers, unk,
                         model.flag("byte_fallback", false)};
  }
  static_cast<void>(model.object("vocab"));
  if (type == "BPE") return read_bpe(model, spec);
  // Transformers.js takes a vocabulary alone as a table of words, as Kokoro's phonemes are.
  const bool is_bare = type == "WordLevel" && !model.has("type") && !model.has("unk_token");
  if (!is_bare) unk = spec.vocabulary.find(model.text("unk_token"));
  if (type == "WordLevel") return spec::WordLevel{spec::WordLevel::Unit::Word, unk};
  constexpr std::string_view kLimit = "max_input_chars_per_word";
  return spec::WordPiece{
      unk, model.text("continuing_subword_prefix"),
      model[kLimit].type() == Json::Type::Null ? UINT32_MAX : model.count(kLimit)};
}

/// Their ids are not read: `tokenizers` gives its own.
inline std::vector<TokenRequest> read_added_tokens(const Fields& root) {
  std::vector<TokenRequest> requests;
  if (!root.has("added_tokens")) return requests;
  const Json& list = root.array("added_tokens");
  requests.reserve(list.size());
  for (const Json& item : list) {
    const Fields token = root.item("added_tokens", requests.size(), item);
    requests.push_back(
        {{token.text("content"), kNoToken, token.flag("special"), token.flag("normalized"),
          token.flag("single_word"), token.flag("lstrip"), token.flag("rstrip")}});
  }
  return requests;
}

TOKLOAD_COLD inline Side read_side(const Fields& settings) {
  return settings.has("direction") ? settings.choice<Side>("direction", {"Right", "Left"})
                                   : Side::Right;
}

inline Truncation read_truncation(const Fields& settings) {
  return {settings.count("max_length"), settings.count("stride", 0),
          settings.choice<Truncation::Strategy>("strategy",
                                                {"LongestFirst", "OnlyFirst", "OnlySecond"}),
          read_side(settings)};
}

TOKLOAD_COLD inline Padding read_padding(const Fields& settings) {
  const bool fixed = settings["strategy"].string() != "BatchLongest";
  return {fixed ? settings.object("strategy").count("Fixed") : 0,
          settings.count("pad_to_multiple_of", 0), read_side(settings),
          settings.id("pad_id", settings["pad_id"]), settings.count("pad_type_id", 0)};
}

TOKLOAD_COLD inline void read_top_level(const Fields& root, const Json& json, Spec& spec) {
  const std::string version = root.text("version", "1.0");
  if (version != "1.0" && version != "2.0") {
    root.refuse("version", concat({"is ", quote(version), ", and only 1.0 and 2.0 are known"}),
                ErrorCode::Unsupported);
  }
  if (version == "2.0" || has_version_2_fields(json)) spec.edition = Edition::Tokenizers1;
  if (version != "2.0" && spec.edition == Edition::Tokenizers1)
    spec.notes.push_back("The file is not labelled as version 2.0, but has the fields of one.");
  for (const Json& member : json) {
    if (is_listed(kTokenizerJsonKeys, member.key())) continue;
    return spec.notes.push_back(concat({"The unknown key ", quote(member.key()), " is ignored."}));
  }
}

}  // namespace tokenizer_json

/// The file alone, with no sidecars. Like every reader, it leaves the file unnamed in errors.
TOKLOAD_COLD inline Result<Spec> read_tokenizer_json(const File& file) {
  using namespace tokenizer_json;
  JsonVocabulary tables(JsonVocabulary::Layout::TokenizerJson, file.bytes.size());
  TOKLOAD_ASSIGN(const JsonDocument document, parse_object(file, &tables));
  // Every vocabulary has the token "a", and most have one that is spelled "model".
  if (document["a"].is_number() && !document["model"].is_object()) {
    return fail(ErrorCode::MissingFact,
                {"is a vocab.json; it needs that name, and a merges.txt beside it"});
  }
  if (!document["model"]) {
    return fail(ErrorCode::Malformed,
                {"has no model, so it is not a tokenizer.json; it starts with ",
                 quote(file.text().substr(0, 60))},
                {Remedy::OtherSource, "if it is a sidecar, give its folder"});
  }

  Spec spec;
  Status status;
  const Fields root(document.root(), "", status);
  read_top_level(root, document.root(), spec);
  if (tables.vocabulary()) spec.vocabulary = *tables.vocabulary();
  spec.model = read_model(root.object("model"), spec);
  json_stages::read_all(root, spec);
  read_version_2_stages(root, spec);
  if (root.has("truncation")) spec.truncation = read_truncation(root.object("truncation"));
  if (root.has("padding")) spec.padding = read_padding(root.object("padding"));
  std::vector<TokenRequest> added = read_added_tokens(root);
  TOKLOAD_TRY(status);
  TOKLOAD_TRY(add_tokens(spec, std::move(added)));
  if (spec.padding && static_cast<std::size_t>(spec.padding->id) < spec.vocab_size()) {
    spec.roles.pad = spec.padding->id;
  }
  read_roles(root, spec);
  TOKLOAD_TRY(status);

  if (auto* bpe = std::get_if<spec::Bpe>(&spec.model)) {
    if (!tables.has_merges_for(bpe->continuing_prefix.size())) {
      TOKLOAD_TRY(parse_object(file, &tables));
    }
    if (!tables.merges()) return within("model.merges", tables.merges().error());
    bpe->merges = *tables.merges();
  }
  return spec;
}

}  // namespace tokload::TOKLOAD_DETAIL
