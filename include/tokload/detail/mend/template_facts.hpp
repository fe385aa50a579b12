// What a chat template does with BOS and at the end of a turn, found by rendering it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "tokload/detail/chat/probe.hpp"
#include "tokload/detail/mend/findings.hpp"
#include "tokload/detail/support/json_scan.hpp"

namespace tokload::TOKLOAD_DETAIL {

class TemplateFacts {
 public:
  /// With no default template, or one that refuses a plain exchange, there are no facts.
  explicit TemplateFacts(Tokenizer tokenizer)
      : tokenizer_(std::move(tokenizer)), facts_(chat::facts_of(tokenizer_, {})) {
    const Info& info = tokenizer_.info();
    for (const ChatTemplateSource& source : info.chat_templates) {
      if (source.name == "default") text_ = source.text;
    }
    prompt_ = render(text_);
    bos_ = tokenizer_.token(info.roles.bos).spelling;
  }

  [[nodiscard]] bool writes_bos() const { return !bos_.empty() && starts_with(prompt_, bos_); }
  [[nodiscard]] bool writes_bos_twice() const {
    return writes_bos() && starts_with(prompt_, bos_ + bos_);
  }

  /// The template with one way of writing BOS taken out, if that changes nothing else.
  [[nodiscard]] std::optional<std::string> with_one_bos() const {
    const std::string_view ways[] = {"{{ bos_token }}",
                                     "{{bos_token}}",
                                     "{{- bos_token }}",
                                     "{{- bos_token -}}",
                                     "bos_token + ",
                                     "bos_token ~ ",
                                     bos_};
    for (const std::string_view way : ways) {
      const std::size_t at = text_.find(way);
      if (at == text_.npos) continue;
      std::string shorter = std::string(text_).erase(at, way.size());
      if (bos_ + render(shorter) == prompt_) return shorter;
    }
    return std::nullopt;
  }

  /// The added token that follows an assistant's message, or kNoToken.
  [[nodiscard]] TokenId turn_ender() const {
    const std::size_t answer = prompt_.rfind(kAnswer);
    if (answer == prompt_.npos) return kNoToken;
    const std::string_view rest =
        skip_json_space(std::string_view(prompt_).substr(answer + kAnswer.size()));
    const AddedToken* longest = nullptr;
    for (const AddedToken& token : tokenizer_.info().added_tokens) {
      const bool is_longer = longest == nullptr || token.content.size() > longest->content.size();
      if (is_longer && starts_with(rest, token.content)) longest = &token;
    }
    return longest != nullptr ? longest->id : kNoToken;
  }

  /// The same, unless it is a stop id.
  [[nodiscard]] TokenId unheeded_turn_ender() const {
    const std::vector<TokenId>& stops = tokenizer_.info().stop_ids;
    const TokenId ender = turn_ender();
    return std::binary_search(stops.begin(), stops.end(), ender) ? kNoToken : ender;
  }

  Finding& report_doubled_bos(Findings& findings) const {
    return findings.problem(
        "bos-doubled", {"The chat template writes ", quote(bos_), " twice."},
        {"Each prompt starts with two BOS tokens, which the model was not trained on."});
  }

  Finding& report_turn_ender(Findings& findings, bool is_problem) const {
    const TokenId id = turn_ender();
    return findings.add(
        is_problem, "turn-end-not-stop",
        {"The chat template ends a turn with ", quote(tokenizer_.token(id).spelling), " (", id,
         "), which is no stop id."},
        {"A model that was trained on the template runs on past the end of its answer."});
  }

  /// Most published models are so, since the template is meant to be encoded with nothing added.
  void remark_on_added_bos(Findings& findings) const {
    if (!writes_bos() || writes_bos_twice() || !tokenizer_.info().adds_bos) return;
    findings
        .remark("bos-in-template-and-framing",
                {"The chat template writes BOS, and encoding adds it too."},
                {"A program that encodes a rendered prompt with special tokens added doubles BOS."})
        .remedy =
        "Encode prompts with add_special_tokens=False, as apply_chat_template and tokload's own "
        "chat encoding do.";
  }

 private:
  static constexpr std::string_view kAnswer = "High water is at noon.";

  [[nodiscard]] std::string render(const std::string& text) const {
    const auto program = chat::parse_template(text);
    if (!program) return {};
    const chat::Probe probe(**program, facts_);
    const ChatRequest exchange{{{"user", "When is high water?"}, {"assistant", kAnswer}}};
    return probe.render(exchange).value_or("");
  }

  Tokenizer tokenizer_;
  chat::TokenizerFacts facts_;
  std::string text_, prompt_, bos_;
};

}  // namespace tokload::TOKLOAD_DETAIL
