// Finds where the files beside a tokenizer disagree with it, with the weights or with each other.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/load/discover/token_names.hpp"
#include "tokload/detail/mend/findings.hpp"
#include "tokload/detail/mend/loaded_files.hpp"
#include "tokload/detail/mend/safetensors.hpp"
#include "tokload/detail/write/json_config.hpp"

namespace tokload::TOKLOAD_DETAIL {

class SidecarReviewer {
 public:
  /// `rewrite` is the call that writes the tokenizer's files afresh.
  SidecarReviewer(const Tokenizer& tokenizer, const Sidecars& sidecars, Fix rewrite,
                  Findings& findings)
      : tokenizer_(tokenizer),
        spec_(spec_of(tokenizer)),
        info_(tokenizer.info()),
        folder_(folder_of(info_)),
        sidecars_(sidecars),
        rewrite_(std::move(rewrite)),
        findings_(findings) {}

  /// `template_writes_bos` says that chat prompts get their BOS whatever the files ask for.
  void run(bool template_writes_bos) {
    for (const std::string& damage : sidecars_.notes) {
      findings_
          .problem("unreadable", {damage}, {"What it holds is lost, and other runtimes may fail."})
          .remedy = "Download or export the file again.";
    }
    review_size();
    review_config_ids("config.json", sidecars_.config.root());
    review_config_ids("generation_config.json", sidecars_.generation_config.root());
    review_added_ids();
    review_role_names();
    if (info_.format == Format::TokenizerJson) review_framing(template_writes_bos);
    const std::string_view stated = sidecars_.tokenizer_config["chat_template"].string();
    if (!stated.empty() && folder_.has("chat_template.jinja") && !info_.chat_templates.empty() &&
        trim_end(stated) != trim_end(info_.chat_templates[0].text)) {
      disagree(false, {"chat_template.jinja and tokenizer_config.json hold different templates."},
               "transformers takes the file, and older readers take the config's.");
    }
  }

 private:
  void disagree(bool is_problem, Findings::Parts what, const char* consequence) {
    Finding& finding = findings_.add(is_problem, "sidecars-disagree", what, {consequence});
    finding.remedy =
        "Write files that agree, and use them in place of the old ones, special_tokens_map.json "
        "and added_tokens.json among those.";
    finding.fix = rewrite_;
  }

  void review_size() {
    const std::uint64_t stored = embedding_rows_in(folder_), declared = spec_.model_vocab_size;
    if (stored != 0 && declared != 0 && stored != declared) {
      findings_
          .problem("vocab-size",
                   {"config.json declares ", declared, " embedding rows, and the weights have ",
                    stored, "."},
                   {"transformers refuses the weights with \"size mismatch\", and a GGUF made from "
                    "them does not load."})
          .remedy = concat({"Set vocab_size to ", stored, " in config.json."});
    }
    const std::uint64_t rows = stored != 0 ? stored : declared;
    if (rows == 0 || rows >= info_.vocab_size) return;
    // Text-only models are published with their family's image tokens, which no text gives.
    bool is_used = false;
    for (auto id = static_cast<TokenId>(rows); to_u32(id) < info_.vocab_size; ++id) {
      const TokenKind kind = tokenizer_.token(id).kind;
      is_used |= kind != TokenKind::Control && kind != TokenKind::Hole;
      for (const RoleName& role : kRoleNames) is_used |= spec_.roles.*role.id == id;
    }
    findings_
        .add(is_used, "vocab-size",
             {"The tokenizer has ", info_.vocab_size, " ids, and the model ", rows,
              " embedding rows; the last token is ",
              quote(tokenizer_.token(static_cast<TokenId>(info_.vocab_size - 1)).spelling), "."},
             {"An id with no row crashes the model, and Ollama may refuse it: \"vocabulary is "
              "larger than expected\"."})
        .remedy =
        "Call model.resize_token_embeddings(len(tokenizer)) and save the model again, or remove "
        "the extra tokens.";
  }

