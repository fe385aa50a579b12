// Finds the faults of a tokenizer that is not a GGUF, and mends in its Spec those that a
// conversion would carry over.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/load/infer/known_vocabulary.hpp"
#include "tokload/detail/load/infer/token_order.hpp"
#include "tokload/detail/mend/classes.hpp"
#include "tokload/detail/mend/probes.hpp"
#include "tokload/detail/mend/sidecar_review.hpp"
#include "tokload/detail/mend/template_facts.hpp"

namespace tokload::TOKLOAD_DETAIL {

class SourceReviewer {
 public:
  /// `source` is the path as it was given.
  SourceReviewer(const Tokenizer& tokenizer, const std::filesystem::path& source,
                 const LoadOptions& options, Findings& findings)
      : tokenizer_(tokenizer),
        info_(tokenizer.info()),
        spec_(spec_of(tokenizer)),
        findings_(findings),
        repair_(make_fix(Fix::Call::Repair, source, Format::TokenizerJson, options)),
        convert_(make_fix(Fix::Call::Convert, source, Format::TokenizerJson, options)) {}

  /// Returns the mended Spec. The findings that it mends have Fix::Call::Repair.
  Result<Spec> run() {
    TOKLOAD_ASSIGN(const Sidecars sidecars, sidecars_of(info_));
    findings_.turn_to(info_.files[0]);
    review_order();
    review_duplicates();
    if (info_.format == Format::TokenizerJson) {
      review_class(sidecars);
      review_rebuilding(sidecars);
      TOKLOAD_TRY(review_merge_style());
    }
    const TemplateFacts facts(tokenizer_);
    review_template(facts);
    if (info_.format != Format::Compiled)
      SidecarReviewer(tokenizer_, sidecars, repair_, findings_).run(facts.writes_bos());
    return spec_;
  }

 private:
  void mended(Finding& finding, std::string change) const {
    finding.remedy = std::move(change);
    finding.fix = repair_;
  }

  void review_order() {
    constexpr const char* kAgain =
        "Export the tokenizer again, or convert the model's original tokenizer file.";
    const spec::Vocabulary& vocabulary = spec_.model_vocabulary();
    auto* bpe = std::get_if<spec::Bpe>(&spec_.model);
    if ((info_.model == ModelKind::Unigram || info_.model == ModelKind::Spm) &&
        !has_usable_scores(vocabulary)) {
      findings_
          .problem("scores-flat", {"Every ordinary token has the same score."},
                   {"Text is cut otherwise than in training, with no warning."})
          .remedy = kAgain;
    }
    if (bpe == nullptr || bpe->order != spec::Bpe::Order::Merges || !bpe->merges.empty()) return;
    if (spec_.renumbering || !check_split_work(vocabulary)) return;
    // A vocabulary of characters needs none.
    const std::size_t splittable = derive_merges(vocabulary, spec::Bpe::Order::Ids).size();
    if (splittable == 0 || splittable < vocabulary.size() / 20) return;
    Finding& finding = findings_.problem(
        "merges-missing", {"The model's list of merges is empty."},
        {"Text falls into single characters, and a GGUF made from it does not load."});
    finding.remedy = kAgain;
    if (TokenOrder order(ordinary_tokens()); order.is_proven()) {
      bpe->merges = std::move(order).merges();
      mended(finding,
             concat({"Restore ", bpe->merges.size(), " merges, from the order of the tokens."}));
    }
  }

  /// tokenizer.json does not say which of its model's tokens are bytes or special ones.
  [[nodiscard]] spec::Vocabulary ordinary_tokens() const {
    Buffer<TokenKind> kinds;
    for (TokenId id = 0; to_u32(id) < spec_.vocabulary.size(); ++id)
      kinds.push_back(tokenizer_.token(id).kind);
    return {spec_.vocabulary.index, std::move(kinds), {}};
  }

  void review_duplicates() {
    const spec::Vocabulary& vocabulary = spec_.vocabulary;
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      const std::string_view text = vocabulary.spellings()[id];
      if (text.empty() || to_u32(vocabulary.find(text)) == id) continue;
      Finding& finding = findings_.remark(
          "duplicate-tokens",
          {"The token ", quote(text), " has both the ids ", id, " and ", vocabulary.find(text),
           "."},
          {"Text gives only the second, and llama.cpp aborts on a GGUF that lists both."});
      finding.remedy = "`convert` to GGUF lists it once.";
      break;
    }
    std::vector<bool> taken(info_.vocab_size);
    for (const AddedToken& token : spec_.added_tokens) {
      const std::size_t id = to_u32(token.id);
      const std::string_view other = id < vocabulary.size() ? vocabulary.spellings()[id] : "";
      if (info_.format == Format::TokenizerJson &&
          (taken[id] || (!other.empty() && other != token.content))) {
        findings_
            .problem("duplicate-ids",
                     {"The added token ", quote(token.content), " gets the id ", id,
                      ", which another token has."},
                     {"The model cannot tell the two apart."})
            .remedy =
            "Put the added tokens into model.vocab, with their ids: `tokenizers` numbers them past "
            "the count of its entries.";
        break;
      }
      taken[id] = true;
    }
  }

