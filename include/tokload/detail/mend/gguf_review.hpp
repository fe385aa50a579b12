// Finds a GGUF's faults and mends them in memory. `check` reports the first half and `repair`
// writes the second, so the one never promises what the other cannot do.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/mend/gguf_misreadings.hpp"
#include "tokload/detail/mend/probes.hpp"
#include "tokload/detail/mend/template_facts.hpp"
#include "tokload/detail/support/assert.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

class Reviewer {
 public:
  Reviewer(const File& file, const Metadata& metadata, const LoadOptions& options, Review& review)
      : file_(file),
        options_(options),
        keys_(metadata),
        builder_(metadata),
        review_(review),
        findings_(review.findings) {}

  /// Fails if the file is too damaged to review, or `from` is unfit.
  Status run(const std::filesystem::path& from) {
    tensors_ = keys_.metadata().tensors();
    if (!tensors_.table) return fail(ErrorCode::Malformed, {"is cut off in its table of tensors"});
    TOKLOAD_ASSIGN(const HeldModel held, read_tokens(from));
    Misreadings misreadings(keys_, held, *evidence_, builder_, review_);
    TOKLOAD_TRY(misreadings.review_keys());
    tokens_changed_ = misreadings.review_types(tokens_);
    review_size();
    review_duplicates();
    review_roles();
    review_order();
    if (model_ == Model::Gpt2) review_pattern();
    if (tokens_changed_)
      tokens_.write(builder_, keys_.numbers("token_type") != nullptr, has_scores_);
    TOKLOAD_TRY(keys_.status());
    if (!review_.obstacles.empty()) return {};

    verify_order();
    Builder as_run = builder_;
    as_run.remove(tokenizer_key("eos_token_ids"));  // llama.cpp does not read it.
    TOKLOAD_ASSIGN(const Tokenizer mended, load(as_run));
    review_stop_ids(mended.info());
    review_template(mended);
    return assemble();
  }

 private:
  static constexpr Advice kGiveSource{
      Remedy::GiveSource,
      "give `repair` the tokenizer that the model was converted from, in RepairOptions::from"};
  static constexpr Advice kGiveSourceOrPattern{
      Remedy::GiveSourceOrPattern,
      "give `repair` the tokenizer that the model was converted from, in RepairOptions::from, or "
      "name the pattern, in LoadOptions::pattern"};

  static constexpr std::string_view kEmbeddedJson = "tokenizer.huggingface.json";

  [[nodiscard]] Result<Tokenizer> load(const Builder& builder) const {
    const std::string bytes = builder.write();
    const MemoryFile pairs{file_.path, bytes};
    return load_whole(Span<const MemoryFile>(&pairs, 1));
  }

  Result<HeldModel> read_tokens(const std::filesystem::path& from) {
    const std::optional<Model> model = find_model(keys_.text("model"));
    if (!model) {  // The reader says why, unless the file embeds JSON.
      TOKLOAD_TRY(load_whole(path_from_utf8(file_.path)));
      return fail_field(ErrorCode::Malformed, "tokenizer.ggml.model",
                        {"names no model, which llama.cpp needs"});
    }
    TOKLOAD_ASSIGN(HeldModel held, read_held_model(keys_, *model, options_));
    model_ = held.model;
    Spec listed;
    listed.format = Format::Gguf;
    listed.vocabulary = held.vocabulary;
    tokens_ = stored_tokens(keys_);
    has_scores_ = keys_.numbers("scores") != nullptr;
    evidence_.emplace(path_from_utf8(file_.path), options_, std::move(listed),
                      !keys_.text(kEmbeddedJson, "").empty());
    TOKLOAD_TRY(evidence_->find_source(from));
    if (const Spec* source = evidence_->source()) review_.inputs = source->files;
    return held;
  }

  /// The id under a role's key, if it is past the last of `size` tokens. -1 means none.
  std::optional<double> stray_id(std::string_view role, std::size_t size) {
    const std::optional<double> id = keys_.number(concat({role, "_token_id"}));
    const bool stray = id && !(*id >= -1 && *id < static_cast<double>(size)) && *id != UINT32_MAX;
    return stray ? id : std::nullopt;
  }

