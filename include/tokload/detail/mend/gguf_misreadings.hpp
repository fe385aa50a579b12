// Faults in a GGUF that tokload's reader sees through, but llama.cpp takes at their word. Mending
// one writes down what the reader infers.
#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/load/gguf/charsmap.hpp"
#include "tokload/detail/load/infer/gguf_habits.hpp"
#include "tokload/detail/load/infer/gguf_model.hpp"
#include "tokload/detail/mend/gguf_evidence.hpp"
#include "tokload/detail/mend/gguf_findings.hpp"
#include "tokload/detail/support/replace.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

class Misreadings {
 public:
  Misreadings(Keys& keys, const HeldModel& held, const Evidence& evidence, Builder& builder,
              Review& review)
      : keys_(keys), held_(held), evidence_(evidence), builder_(builder), review_(review) {
    read_.format = Format::Gguf;
    read_.vocabulary = held.vocabulary;
    read_roles(keys_, read_);
    add_usual_roles(read_, held.numbered_as());
  }

  Status review_keys() {
    review_model();
    review_prefix();
    review_roles();
    review_bos();
    return review_charsmap();
  }

  /// Returns whether it changed any.
  bool review_types(TokenList& tokens) {
    if (keys_.numbers("token_type") == nullptr) return false;
    const bool is_from_json = has_ids_as_scores(keys_), has_prefix = adds_prefix();
    std::size_t count = 0, example = 0;
    bool is_problem = false;
    for (std::size_t id = 0; id < tokens.size(); ++id) {
      const TokenKind kind = right_kind(tokens, id, is_from_json, has_prefix);
      if (kind == TokenKind::Hole) continue;
      // Padding does harm only to a text that spells it.
      if (count++ == 0 || (kind != TokenKind::Unused && !is_problem)) example = id;
      is_problem |= kind != TokenKind::Unused;
      tokens.types[id] = static_cast<std::int32_t>(kind);
    }
    if (count == 0) return false;
    review_.findings.add(
        is_problem, "token-types",
        {count, " tokens, such as ", quote(tokens.texts[example]), ", have the wrong type."},
        {is_problem ? "llama.cpp prints their spellings in place of their text, or splits them up."
                    : "llama.cpp turns text that spells this padding into untrained ids."});
    review_.mended({"Correct the types of ", count, " tokens."});
    return true;
  }

 private:
  static constexpr const char* kWrongIds = "llama.cpp gives wrong ids, with no warning.";

  /// The type that llama.cpp needs in place of the stored one, or Hole if that will do.
  [[nodiscard]] TokenKind right_kind(const TokenList& tokens, std::size_t id, bool is_from_json,
                                     bool has_prefix) const {
    const TokenKind read = held_.vocabulary.kinds[id];
    const auto is_stored = [&](TokenKind kind) {
      return tokens.types[id] == static_cast<int>(kind);
    };
    // llama.cpp matches and prints a user-defined token just as it is spelled.
    const bool has_mark =
        marks_spaces(held_.model) && tokens.texts[id].find(utf8::kSpaceMark) != std::string::npos;
    if (is_stored(TokenKind::UserDefined)) {
      if (read == TokenKind::Hole && static_cast<double>(tokens.scores[id]) == kOllamaFillerScore)
        return TokenKind::Unused;
      const bool is_spaces =
          has_mark && replace_all(tokens.texts[id], utf8::kSpaceMark, "").empty();
      return is_from_json && is_spaces ? TokenKind::Normal : TokenKind::Hole;
    }
    // It would also put the prefix after one.
    const bool is_better =
        read == TokenKind::Byte || (read == TokenKind::UserDefined && !has_mark && !has_prefix);
    return is_stored(TokenKind::Normal) && is_better ? read : TokenKind::Hole;
  }

  [[nodiscard]] bool adds_prefix() {
    if (held_.model != Model::Llama && held_.model != Model::T5) return false;
    return keys_.flag("add_space_prefix",
                      evidence_.source_adds_prefix().value_or(usually_prefixes(keys_)));
  }

