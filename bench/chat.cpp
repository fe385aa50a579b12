// Times messages to ids, for chat.py. For each JSON request on a line of standard input, it prints
// the nanoseconds taken and the sum of the ids. It can also time loading the template in their
// place, without or with learning its habits.
#include "tokload/chat.hpp"

#include <chrono>
#include <cstdint>
#include <iostream>
#include <numeric>

#include "tokload/detail/support/json.hpp"

namespace {

tokload::ChatValue to_value(const tokload::detail::Json& json) {
  if (json.is_string()) return json.string();
  tokload::ChatList items;
  tokload::ChatObject members;
  for (const auto& item : json) {
    if (json.is_array()) items.push_back(to_value(item));
    if (json.is_object()) members.emplace_back(item.key(), to_value(item));
  }
  return json.is_array()    ? tokload::ChatValue(items)
         : json.is_object() ? tokload::ChatValue(members)
                            : nullptr;
}

tokload::ChatRequest to_values(const std::string& json) {
  const auto document = tokload::detail::parse_json(json).value();
  tokload::ChatRequest request;
  for (const auto& given : document["messages"]) {
    tokload::ChatMessage& message = request.messages.emplace_back();
    message.role = given["role"].string();
    message.content = to_value(given["content"]);
    for (const auto& field : given) {
      if (field.key() != "role" && field.key() != "content")
        message.fields.emplace_back(field.key(), to_value(field));
    }
  }
  request.tools = to_value(document["tools"]);
  request.add_generation_prompt = document["add_generation_prompt"].bool_or(false);
  return request;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: bench_chat SOURCE values|json|render|load|learn < requests.jsonl\n";
    return 2;
  }
  const auto tokenizer = tokload::Tokenizer::load(argv[1]);
  const auto chat = tokload::ChatTemplate::load(tokenizer);
  const std::string_view way = argv[2];
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);

  std::string report;
  for (const std::string& json : lines) {
    const tokload::ChatRequest request = to_values(json);
    std::vector<tokload::TokenId> ids;
    const auto start = std::chrono::steady_clock::now();
    if (way == "load" || way == "learn") {
      const auto fresh = tokload::ChatTemplate::load(tokenizer);
      if (way == "learn") static_cast<void>(fresh.supports());
    } else if (way == "render") {
      chat.render(request).value();
    } else {
      ids = (way == "json" ? chat.encode_json(json) : chat.encode(request)).value();
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    const std::int64_t sum = std::accumulate(ids.begin(), ids.end(), std::int64_t{0});
    report += std::to_string(time.count()) + " " + std::to_string(sum) + "\n";
  }
  std::cout << report;
} catch (const tokload::Error& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
