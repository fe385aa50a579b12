// Reads the tokenizer in a GGUF, aiming at the ids of the tokenizer that it was converted from.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/load/gguf/charsmap.hpp"
#include "tokload/detail/load/infer/casing.hpp"
#include "tokload/detail/load/infer/gguf_habits.hpp"
#include "tokload/detail/load/infer/gguf_model.hpp"
#include "tokload/detail/load/infer/lost_order.hpp"
#include "tokload/detail/load/infer/split_pattern.hpp"
#include "tokload/detail/load/rwkv/reader.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

class Reader {
 public:
  Reader(const Source& source, const Metadata& metadata, Spec& spec)
      : source_(source), keys_(metadata), spec_(spec) {}

  Status read() {
    const std::string_view embedded = keys_.text("json", "tokenizer.huggingface.");
    const Status read = embedded.empty() ? read_listed() : read_embedded(embedded);
    TOKLOAD_TRY(keys_.status());  // A key of the wrong type explains whatever else went wrong.
    TOKLOAD_TRY(read);
    read_stop_ids(keys_, spec_);
    TOKLOAD_TRY(read_chat_templates(keys_.metadata(), spec_));
    TOKLOAD_TRY(read_model_size(keys_, spec_));
    spec_.clean_up_spaces = keys_.flag("clean_spaces", false);
    TOKLOAD_TRY(keys_.status());
    TOKLOAD_TRY(override_normalizer(spec_, source_.options));
    return apply_options(spec_, source_.options);
  }

 private:
  using Prepend = spec::Metaspace::Prepend;

  Status read_embedded(std::string_view json) {
    if (!is_built(FileKind::TokenizerJson))
      return is_left_out(FileKind::TokenizerJson,
                         {"has its tokenizer as tokenizer.huggingface.json"});
    File file;
    static_cast<FileBytes&>(file) = FileBytes::borrow(json);
    Result<Spec> embedded = read_tokenizer_json(file);
    if (!embedded) return within("tokenizer.huggingface.json", embedded.error());
    spec_ = std::move(*embedded);
    spec_.format = Format::Gguf;
    spec_.notes.push_back("The pipeline is that of the tokenizer.json embedded in the file.");
    read_roles(keys_, spec_);
    return {};
  }

  TOKLOAD_COLD Status read_listed() {
    spec_.format = Format::Gguf;
    const std::string_view name = keys_.text("model");
    if (name.empty() || name == "none" || name == "no_vocab") {
      return fail(
          ErrorCode::Malformed,
          {"holds no tokenizer (tokenizer.ggml.model is ", name.empty() ? "missing" : name, ")"},
          {Remedy::OtherSource,
           "of a split model give the first part, and not a projector or an adapter"});
    }
    const std::optional<Model> known = find_model(name);
    if (!known) {
      std::string names;
      for (const std::string_view each : kModelNames)
        names += concat({names.empty() ? "" : ", ", each});
      return fail_field(ErrorCode::Unsupported, "tokenizer.ggml.model",
                        {"is ", quote(name), "; these are read: ", names});
    }
    named_ = *known;
    TOKLOAD_ASSIGN(HeldModel held, read_held_model(keys_, named_, source_.options));
    spec_.vocabulary = std::move(held.vocabulary);
    model_ = held.model;
    if (model_ != named_) {
      spec_.notes.push_back(concat({"The file names the model ", name, ", and is read as ",
                                    model_name(model_), ": ", held.evidence, "."}));
    }
    read_roles(keys_, spec_);
    add_usual_roles(spec_, held.numbered_as());
    TOKLOAD_TRY(add_listed_tokens(keys_, model_, spec_));
    if (keys_.flag("normalizer.nfc", false)) spec_.normalizers.push_back(spec::UnicodeForm::Nfc);
    switch (model_) {
      case Model::Gpt2: return read_gpt2();
      case Model::Bert: return read_bert();
      case Model::T5: return read_t5();
      case Model::Rwkv: return read_rwkv();
      case Model::Whitespace: return read_whitespace();
      case Model::Plamo2:
      case Model::Plamo3: return read_plamo();
      default: return read_llama();
    }
  }

  spec::Bpe& bpe() { return std::get<spec::Bpe>(spec_.model); }

  [[nodiscard]] bool has_bytes() const {
    const Table<TokenKind>& kinds = spec_.vocabulary.kinds;
    return std::find(kinds.begin(), kinds.end(), TokenKind::Byte) != kinds.end();
  }