  void review_size() {
    const std::string_view architecture = keys_.text("architecture", "general.");
    const std::string size_key = concat({architecture, ".vocab_size"});
    const std::size_t count = tokens_.size();
    const auto declared = static_cast<std::uint64_t>(
        std::min(std::max(0.0, keys_.number(size_key, "").value_or(0)), 1e18));
    std::uint64_t rows = tensors_.embedding_rows;
    std::string witness = "token_embd.weight has";
    if (rows == 0) {
      rows = options_.model_vocab_size != 0 ? options_.model_vocab_size : declared;
      witness =
          options_.model_vocab_size != 0 ? "the options give" : printable(size_key) + " declares";
    }
    // The family's usual size counts only if the list has just lost its padding.
    constexpr std::size_t kMostPadding = 64;
    const Family* family = families::of_architecture(architecture);
    if (rows == 0 && family != nullptr && count < family->rows &&
        count + kMostPadding >= family->rows) {
      rows = family->rows;
      witness = concat({family->title, " models have"});
    }
    constexpr const char* kRefusal =
        "llama.cpp and Ollama refuse the model: \"vocab size mismatch\", or "
        "\"tensor 'token_embd.weight' has wrong shape\".";
    if (rows != 0 && rows != count) {
      findings_.problem("vocab-size",
                        {"The file lists ", count, " tokens, and ", witness, " ", rows, " rows."},
                        {kRefusal});
      if (rows > limits::kTokens)
        return review_.unproven("No model has so many rows; convert it again.");
      (rows > count ? pad(static_cast<std::size_t>(rows)) : trim(static_cast<std::size_t>(rows)));
    }
    if (declared != 0 && declared != rows) {
      findings_.problem(
          "vocab-size",
          {printable(size_key), " is ", declared, ", and ", witness, " ", rows, " rows."},
          {kRefusal});
      builder_.set_number(size_key, to_u32(rows));
      review_.mended({"Set ", printable(size_key), " to ", rows, "."});
    }
  }

  void pad(std::size_t rows) {
    const std::size_t count = tokens_.size();
    const Spec* source = evidence_->source();
    tokens_.resize(rows);
    tokens_changed_ = true;
    if (source != nullptr && source->vocab_size() > count) {
      const TokenList theirs = tokens_of(*source, model_);
      const std::size_t end = std::min(rows, theirs.size());
      for (std::size_t id = count; id < end; ++id) {
        tokens_.set(id, theirs.texts[id], static_cast<TokenKind>(theirs.types[id]),
                    theirs.scores[id]);
      }
      return review_.mended({"Add ", end - count, " tokens from ", evidence_->source_name(),
                             ", and ", rows - end, " padding tokens."});
    }
    // A role among the missing ids shows that more than padding is gone.
    for (const char* role : {"bos", "eos", "eot", "eom"}) {
      if (stray_id(role, count) && !stray_id(role, rows)) return review_.unproven(kGiveSource);
    }
    review_.mended({"Pad the token list with ", rows - count, " unused tokens."});
  }

  void trim(std::size_t rows) {
    const Table<TokenKind>& kinds = evidence_->vocabulary().kinds;
    const auto is_spare = [](TokenKind kind) {
      return kind == TokenKind::Hole || kind == TokenKind::Unused;
    };
    const auto* const real = std::find_if_not(kinds.begin() + rows, kinds.end(), is_spare);
    if (real != kinds.end()) {
      return review_.unproven(
          concat({quote(tokens_.texts[static_cast<std::size_t>(real - kinds.begin())]),
                  " has no row. Resize the embeddings, or remove the token, and convert again."}));
    }
    review_.mended({"Drop the last ", tokens_.size() - rows, " tokens, which are padding."});
    tokens_.resize(rows);
    tokens_changed_ = true;
  }

  /// How strong an id's right to its text is.
  [[nodiscard]] int claim(std::size_t id, const std::vector<double>& role_ids) const {
    if (to_u32(evidence_->id_in_source(tokens_.texts[id])) == id) return 3;
    if (std::count(role_ids.begin(), role_ids.end(), static_cast<double>(id)) != 0) return 2;
    return tokens_.types[id] == static_cast<int>(TokenKind::Unused) ? 0 : 1;
  }

