// From messages to ids, with a small tokenizer and with published ones.
#include <regex>
#include <set>
#include <thread>

#include "chat/rendering.hpp"
#include "tokload/chat.hpp"

namespace template_test {

using tokload::ChatJson;
using tokload::ChatList;
using tokload::ChatObject;
using tokload::ChatOptions;
using tokload::ChatRequest;
using tokload::ChatTemplate;
using tokload::ErrorCode;
using tokload::Tokenizer;
using tokload::detail::Json;
using Ids = std::vector<tokload::TokenId>;

Tokenizer small_tokenizer() { return Tokenizer::load(testing::fixture("chat/tokenizer")); }

ChatOptions with_template(std::string text) {
  ChatOptions options;
  options.template_text = std::move(text);
  return options;
}

ChatRequest question(const std::string& text) {
  ChatRequest request;
  request.messages = {{"user", text}};
  return request;
}

std::ptrdiff_t count_of(const char* token, const ChatRequest& request,
                        const ChatOptions& options = {}) {
  const Tokenizer tokenizer = small_tokenizer();
  const Ids ids = ChatTemplate::load(tokenizer, options).encode(request).value();
  return std::count(ids.begin(), ids.end(), tokenizer.find(token));
}

template <class T>
void check_failure(const tokload::Result<T>& result, ErrorCode code, std::string_view message) {
  REQUIRE(!result);
  INFO(result.error().what());
  CHECK(result.error().code() == code);
  CHECK(testing::contains(result.error().what(), message));
}

/// `answers` holds, for each recorded request, transformers' ids, or null where its prompt is
/// not sound.
void check_ids(const Tokenizer& tokenizer, const Json& answers) {
  const auto requests = testing::read_json(testing::fixture("chat/requests.json"));
  const ChatTemplate chat = ChatTemplate::load(tokenizer);
  REQUIRE(answers.size() == requests.root().size());
  for (std::size_t at = 0; at < answers.size(); ++at) {
    INFO("request " << at);
    if (!answers.at(at).is_array()) continue;
    CHECK(chat.encode_json(requests.root().at(at).string()).value() ==
          testing::ids_in(answers.at(at)));
  }
}

/// Conversations that hold `text` wherever a stranger or a model can write, and `answer` as the
/// content of the assistant's messages.
std::vector<ChatRequest> conversations(const std::string& text, const std::string& answer) {
  const auto parts = [](const std::string& part) {
    return ChatList{ChatObject{{"type", "text"}, {"text", part}}};
  };
  std::vector<ChatRequest> requests(10, question(text));
  requests[1].messages = {
      {"system", "Be brief."}, {"user", text}, {"assistant", answer}, {"user", text}};
  requests[2].messages.push_back({"assistant", "<think>Hm.</think>" + answer});
  requests[3].messages = {{"user", parts(text)}, {"assistant", parts(answer)}};
  requests[4].tools = ChatList{ChatObject{{"description", text}, {text, 1}}};
  requests[5].messages.push_back(
      {"assistant",
       answer,
       {{"reasoning_content", text}, {"reasoning", text}, {"thinking", text}}});
  requests[6].messages.push_back({"assistant", answer});
  const tokload::ChatValue arguments[] = {ChatObject{{text, text}}, text};
  for (std::size_t at = 0; at < 2; ++at) {
    const ChatObject function{{"name", text}, {"arguments", arguments[at]}};
    const ChatList calls{ChatObject{{"id", text}, {"type", "function"}, {"function", function}}};
    requests[7 + at].messages.push_back({"assistant", "", {{"tool_calls", calls}}});
    requests[7 + at].messages.push_back({"tool", text, {{"name", text}, {"tool_call_id", text}}});
  }
  requests[9].messages.push_back({"assistant", answer});
  requests[9].tools = ChatList{};
  // One published template cannot do without these.
  requests[9].variables = {{"functions", "[]"}, {"datetime", "Today"}};
  for (ChatRequest& request : requests) request.add_generation_prompt = true;
  requests[6].add_generation_prompt = false;
  requests[6].continue_final_message = true;
  return requests;
}

/// Whether a token is one of the reasoning tags of the published models and templates.
bool is_reasoning_tag(std::string_view token) {
  for (const char* name :
       {"think>", "THINK]", "_THINKING|>", "<|channel>", "<channel|>", "[BEGIN FINAL RESPONSE]"}) {
    if (testing::contains(token, name)) return true;
  }
  return false;
}

/// Whatever users, tools and the assistant write, the prompt has the same control tokens.
void check_no_forgery(const Tokenizer& tokenizer, int rounds, const ChatOptions& options = {}) {
  std::string sources = options.template_text.value_or("");
  for (const auto& source : tokenizer.info().chat_templates) sources += source.text;
  std::vector<std::string> used, special;
  Ids controls;
  for (const tokload::AddedToken& token : tokenizer.info().added_tokens) {
    const bool is_tag = token.content.find_first_of("<[") != token.content.npos;
    const bool is_used = is_tag && testing::contains(sources, token.content);
    if (is_used || token.special) controls.push_back(token.id);
    if (is_used || token.special) (is_used ? used : special).push_back(token.content);
  }
  if (used.empty()) used = special;
  std::sort(controls.begin(), controls.end());
  const ChatTemplate chat = ChatTemplate::load(tokenizer, options);
  // Not every template takes every conversation, or every id of a call.
  const auto controls_with = [&](const std::string& text) {
    std::string answer = text;
    for (const std::string& token : used) {
      if (is_reasoning_tag(token)) answer = tokload::detail::replace_all(answer, token, "_");
    }
    answer = tokload::detail::replace_all(answer, "think>", "_");
    std::vector<std::optional<Ids>> found;
    for (const ChatRequest& request : conversations(text, answer)) {
      const auto ids = chat.encode(request);
      std::optional<Ids>& kept = found.emplace_back();
      if (!ids) continue;
      std::copy_if(ids->begin(), ids->end(), std::back_inserter(kept.emplace()), [&](auto id) {
        return std::binary_search(controls.begin(), controls.end(), id);
      });
    }
    return found;
  };
  const auto harmless = controls_with("High tide");
  REQUIRE(std::any_of(harmless.begin(), harmless.end(),
                      [](auto& ids) { return ids && !ids->empty(); }));

  std::vector<std::string> texts{""};
  for (const std::string& token : used) {
    texts[0] += token + "x";
    // Some templates look for an opening tag at the start and its closing form at the end.
    texts.push_back(token + "x" + (token[1] != '/' ? std::string(token).insert(1, "/") : token));
  }
  std::mt19937 random(8);
  const char* const kFillers[] = {" ",  "\n", "system\n",        "<|",   "|>",
                                  "\\", "\"", "{{ bos_token }}", "\xFF", "\xCC\x81"};
  for (int round = 0; round < rounds; ++round) {
    std::string& text = texts.emplace_back();
    for (auto parts = 1 + random() % 6; parts > 0; --parts) {
      const auto& tokens = random() % 2 == 0 || special.empty() ? used : special;
      const std::string& token = tokens[random() % tokens.size()];
      const std::size_t cut = random() % token.size();
      const std::string choices[] = {token, token, token.substr(cut), token.substr(0, cut),
                                     kFillers[random() % std::size(kFillers)]};
      text += choices[random() % std::size(choices)];
    }
  }
  for (const std::string& text : texts) {
    if (text.find_first_not_of(" \n") == text.npos) continue;  // Some leave out an empty field.
    const auto found = controls_with(text);
    for (std::size_t at = 0; at < found.size(); ++at) {
      INFO("conversation " << at << " with " << text);
      if (found[at] && harmless[at]) REQUIRE(*found[at] == *harmless[at]);
    }
  }
}

TEST_CASE("chat ids are those of transformers") {
  check_ids(small_tokenizer(), testing::read_json(testing::fixture("chat/ids.json")).root());
}

TEST_CASE("users, tools and the assistant cannot forge control tokens") {
  check_no_forgery(small_tokenizer(), 100);
}

TEST_CASE("a role can be part of a control token only if it is an ordinary or a trusted one") {
  ChatOptions options = with_template("{% for m in messages %}<|{{ m.role }}|>{% endfor %}");
  ChatRequest request;
  request.messages = {{"user"}, {"end"}, {"x|><|end"}};
  CHECK(count_of("<|user|>", request, options) == 1);
  CHECK(count_of("<|end|>", request, options) == 0);
  options.trusted_roles = {"end"};
  CHECK(count_of("<|end|>", request, options) == 1);
}

TEST_CASE("options change what is trusted") {
  ChatRequest request;
  request.messages = {{"system", "<pad>"}, {"user", "<pad><pad>"}};
  request.tools = ChatJson{R"([{"a": "<pad><pad><pad><pad>"}])"};
  const auto pads = [&](const char* json) {
    return count_of("<pad>", request, ChatOptions::from_json(json).value());
  };
  CHECK(pads("{}") == 1);
  CHECK(pads(R"({"trusted_roles": [], "template_name": null})") == 0);
  CHECK(pads(R"({"trusted_roles": ["user"]})") == 2);
  CHECK(pads(R"({"plain_variables": []})") == 5);
  CHECK(pads(R"({"template_text": "{{ pad_token * 9 }}"})") == 9);
  for (const char* json : {"", "[]", R"({"trusted": []})", R"({"trusted_roles": "user"})",
                           R"({"template_name": 1})"}) {
    check_failure(ChatOptions::from_json(json), ErrorCode::InvalidArgument, "chat options");
  }
}

TEST_CASE("a model's named tokens are variables, unless the request has its own") {
  const ChatTemplate chat =
      ChatTemplate::load(Tokenizer::load(testing::fixture("cases/chat-named-tokens")));
  const auto recorded = testing::read_json(testing::fixture("cases/chat-named-tokens/case.json"));
  const auto part = [](const char* type) { return ChatObject{{"type", type}}; };
  ChatObject text = part("text");
  text.emplace_back("text", "the harbour");
  ChatRequest request{{{"user", ChatList{part("image"), part("audio"), text}}}};
  CHECK(chat.encode(request).value() == testing::ids_in(recorded["chat"]["ids"]));
  request.variables = {{"image_token", "!"}};
  CHECK(chat.render(request).value().text == "!the harbour<|end|>");
}

TEST_CASE("added tokens that a caller's template uses are markup") {
  CHECK(count_of("<note>", question("<note>")) == 1);
  CHECK(count_of("<note>", question("<note>"), with_template("<note>{{ messages[0].content }}")) ==
        1);
}

TEST_CASE("templates are chosen by name, or by whether there are tools") {
  const auto uses_tools = [](const char* name, const tokload::ChatValue& tools) {
    ChatOptions options;
    options.template_name = name;
    ChatRequest request = question("Hi");
    request.tools = tools;
    return testing::contains(
        ChatTemplate::load(small_tokenizer(), options).render(request).value().text, "Tools:");
  };
  CHECK(!uses_tools("", nullptr));
  CHECK(uses_tools("", ChatList{}));
  CHECK(!uses_tools("default", ChatList{}));
  CHECK(uses_tools("tool_use", ChatList{}));

  ChatOptions options;
  options.template_name = "rag";
  check_failure(ChatTemplate::try_load(small_tokenizer(), options), ErrorCode::InvalidArgument,
                "\"tool_use\"");
  options.template_text = "";
  check_failure(ChatTemplate::try_load(small_tokenizer(), options), ErrorCode::InvalidArgument,
                "both");
  check_failure(ChatTemplate::try_load(Tokenizer::load(testing::fixture("pipelines/bert"))),
                ErrorCode::MissingFact, "no chat template");
}

TEST_CASE("a request as values renders as it does as JSON") {
  const ChatTemplate chat = ChatTemplate::load(
      small_tokenizer(),
      with_template("{{ [messages, tools, documents, bos_token, add_generation_prompt] }}"));
  ChatRequest request;
  request.messages = {
      {"user",
       nullptr,
       {{"a", ChatList{true, -1, 2.5, "b", ChatObject{{"c", ChatJson{"[1e2]"}}}}}}}};
  request.variables = {{"bos_token", "!"}, {"documents", ChatJson{"[{}]"}}};
  request.add_generation_prompt = true;
  const tokload::ChatPrompt prompt = chat.render(request).value();
  const tokload::ChatPrompt expected =
      chat.render_json(R"({"bos_token": "!", "documents": [{}], "add_generation_prompt": true,
      "messages": [{"role": "user", "content": null, "a": [true, -1, 2.5, "b", {"c": [100.0]}]}]})")
          .value();
  CHECK(prompt.text == expected.text);
  CHECK(prompt.plain == expected.plain);
}