  TOKLOAD_COLD Status read_gpt2() {
    PatternClues clues;
    const std::string_view name = keys_.text("pre");
    if (names_pattern(keys_)) {
      clues.stated = pre::find(name);
      if (clues.stated == nullptr && source_.options.pattern.empty()) {
        return fail_field(ErrorCode::MissingFact, "tokenizer.ggml.pre",
                          {"names the unknown split pattern ", quote(name)}, kGivePattern);
      }
      if (source_.options.pattern.empty()) {
        spec_.notes.push_back(
            concat({"The split pattern is ", name, ": tokenizer.ggml.pre says so."}));
      }
    }
    if (clues.stated == nullptr) clues.known = recognise(spec_);

    if (const Entry* merges = keys_.strings("merges")) {
      TOKLOAD_ASSIGN(bpe().merges, read_merges(*merges, spec_.vocabulary));
    } else {
      TOKLOAD_ASSIGN(clues.has_stages, recover_merges(spec_, source_));
    }
    TOKLOAD_ASSIGN(const pre::Row* row, settle_split_pattern(spec_, source_, clues));
    if (clues.stated != nullptr) row = clues.stated;
    const bool is_roberta = clues.known != nullptr && clues.known->family == &families::kRoberta;
    frame(is_roberta || (row != nullptr && row->has(pre::kAddsBos)),
          is_roberta || (row != nullptr && row->has(pre::kAddsSep)));
    return {};
  }

  /// Also reads gemma4, which always goes by merges and has no prefix.
  TOKLOAD_COLD Status read_llama() {
    spec_.model = scored_bpe(spec_.roles.unk, has_bytes());
    const bool is_llama = model_ == Model::Llama;
    const char* const lack = has_ids_as_scores(keys_)          ? "only ids as scores"
                             : spec_.vocabulary.scores.empty() ? "no scores"
                                                               : "only flat scores";
    bool has_stages = false;
    if (has_usable_scores(spec_.vocabulary)) {
      spec_.notes.push_back("Pairs merge by the scores in the file.");
    } else if (const Entry* merges = keys_.strings("merges")) {
      bpe().order = spec::Bpe::Order::Merges;
      TOKLOAD_ASSIGN(bpe().merges, read_merges(*merges, spec_.vocabulary));
      if (is_llama)
        spec_.notes.push_back(concat({"The file has ", lack, ", so its merges decide."}));
    } else {
      TOKLOAD_ASSIGN(has_stages, recover_scores(spec_, source_, lack));
    }
    if (!has_stages) {
      TOKLOAD_ASSIGN(const bool prefixes, add_space_marks(is_llama && usually_prefixes(keys_)));
      add_space_mark_decoders(spec_, prefixes);
    }
    frame(true, false);
    return {};
  }

  TOKLOAD_COLD Status read_t5() {
    spec_.model =
        spec::Unigram{spec::Unigram::Dialect::SentencePiece, spec_.roles.unk, has_bytes()};
    if (has_usable_scores(spec_.vocabulary)) {
      TOKLOAD_ASSIGN(const bool prefixes, add_space_marks(usually_prefixes(keys_)));
      spec_.decoders.push_back(
          spec::SentencePieceDecoder{std::string(kUsualUnkSurface),
                                     prefixes,
                                     keys_.flag("remove_extra_whitespaces", false),
                                     {}});
    } else {
      TOKLOAD_ASSIGN(const bool adopted, adopt_sibling(spec_, source_, "the lost scores"));
      if (!adopted) {
        return fail(ErrorCode::MissingFact,
                    {"is a Unigram model, which has no merges, and its tokenizer.ggml.scores are "
                     "missing, flat or only ids"},
                    kRestoreOrder);
      }
    }
    frame(named_ == Model::Llama, named_ == Model::T5);
    return {};
  }

  /// Control tokens stay only as added ones, since the longest match would find them in any text.
  TOKLOAD_COLD Status read_rwkv() {
    const spec::Vocabulary& listed = spec_.vocabulary;
    VocabularyBuilder ordinary(listed.size(), listed.spellings().bytes.size());
    for (std::size_t id = 0; id < listed.size(); ++id) {
      TOKLOAD_TRY(listed.kinds[id] == TokenKind::Normal ? ordinary.push_back(listed.spellings()[id])
                                                        : ordinary.push_back("", TokenKind::Hole));
    }
    TOKLOAD_ASSIGN(spec_.vocabulary, std::move(ordinary).finish());
    rwkv::add_stages(spec_);
    frame(false, false);
    return {};
  }

  /// The converter gives this name to BPE after tokenizer.json's Whitespace, with RoBERTa's class.
  TOKLOAD_COLD Status read_whitespace() {
    const Entry* merges = keys_.strings("merges");
    if (merges == nullptr)
      return fail_field(ErrorCode::Malformed, "tokenizer.ggml.merges", {"is missing or empty"});
    TOKLOAD_ASSIGN(bpe().merges, read_merges(*merges, spec_.vocabulary));
    bpe().unk = spec_.roles.unk;
    if (lowers_case()) spec_.normalizers.push_back(spec::Lowercase{});
    spec_.pre_tokenizers.push_back(spec::Whitespace{});
    spec_.decoders.push_back(spec::JoinWithSpaces{});
    frame(true, true);
    return {};
  }