  /// Of equal tokens, the one with the strongest claim stays, and the others become padding.
  void review_duplicates() {
    std::vector<double> role_ids;
    for (const RoleName& role : kRoleKeys)
      role_ids.push_back(keys_.number(concat({role.name, "_token_id"})).value_or(-1));
    StringsBuilder texts;
    for (const std::string& text : tokens_.texts) texts.push_back(text);
    const StringIndex index(std::move(texts).finish());
    std::vector<std::size_t> holders(tokens_.size());  // By the last id that has each text.
    std::size_t count = 0;
    bool undecided = false;
    for (std::size_t id = tokens_.size(); id-- > 0;) {
      const std::size_t last = to_u32(index.find_padded(index.strings()[id]));
      std::size_t& holder = holders[last];
      if (last == id || tokens_.texts[id].empty()) {
        holder = id;
        continue;
      }
      if (count++ == 0) {
        findings_.problem(
            "duplicate-tokens",
            {"The token ", quote(tokens_.texts[id]), " has both the ids ", id, " and ", last, "."},
            {"llama.cpp aborts: \"GGML_ASSERT(id_to_token.size() == token_to_id.size()) "
             "failed\"."});
      }
      if (undecided) continue;
      const int ours = claim(id, role_ids), theirs = claim(holder, role_ids);
      undecided = ours == theirs && ours > 0;
      tokens_.set_filler(ours > theirs ? std::exchange(holder, id) : id);
    }
    if (count == 0) return;
    tokens_changed_ = true;
    undecided ? review_.unproven(kGiveSource)
              : review_.mended({"Turn ", count, " repeated tokens into padding."});
  }

  void review_roles() {
    const Spec* source = evidence_->source();
    for (const RoleName& role : kRoleKeys) {
      if (!stray_id(role.name, tokens_.size())) continue;
      const std::string key = role_key(role.name);
      const auto id = static_cast<std::int64_t>(
          std::min(std::max(-1e18, *stray_id(role.name, tokens_.size())), 1e18));
      findings_.problem(
          "role-out-of-range", {key, " is ", id, ", and there are ", tokens_.size(), " tokens."},
          {"llama.cpp warns of a \"bad special token\", and takes a default id in its place."});
      if (source != nullptr && to_u32(source->roles.*role.id) < tokens_.size()) {
        builder_.set_number(key, to_u32(source->roles.*role.id));
        review_.mended({"Set ", key, " to ", source->roles.*role.id, ", from ",
                        evidence_->source_name(), "."});
      } else if (is_listed({"bos", "eos", "unknown", "seperator"}, role.name)) {
        review_.unproven(kGiveSource);
      } else {
        builder_.remove(key);
        review_.mended({"Remove ", key, "."});
      }
    }
  }

  void review_order() {
    const bool has_merges = keys_.strings("merges") != nullptr;
    const bool needs_merges = goes_by_merges(model_);
    if (needs_merges ? has_merges
                     : !goes_by_scores(model_) || has_usable_scores(evidence_->vocabulary()))
      return;
    if (needs_merges) {
      findings_.problem(
          "merges-missing", {"The file has no tokenizer.ggml.merges."},
          {"llama.cpp and Ollama refuse it: \"cannot find tokenizer merges in model file\"."});
    } else {
      findings_.problem(
          has_scores_ ? "scores-flat" : "scores-missing",
          {has_ids_as_scores(keys_) ? "The score of each token is only its id."
           : has_scores_            ? "Every ordinary token has the same score."
                                    : "The file has no tokenizer.ggml.scores."},
          {"llama.cpp goes by scores alone, so it gives wrong ids, with no warning."});
    }
    const Result<Proven<Tokenizer>> order = evidence_->order(has_merges);
    if (!order) return review_.unproven(kGiveSource);
    const Spec& right = spec_of(order->value);
    const auto* bpe = std::get_if<spec::Bpe>(&right.model);
    if (right.vocabulary.size() > tokens_.size() ||
        (model_ == Model::T5 || is_plamo(model_) ? order->value.info().model != ModelKind::Unigram
                                                 : bpe == nullptr)) {
      findings_.list.back().what +=
          concat({" ", order->evidence, " has another kind or size of model."});
      return review_.unproven(kGiveSource);
    }
    order_ = order->value;
    if (needs_merges) {
      const std::vector<std::string> merges = merges_of(*bpe, right.vocabulary);
      if (merges.empty()) return review_.unproven(kGiveSource);
      builder_.set_texts(tokenizer_key("merges"), merges);
      return review_.mended({"Restore ", merges.size(), " merges, from ", order->evidence, "."});
    }
    const TokenList scored = tokens_of(right, model_);
    std::copy_n(scored.scores.begin(), std::min(scored.size(), tokens_.size()),
                tokens_.scores.begin());
    tokens_changed_ = has_scores_ = true;
    review_.mended({"Restore the scores, from ", order->evidence, "."});
  }