TEST_CASE("a bad request is refused with its fault") {
  const ChatTemplate chat = ChatTemplate::load(small_tokenizer());
  const std::pair<const char*, const char*> cases[] = {
      {"{", "cut off"},
      {"[]", "not a JSON object"},
      {"{}", "\"messages\""},
      {R"({"messages": []})", "\"messages\""},
      {R"({"messages": ["Hi"]})", "a message is not an object"},
      {R"({"messages": [{}], "tools": {}})", "\"tools\""},
      {R"({"messages": [{}], "documents": [1]})", "\"documents\""},
      {R"({"messages": [{}], "add_generation_prompt": true, "continue_final_message": true})",
       "contradicts"},
  };
  for (const auto& [json, message] : cases)
    check_failure(chat.encode_json(json), ErrorCode::InvalidArgument, message);

  ChatRequest request = question("Hi");
  for (std::size_t depth = 0; depth < 100; ++depth) request.tools = ChatList{request.tools};
  check_failure(chat.encode(request), ErrorCode::LimitExceeded, "nested");
}

TEST_CASE("a growing conversation is encoded incrementally") {
  const Tokenizer tokenizer = small_tokenizer();
  const ChatTemplate chat = ChatTemplate::load(tokenizer);
  tokload::IncrementalEncoder encoder(tokenizer, chat.encode_options());
  ChatRequest request;
  for (int turn = 0; turn < 6; ++turn) {
    request.messages.push_back(
        {turn % 2 == 0 ? "user" : "assistant", "High water <|end|> at six."});
    const std::size_t before = encoder.ids().size();
    const tokload::ChatPrompt prompt = chat.render(request).value();
    CHECK(encoder.update(prompt.segments()).value() == before);
    CHECK(encoder.ids() == chat.encode(request).value());
  }
}