  void review_class(const Sidecars& sidecars) {
    const std::string_view name = sidecars.tokenizer_class();
    if (const char* promised = contradicted_model(sidecars, spec_)) {
      const KnownVocabulary* known = sidecars.config.root() ? nullptr : recognise(spec_);
      const bool is_overruled = sidecars.has_model_type(families::kTypesThatOverruleClass) ||
                                (known != nullptr && known->family == &families::kDeepSeek3);
      mended(findings_.add(
                 !is_overruled, "class-contradicts-model",
                 {"tokenizer_class names ", printable(name), "Tokenizer, which is ", promised,
                  ", and the model is ", info_.spelling == Spelling::ByteLevel ? "byte-level " : "",
                  name_of(info_.model), "."},
                 {is_overruled
                      ? "Without the model's config.json, whose model_type overrules the class, "
                      : "",
                  "transformers 5 builds that class's pipeline, which gives other ids and can lose "
                  "every space."}),
             concat({"Name the class ", kGenericClass, "."}));
    } else if (name == "PreTrained" &&
               (info_.model == ModelKind::Unigram || info_.model == ModelKind::WordPiece)) {
      Finding& finding = findings_.problem(
          "class-hides-model",
          {"tokenizer_class is the generic one, and the model is ", name_of(info_.model), "."},
          {"swift-transformers takes it for BPE, and crashes: \"BPETokenizer requires merges\"."});
      finding.remedy =
          "Give swift-transformers a copy with a class for that model. Keep the original for "
          "Python, where the class would change the pipeline.";
      finding.fix.emplace(convert_).options.tokenizer_class =
          info_.model == ModelKind::Unigram ? "XLMRobertaTokenizer" : "BertTokenizer";
    }
  }

  void review_rebuilding(const Sidecars& sidecars) {
    const std::optional<Spec> rebuilt = as_class_builds_it(sidecars, spec_of(tokenizer_));
    if (!rebuilt) return;
    const Result<Tokenizer> other = build_tokenizer(*rebuilt, Keep::WhatRuns);
    if (!other) return;
    std::optional<std::string> difference = find_difference(tokenizer_, *other, Probes::Text);
    if (!difference) difference = Prober(tokenizer_, *other).try_added_tokens(info_.added_tokens);
    if (!difference) return;
    Finding& finding =
        findings_.remark("class-rebuilds-stages",
                         {"tokenizer.json and the ", info_.family, " class give different ids for ",
                          *difference, "."},
                         {"tokload goes by the file, and transformers 5 by the class."});
    finding.remedy =
        concat({"Give transformers 5 a copy that names the class ", kGenericClass, ".",
                info_.model == ModelKind::Bpe
                    ? ""
                    : " Keep the original for swift-transformers, which needs its class."});
    finding.fix.emplace(convert_).options.tokenizer_class = kGenericClass;
  }

  Status review_merge_style() {
    const auto* bpe = std::get_if<spec::Bpe>(&spec_.model);
    TOKLOAD_ASSIGN(const File file, open_file(path_from_utf8(info_.files[0])));
    // A token "merges" has a number after it, and not a list.
    if (bpe == nullptr || !has_json_key(file.bytes, "\"merges\"", "[[")) return {};
    Finding& finding = findings_.remark(
        "merges-as-pairs",
        {"The merges are pairs in arrays, as `tokenizers` has written them since 0.20."},
        {"Older readers refuse them: \"data did not match any variant of untagged enum "
         "ModelWrapper\", "
         "or they make a GGUF without merges."});
    const bool fit = merges_fit_strings(bpe->merges, spec_.vocabulary.spellings());
    finding.remedy = fit ? "Update the reader, or write the merges as strings."
                         : "Update the reader: some merges hold a space, and cannot be strings.";
    if (fit) finding.fix.emplace(convert_).options.merges = ConvertOptions::Merges::Strings;
    return {};
  }

  void review_template(const TemplateFacts& facts) {
    facts.remark_on_added_bos(findings_);
    if (facts.writes_bos_twice()) {
      Finding& finding = facts.report_doubled_bos(findings_);
      finding.remedy = "Edit the template.";
      if (const std::optional<std::string> text = facts.with_one_bos()) {
        for (ChatTemplateSource& source : spec_.chat_templates) {
          if (source.name == "default") source.text = *text;
        }
        mended(finding, "Take one BOS out of the chat template.");
      }
    }
    // Only a remark, as base models are published with the template of their chat model.
    if (const TokenId ender = facts.unheeded_turn_ender(); ender != kNoToken) {
      spec_.stop_ids.push_back(ender);
      mended(facts.report_turn_ender(findings_, false),
             concat({"Add ", ender, " to eos_token_id in generation_config.json."}));
    }
  }

  const Tokenizer& tokenizer_;
  const Info& info_;
  Spec spec_;
  Findings& findings_;
  Fix repair_, convert_;
};

}  // namespace tokload::TOKLOAD_DETAIL