  /// An embedded JSON, which may hold any model, is left out: llama.cpp reads only the lists.
  void verify_order() {
    if (!order_) return;
    Builder lists = builder_;
    lists.remove(kEmbeddedJson);
    const Result<Tokenizer> mended = load(lists);
    const Status status = mended ? compare_order(*mended, spec_of(*order_)) : mended.error();
    if (!status) review_.obstacles.push_back(as_sentence(status.error().reason()));
  }

  /// Scores can only imitate a list of merges, so the two are compared within the same stages.
  static Status compare_order(const Tokenizer& mended, const Spec& order) {
    Spec right = spec_of(mended);
    auto* bpe = std::get_if<spec::Bpe>(&right.model);
    const auto* theirs = std::get_if<spec::Bpe>(&order.model);
    if (bpe == nullptr || theirs == nullptr) return {};
    TOKLOAD_ASSERT(order.vocabulary.size() <= right.vocabulary.size());  // By review_order.
    bpe->order = theirs->order;
    bpe->merges = theirs->merges;
    Buffer<double> scores = order.vocabulary.scores.copy();
    if (!scores.empty()) {
      while (scores.size() < right.vocabulary.size()) scores.push_back(0);
      right.vocabulary.scores = std::move(scores);
    }
    TOKLOAD_ASSIGN(const Tokenizer expected, build_tokenizer(std::move(right), Keep::WholeSpec));
    const auto difference = find_difference(expected, mended, Probes::Text);
    if (!difference) return {};
    return fail(ErrorCode::Unsupported, {"a GGUF of this kind cannot hold the order of merging: "
                                         "the ids differ for ",
                                         *difference});
  }

  void review_pattern() {
    const std::string_view name = keys_.text("pre");
    const pre::Row* row = pre::find(name);
    std::optional<Proven<std::string>> right = evidence_->stated_pattern();
    if (name.empty() || name == "default") {
      if (!right) right = evidence_->inferred_pattern();
      if (right && right->value == name) return;
      findings_.problem("pre-missing",
                        {"tokenizer.ggml.pre is ", name.empty() ? "missing." : "\"default\"."},
                        {"llama.cpp cuts words by a default pattern, and gives wrong ids for text "
                         "such as \"it's\"."});
    } else if (row == nullptr || !pre::is_in_llama_cpp(*row)) {
      findings_.problem(
          "pre-unknown", {"tokenizer.ggml.pre is the unknown ", quote(name), "."},
          {"llama.cpp refuses it, unless it is a newer release: \"unknown pre-tokenizer type\"."});
    } else if (right &&
               !pre::same_cuts(pre::stages_of(*row), pre::stages_of(*pre::find(right->value)))) {
      findings_.problem(
          "pre-wrong", {"tokenizer.ggml.pre is ", quote(name), ", against ", right->evidence, "."},
          {"llama.cpp cuts words in the wrong places, and gives wrong ids, with no warning."});
    } else {
      return;
    }
    if (!right) return review_.unproven(kGiveSourceOrPattern);
    builder_.set_text(tokenizer_key("pre"), right->value);
    review_.mended({"Set tokenizer.ggml.pre to ", right->value, ", from ", right->evidence, "."});
  }

