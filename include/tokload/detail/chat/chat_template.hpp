#pragma once

#include "tokload/api/chat_template.hpp"
#include "tokload/detail/chat/prompt_encoder.hpp"
#include "tokload/detail/definitions/access.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Whether `json` is a list of strings.
TOKLOAD_COLD inline bool read_names(const Json& json, std::vector<std::string>& names) {
  names.clear();
  for (const Json& name : json) {
    if (!name.is_string()) return false;
    names.emplace_back(name.text());
  }
  return json.is_array();
}

TOKLOAD_COLD inline bool read_option(const Json& json, ChatOptions& options) {
  if (json.key() == "trusted_roles") return read_names(json, options.trusted_roles);
  if (json.key() == "plain_variables") return read_names(json, options.plain_variables);
  if (json.key() == "template_name") {
    options.template_name = json.text();
  } else if (json.key() == "template_text") {
    options.template_text = json.text();
  } else {
    return false;
  }
  return json.is_string();
}

inline Result<ChatOptions> read_options(std::string_view json) {
  TOKLOAD_ASSIGN(const JsonDocument document, parse_argument(json));
  if (!document.root().is_object()) return fail(ErrorCode::InvalidArgument, {"not a JSON object"});
  ChatOptions options;
  for (const Json& member : document.root()) {
    if (!member || read_option(member, options)) continue;
    return fail(ErrorCode::InvalidArgument,
                {quote(member.key()), " is unknown or of the wrong type"});
  }
  return options;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat

namespace tokload {

TOKLOAD_FUNCTION Result<ChatOptions> ChatOptions::from_json(std::string_view json) {
  Result<ChatOptions> options = detail::chat::read_options(json);
  if (!options) return detail::within("chat options", options.error());
  return options;
}

TOKLOAD_FUNCTION std::vector<Segment> ChatPrompt::segments() const& {
  std::vector<Segment> parts;
  parts.reserve(2 * plain.size() + 1);
  std::string_view rest = text;
  const auto add = [&](std::size_t end, bool trusted) {
    const std::string_view part = rest.substr(0, end - (text.size() - rest.size()));
    if (!part.empty()) parts.push_back({part, trusted});
    rest.remove_prefix(part.size());
  };
  for (const Offset range : plain) {
    add(range.begin, true);
    add(range.end, false);
  }
  add(text.size(), true);
  return parts;
}

TOKLOAD_FUNCTION Result<ChatTemplate> ChatTemplate::try_load(Tokenizer tokenizer,
                                                             ChatOptions options) {
  using detail::chat::Renderer;
  detail::chat::TokenizerFacts facts = detail::chat::facts_of(tokenizer, options);
  TOKLOAD_ASSIGN(Renderer renderer, Renderer::create(std::move(facts), std::move(options)));
  return ChatTemplate(std::move(tokenizer), std::make_shared<Renderer>(std::move(renderer)));
}

TOKLOAD_FUNCTION Result<ChatPrompt> ChatTemplate::render(const ChatRequest& request) const {
  return renderer_->render(request);
}

TOKLOAD_FUNCTION Result<ChatPrompt> ChatTemplate::render_json(std::string_view request) const {
  return renderer_->render(request);
}

TOKLOAD_FUNCTION Result<std::vector<TokenId>> ChatTemplate::encode(
    const ChatRequest& request) const {
  TOKLOAD_ASSIGN(const ChatPrompt prompt, render(request));
  return encoder().encode(prompt);
}

TOKLOAD_FUNCTION Result<std::vector<TokenId>> ChatTemplate::encode_json(
    std::string_view request) const {
  TOKLOAD_ASSIGN(const ChatPrompt prompt, render_json(request));
  return encoder().encode(prompt);
}

TOKLOAD_FUNCTION Result<ChatEncoding> ChatTemplate::encode_full(
    const ChatRequest& request, const ChatFullOptions& options) const {
  return encoder().encode_full(request, options);
}

TOKLOAD_FUNCTION Result<ChatEncoding> ChatTemplate::encode_full_json(
    std::string_view request, const ChatFullOptions& options) const {
  return encoder().encode_full(request, options);
}

TOKLOAD_FUNCTION ChatSupport ChatTemplate::supports() const { return renderer_->support(); }

TOKLOAD_FUNCTION EncodeOptions ChatTemplate::encode_options() const {
  EncodeOptions options;
  options.add_special = false;
  if (const auto& text = renderer_->options().template_text) options.markup = *text;
  return options;
}

TOKLOAD_FUNCTION detail::chat::PromptEncoder ChatTemplate::encoder() const {
  return {*renderer_, detail::Access::pipeline(tokenizer_).encoder(), encode_options()};
}

}  // namespace tokload