  TOKLOAD_COLD Status read_plamo() {
    if (!has_usable_scores(spec_.vocabulary))
      return fail_field(ErrorCode::Malformed, "tokenizer.ggml.scores", {"is missing or flat"});
    spec_.model = spec::Unigram{spec::Unigram::Dialect::Plamo, kNoToken, true};
    if (model_ == Model::Plamo3) {
      // Its own tags and long runs stand apart, and U+EE00 is a boundary that has no token.
      add_step(spec_, pre::Op::Split, R"(<\|plamo:[^|\s\x{1C}-\x{1F}]{0,64}\|>)");
      add_step(spec_, pre::Op::Split, R"((.)\1{3,}| {2,})");
      spec_.pre_tokenizers.push_back(spec::CharDelimiterSplit{"\xEE\xB8\x80"});
    }
    spec_.decoders = {spec::ByteFallback{}, spec::Fuse{}};
    frame(false, false);
    return {};
  }

  bool lowers_case() {
    const std::optional<double> stated = keys_.number("normalizer.lowercase");
    return stated ? *stated != 0 : !is_cased(spec_);
  }

  /// Adds the stages that turn spaces into U+2581. Returns whether they put one before the text.
  TOKLOAD_COLD Result<bool> add_space_marks(bool by_default) {
    spec::SentencePieceNormalizer normalizer;
    normalizer.add_dummy_prefix = keys_.flag("add_space_prefix", by_default);
    normalizer.remove_extra_whitespaces = keys_.flag("remove_extra_whitespaces", false);
    if (const Entry* charsmap = keys_.metadata().find(kCharsmapKey)) {
      TOKLOAD_ASSIGN(normalizer.charsmap, read_charsmap(*charsmap));
      for (std::size_t id = 0; id < spec_.vocabulary.size(); ++id) {
        if (spec_.vocabulary.kinds[id] != TokenKind::UserDefined) continue;
        normalizer.verbatim.emplace_back(spec_.vocabulary.spellings()[id]);
      }
    }
    bool prefixes = normalizer.add_dummy_prefix;
    if (const std::string_view scheme = keys_.text("metaspace.prepend_scheme"); !scheme.empty()) {
      if (!is_listed({"always", "first", "never"}, scheme)) {
        return fail_field(ErrorCode::Unsupported, "tokenizer.ggml.metaspace.prepend_scheme",
                          {"is the unknown ", quote(scheme)});
      }
      prefixes = scheme != "never";
      normalizer.add_dummy_prefix = false;
      const Prepend prepend = !prefixes           ? Prepend::Never
                              : scheme == "first" ? Prepend::First
                                                  : Prepend::Always;
      spec_.pre_tokenizers.push_back(
          spec::Metaspace{std::string(utf8::kSpaceMark), prepend,
                          model_ == Model::T5 || prepend == Prepend::Always});
    }
    add_sentencepiece_normalizer(spec_, std::move(normalizer));
    return prefixes;
  }

  Status read_bert() {
    const bool lowers = lowers_case();
    add_bert_stages(spec_, {true, true, keys_.flag("normalizer.strip_accents", lowers), lowers});
    const Roles& roles = spec_.roles;
    if (roles.cls != kNoToken && roles.sep != kNoToken) {
      spec_.processors.push_back(bert_framing(roles.cls, roles.sep));
    }
    return {};
  }

  TOKLOAD_COLD void frame(bool usually_bos, bool usually_ends) {
    const Roles& roles = spec_.roles;
    const bool is_overruled = denies_bos_wrongly(keys_, model_, spec_);
    const bool adds_bos = is_overruled || keys_.flag("add_bos_token", usually_bos);
    const bool adds_eos = keys_.flag("add_eos_token", usually_ends);
    if (adds_bos && adds_eos && roles.bos != kNoToken && roles.sep != kNoToken) {
      const bool doubles_sep = spec_.vocabulary.find("[SEP]") != roles.sep;
      spec_.processors.push_back(make_framing(
          doubles_sep ? framings::kRoberta : framings::kUntypedBert, roles.bos, roles.sep));
      return;
    }
    const bool is_stated = keys_.number("add_bos_token") || keys_.number("add_eos_token");
    add_plain_framing(spec_, adds_bos, adds_eos,
                      is_overruled ? "its family does, though the file says otherwise"
                      : is_stated  ? "the file says"
                                   : "is usual for its kind; the file does not say");
  }

  const Source& source_;
  Keys keys_;
  Spec& spec_;
  Model named_ = Model::Llama, model_ = Model::Llama;  // By the file, and by its content.
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_COLD inline Status read_gguf(const Source& source, Spec& spec) {
  TOKLOAD_ASSIGN(const gguf::Metadata metadata, gguf::parse_metadata(source.file));
  return gguf::Reader(source, metadata, spec).read();
}

}  // namespace tokload::TOKLOAD_DETAIL