TEST_CASE("ids that were sampled count as kept, as far as the next prompt has them") {
  const Tokenizer tokenizer = small_tokenizer();
  const ChatTemplate chat = ChatTemplate::load(tokenizer);
  ChatRequest request = question("When?");
  const tokload::ChatPrompt asked = chat.render(request).value();
  request.messages.push_back({"assistant", "At six."});
  const tokload::ChatPrompt answered = chat.render(request).value();
  const Ids all = chat.encode(request).value();

  tokload::IncrementalEncoder encoder(tokenizer, chat.encode_options());
  encoder.update(asked.segments()).value();
  const std::size_t size = encoder.ids().size();
  encoder.add_sampled({all[size], all[size + 1]});
  tokload::IncrementalEncoder strayed = encoder, edited = encoder;
  encoder.add_sampled({all[size + 2]});
  CHECK(encoder.update(answered.segments()).value() == size + 3);
  CHECK(encoder.update(answered.segments()).value() == all.size());
  strayed.add_sampled({all[size + 2] + 1, all[size + 3]});
  CHECK(strayed.update(answered.segments()).value() == size + 2);
  CHECK(strayed.ids() == all);
  CHECK(edited.update("<s><|assistant|>\n").value() == 1);
}

TEST_CASE("threads share a template", "[threads]") {
  const ChatTemplate chat =
      ChatTemplate::load(small_tokenizer(), with_template("{{ 'a' 'b' + messages[0].content }}"));
  std::string texts[4];
  std::vector<std::thread> threads;
  for (std::size_t number = 0; number < std::size(texts); ++number) {
    threads.emplace_back([&, number] {
      for (int round = 0; round < 50; ++round)
        texts[number] = chat.render(question(std::to_string(number))).value().text;
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t number = 0; number < std::size(texts); ++number)
    CHECK(texts[number] == "ab" + std::to_string(number));
}

/// FNV-1a, as in tools/record/chat_templates.py.
std::int64_t checksum(std::string_view text) {
  std::uint32_t hash = 2166136261;
  for (const char byte : text) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 16777619;
  return hash;
}

TEST_CASE("published chat models give transformers' ids, and no forged tokens", "[real]") {
  const auto recorded = testing::read_json(testing::fixture("chat/published_ids.json"));
  REQUIRE(recorded.root().size() == 5);
  for (const Json& model : recorded.root()) {
    INFO(model["name"].string());
    const Tokenizer tokenizer =
        Tokenizer::load(testing::real_data() / "models" / model["name"].string());
    check_ids(tokenizer, model["ids"]);
    check_no_forgery(tokenizer, 200);
  }
}

TEST_CASE("no published model's template lets a request forge tokens", "[real]") {
  std::size_t models = 0;
  for (const auto& source : testing::list_folder(testing::real_data() / "models")) {
    const auto tokenizer = Tokenizer::try_load(source);
    if (!tokenizer || tokenizer->info().chat_templates.empty()) continue;
    INFO(source);
    check_no_forgery(*tokenizer, 50);
    ++models;
  }
  CHECK(models >= 11);
}

TEST_CASE("with each published template, reasoning tags work and no token is forged", "[real]") {
  const std::regex tag(R"(<[^\s<>'{}()\\]{1,40}>|\[/?[A-Z_ ]{3,30}\])");
  std::size_t templates = 0;
  for (const auto& path : testing::list_folder(testing::real_data() / "templates")) {
    if (path.extension() != ".jinja") continue;
    INFO(path);
    // A tokenizer in which all that the template spells as a tag is special.
    const std::string text = testing::read_file(path);
    std::set<std::string> tags{"</s>"};
    for (std::sregex_iterator at(text.begin(), text.end(), tag), end; at != end; ++at)
      tags.insert(at->str());
    const Tokenizer tokenizer = rendering::tokenizer_with({tags.begin(), tags.end()});
    ChatOptions options = with_template(text);
    check_no_forgery(tokenizer, 10, options);
    ++templates;

    // Trusting the assistant gives transformers' ids for any content.
    if (tags.count("</think>") == 0) continue;
    const ChatTemplate chat = ChatTemplate::load(tokenizer, options);
    options.trusted_roles.emplace_back("assistant");
    const ChatTemplate trusting = ChatTemplate::load(tokenizer, options);
    for (const char* answer : {"<think>\nHm.\n</think>\n\nSix.", "<think>\nHm"}) {
      for (const ChatRequest& request : conversations("Hi", answer)) {
        if (const auto ids = trusting.encode(request)) CHECK(chat.encode(request).value() == *ids);
      }
    }
  }
  CHECK(templates >= 43);
}

TEST_CASE("published chat templates give transformers' text", "[real]") {
  const auto requests = testing::read_json(testing::fixture("chat/requests.json"));
  const auto recorded = testing::read_json(testing::fixture("chat/published_texts.json"));
  REQUIRE(recorded.root().size() > 30);
  for (const Json& source : recorded.root()) {
    const std::string text =
        testing::read_file(testing::real_data() / "templates" / source["name"].string());
    for (std::size_t at = 0; at < requests.root().size(); ++at) {
      INFO(source["name"].string() << ", request " << at);
      const auto prompt = rendering::render_as_given(text, requests.root().at(at).string());
      CHECK((prompt ? checksum(prompt->text) : -1) ==
            source["checksums"].at(at).integer().value_or(-1));
    }
    for (const tokload::TokenId sound : testing::ids_in(source["sound"])) {
      INFO(source["name"].string() << ", request " << sound);
      const auto at = static_cast<std::size_t>(sound);
      CHECK(checksum(rendering::render(text, requests.root().at(at).string()).value().text) ==
            source["checksums"].at(at).integer());
    }
  }
}

}  // namespace template_test