  void set_flag(std::string_view name, bool value) {
    builder_.set_flag(tokenizer_key(name), value);
    review_.mended({"Set ", tokenizer_key(name), value ? " to true." : " to false."});
  }

  void review_model() {
    if (held_.model == held_.named) return;
    review_.findings.problem(
        "model-wrong",
        {"tokenizer.ggml.model is ", model_name(held_.named), ", but ", held_.evidence, "."},
        {kWrongIds});
    if (held_.model == Model::T5) {
      if (held_.vocabulary.find(byte_token(0)) != kNoToken)
        return review_.unproven("llama.cpp has no Unigram model with byte fallback.");
      builder_.set_flag(tokenizer_key("add_bos_token"), keys_.flag("add_bos_token", true));
      builder_.set_flag(tokenizer_key("add_eos_token"), keys_.flag("add_eos_token", false));
    }
    builder_.set_text(tokenizer_key("model"), model_name(held_.model));
    review_.mended({"Set tokenizer.ggml.model to ", model_name(held_.model), "."});
  }

  void review_prefix() {
    if (!goes_by_scores(held_.model) || is_plamo(held_.model) || keys_.number("add_space_prefix") ||
        !keys_.text("metaspace.prepend_scheme").empty()) {
      return;
    }
    const bool right = adds_prefix(), is_problem = right != (held_.model == Model::Llama);
    if (!is_problem && right == usually_prefixes(keys_)) return;
    review_.findings.add(is_problem, "prefix-missing",
                         {"The file has no tokenizer.ggml.add_space_prefix, and the model puts ",
                          right ? "a" : "no", " space before a text."},
                         {is_problem ? "llama.cpp" : "tokload",
                          " does the opposite, so the first word gets wrong ids."});
    set_flag("add_space_prefix", right);
  }

  void review_roles() {
    if (!goes_by_scores(held_.model)) return;
    const Roles assumed = assumed_roles(held_.model);
    for (const RoleName& role : kRoleKeys) {
      const TokenId id = read_.roles.*role.id;
      if (!is_listed({"bos", "eos", "unknown"}, role.name) || id == kNoToken ||
          id == assumed.*role.id || keys_.number(role_key(role.name), "")) {
        continue;
      }
      review_.findings.problem("role-missing",
                               {"The file has no ", role_key(role.name), ", and that token is ",
                                quote(held_.vocabulary.spellings()[to_u32(id)]), " (", id, ")."},
                               {"llama.cpp takes a default in its place."});
      builder_.set_number(role_key(role.name), to_u32(id));
      review_.mended({"Set ", role_key(role.name), " to ", id, "."});
    }
  }

  void review_bos() {
    if (!denies_bos_wrongly(keys_, held_.model, read_)) return;
    // llama.cpp makes up for it in Gemma 4.
    const bool is_problem = held_.model != Model::Gemma4;
    review_.findings.add(is_problem, "bos-off",
                         {"tokenizer.ggml.add_bos_token is false, and the model adds BOS."},
                         {is_problem ? "llama.cpp" : "A reader other than llama.cpp",
                          " leaves BOS out of a plain prompt."});
    set_flag("add_bos_token", true);
  }

  Status review_charsmap() {
    const Entry* entry = keys_.metadata().find(kCharsmapKey);
    if (held_.model != Model::T5 || entry == nullptr || is_array_of_bytes(*entry)) return {};
    TOKLOAD_ASSIGN(const Table<char> charsmap, read_charsmap(*entry));
    review_.findings.problem("charsmap-type", {kCharsmapKey, " is not an array of bytes."},
                             {"llama.cpp refuses the file, or aborts."});
    builder_.set_numbers(kCharsmapKey, Type::U8, charsmap);
    review_.mended({"Store ", kCharsmapKey, " as bytes."});
    return {};
  }

  Keys& keys_;
  const HeldModel& held_;
  const Evidence& evidence_;
  Builder& builder_;
  Review& review_;
  Spec read_;  // The tokens and the roles, as the reader takes them.
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