  void review_config_ids(std::string_view file, const Json& config) {
    const auto size = static_cast<std::int64_t>(std::max(info_.vocab_size, info_.model_vocab_size));
    for (const auto& [key, role] : {std::pair{"bos_token_id", info_.roles.bos},
                                    {"eos_token_id", info_.roles.eos},
                                    {"pad_token_id", info_.roles.pad}}) {
      std::vector<std::int64_t> ids;
      if (const auto id = whole_number(config[key])) ids.push_back(*id);
      for (const Json& item : config[key]) ids.push_back(whole_number(item).value_or(-1));
      if (ids.empty()) continue;
      const std::int64_t highest = *std::max_element(ids.begin(), ids.end());
      const std::string remedy = role != kNoToken
                                     ? concat({"Put ", role, " under ", key, " in ", file, "."})
                                     : concat({"Correct ", key, " in ", file, "."});
      if (highest >= size) {
        findings_
            .problem("role-out-of-range",
                     {file, " has the ", key, " ", highest, ", and ids are below ", size, "."},
                     {"A runtime that feeds it to the model crashes, and one that waits for it "
                      "never stops."})
            .remedy = remedy;
      } else if (role != kNoToken && !starts_with(key, "pad") &&
                 std::count(ids.begin(), ids.end(), role) == 0) {
        const bool runs_on = starts_with(key, "eos") && file == "generation_config.json";
        Finding& finding = findings_.add(
            runs_on, "sidecars-disagree",
            {file, " has the ", key, " ", ids[0], ", and the tokenizer's is ", role, "."},
            {runs_on ? "transformers and vLLM do not stop at the tokenizer's EOS."
                     : "Runtimes differ in which they take."});
        finding.remedy = remedy;
        if (runs_on) finding.fix = rewrite_;
      }
    }
  }

  void review_added_ids() {
    const auto differs = [this](const char* file, std::string_view content,
                                std::optional<std::int64_t> stated) {
      const TokenId id = tokenizer_.find(content);
      if (!stated || id == kNoToken || id == *stated) return false;
      disagree(true,
               {file, " gives ", quote(content), " the id ", *stated,
                ", and the tokenizer gives it ", id, "."},
               "transformers takes the second, and GGUF converters and swift-transformers may take "
               "the first.");
      return true;
    };
    for (const Json& entry : sidecars_.tokenizer_config["added_tokens_decoder"]) {
      if (differs("tokenizer_config.json", entry["content"].string(), parse_digits(entry.key())))
        break;
    }
    const JsonDocument added = read_object(folder_, "added_tokens.json");
    for (const Json& entry : added.root()) {
      if (differs("added_tokens.json", entry.key(), whole_number(entry))) break;
    }
  }

  void review_role_names() {
    const JsonDocument map = read_object(folder_, "special_tokens_map.json");
    for (const std::string_view key : {"bos_token", "eos_token", "unk_token", "pad_token"}) {
      const std::string_view mapped = content_of(map[key]),
                             stated = content_of(sidecars_.tokenizer_config[key]);
      if (mapped.empty() || stated.empty() || mapped == stated) continue;
      disagree(key != "pad_token",
               {key, " is ", quote(stated), " in tokenizer_config.json, and ", quote(mapped),
                " in special_tokens_map.json."},
               "Runtimes differ in which they take.");
    }
  }

  void review_framing(bool template_writes_bos) {
    for (const auto& [key, adds] :
         {std::pair{"add_bos_token", info_.adds_bos}, {"add_eos_token", info_.adds_eos}}) {
      if (sidecars_.tokenizer_config[key].bool_or(adds) == adds) continue;
      const bool only_outside_chat = template_writes_bos && starts_with(key, "add_bos");
      disagree(!only_outside_chat,
               {"tokenizer_config.json sets ", key, " to ", adds ? "false" : "true",
                ", and tokenizer.json does the opposite."},
               "transformers 5 goes by tokenizer.json, and transformers 4 and GGUF converters by "
               "the config.");
    }
  }

  const Tokenizer& tokenizer_;
  const Spec& spec_;
  const Info& info_;
  Folder folder_;
  const Sidecars& sidecars_;
  Fix rewrite_;
  Findings& findings_;
};

}  // namespace tokload::TOKLOAD_DETAIL
