// Times messages to ids, for chat.py. For each JSON request on a line of standard input, it prints
// the nanoseconds taken and the sum of the ids.
#include "tokload/chat.hpp"

#include <chrono>
#include <cstdint>
#include <iostream>
#include <numeric>

#include "tokload/detail/support/json.hpp"

namespace {

tokload::ChatRequest to_values(const std::string& json) {
  const auto document = tokload::detail::parse_json(json).value();
  tokload::ChatRequest request;
  for (const auto& message : document["messages"]) {
    request.messages.push_back(
        {std::string(message["role"].string()), message["content"].string()});
  }
  request.add_generation_prompt = document["add_generation_prompt"].bool_or(false);
  return request;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: bench_chat SOURCE values|json|render < requests.jsonl\n";
    return 2;
  }
  const auto chat = tokload::ChatTemplate::load(tokload::Tokenizer::load(argv[1]));
  const std::string_view way = argv[2];
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);

  std::string report;
  for (const std::string& json : lines) {
    const tokload::ChatRequest request = to_values(json);
    std::vector<tokload::TokenId> ids;
    const auto start = std::chrono::steady_clock::now();
    if (way == "render") {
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