  void review_template(const Tokenizer& tokenizer) {
    const TemplateFacts facts(tokenizer);
    facts.remark_on_added_bos(findings_);
    if (facts.writes_bos_twice()) {
      facts.report_doubled_bos(findings_);
      const std::optional<std::string> text = facts.with_one_bos();
      if (text) builder_.set_text("tokenizer.chat_template", *text);
      text ? review_.mended({"Take one BOS out of the chat template."})
           : review_.unproven("Edit the template.");
    }
    const TokenId ender = facts.unheeded_turn_ender();
    if (ender == kNoToken || std::count(new_stops_.begin(), new_stops_.end(), ender) != 0) return;
    facts.report_turn_ender(findings_, true);
    add_stop_id(ender);
  }

  void review_stop_ids(const Info& info) {
    for (const TokenId id : listed_stop_ids(keys_, info.vocab_size)) {
      if (std::binary_search(info.stop_ids.begin(), info.stop_ids.end(), id) ||
          std::count(new_stops_.begin(), new_stops_.end(), id) != 0) {
        continue;
      }
      findings_.problem(
          "stop-id-unread", {"Only tokenizer.ggml.eos_token_ids names the stop id ", id, "."},
          {"llama.cpp does not read that key, so the model runs on past its answer."});
      if (!add_stop_id(id)) return;
    }
  }

  /// Settles the last finding. False if no key is left for the id.
  bool add_stop_id(TokenId id) {
    std::size_t used = new_stops_.size();
    for (const char* role : {"eot", "eom"}) {
      if (keys_.number(role_key(role), "") || used-- > 0) continue;
      builder_.set_number(role_key(role), to_u32(id));
      new_stops_.push_back(id);
      review_.mended({"Set ", role_key(role), " to ", id, "."});
      return true;
    }
    review_.unproven("The keys for stop ids are all taken; give the runtime a stop string.");
    return false;
  }

  /// The table gives tensors' places from the start of the data, so it stays as it is.
  Status assemble() {
    const Metadata& metadata = keys_.metadata();
    const double stated = keys_.number("alignment", "general.").value_or(32);
    if (!(stated >= 1 && stated <= 1 << 24))
      return fail_field(ErrorCode::Malformed, "general.alignment", {"is out of range"});
    const auto alignment = static_cast<std::size_t>(stated);
    const auto aligned = [alignment](std::size_t at) {
      return (at + alignment - 1) / alignment * alignment;
    };

    review_.data_start =
        aligned(static_cast<std::size_t>(metadata.rest.data() - file_.bytes.data()) +
                tensors_.table->size());
    if (metadata.tensor_count > 0 &&
        (review_.data_start > file_.file_size ||
         tensors_.last_offset >= file_.file_size - review_.data_start)) {
      return fail(ErrorCode::Malformed, {"is cut off: it ends before its last tensor begins"});
    }
    review_.header = builder_.write(metadata.tensor_count) += *tensors_.table;
    review_.header.resize(aligned(review_.header.size()));
    TOKLOAD_TRY(keys_.status());
    return {};
  }

  const File& file_;
  const LoadOptions& options_;
  Keys keys_;
  Builder builder_;
  Review& review_;
  Findings& findings_;
  Tensors tensors_;
  Model model_ = Model::Llama;
  std::optional<Evidence> evidence_;
  TokenList tokens_;
  bool tokens_changed_ = false, has_scores_ = false;
  std::vector<TokenId> new_stops_;
  std::optional<Tokenizer> order_;  // Set if merges or scores were taken from it.
};

/// On failure, `review` keeps what was found until then.
inline Status review_file(const File& file, const LoadOptions& options,
                          const std::filesystem::path& from, Review& review) {
  review.findings.turn_to(file.path);
  TOKLOAD_ASSIGN(const Metadata metadata, parse_metadata(file));
  TOKLOAD_TRY(Reviewer(file, metadata, options, review).run(from));
  review.inputs.push_back(file.path);
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
