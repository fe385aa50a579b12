// Times the reply parser, for reply.py. Standard input has {"request": JSON text, "ids": [...]}.
// It prints the nanoseconds for each id through C++ and through C, those for making a parser, and
// then the message.
#include "tokload/reply.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <iterator>

#include "tokload/detail/support/json.hpp"
#include "tokload/tokload.h"

namespace {

using tokload::TokenId;

using Clock = std::chrono::steady_clock;

/// The median time of `run`, in nanoseconds. It is given what `prepare` makes, which is not timed.
template <class Prepare, class Run>
double median_time(const Prepare& prepare, const Run& run) {
  std::vector<double> times;
  while (times.size() < 101) {
    auto prepared = prepare();
    const Clock::time_point start = Clock::now();
    run(prepared);
    times.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void check(tokload_status status) {
  if (status != TOKLOAD_OK) throw std::runtime_error(tokload_last_error());
}

double time_c(const char* source, std::string_view request, const std::vector<TokenId>& ids) {
  tokload_tokenizer* tokenizer = nullptr;
  tokload_reply_syntax* syntax = nullptr;
  check(tokload_load(source, nullptr, &tokenizer));
  check(tokload_reply_syntax_new(tokenizer, nullptr, &syntax));
  const auto start = [&] {
    tokload_reply* reply = nullptr;
    check(tokload_reply_new(syntax, request.data(), request.size(), &reply));
    return reply;
  };
  const double time = median_time(start, [&](tokload_reply* reply) {
    tokload_delta delta;
    for (const TokenId id : ids) check(tokload_reply_push(reply, &id, 1, &delta));
    check(tokload_reply_finish(reply, &delta));
    tokload_reply_free(reply);
  });
  tokload_reply_syntax_free(syntax);
  tokload_free(tokenizer);
  return time;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: bench_reply MODEL_FOLDER");
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  const auto document = tokload::detail::parse_json(input).value();
  const std::string_view request = document["request"].string();
  std::vector<TokenId> ids;
  for (const auto& id : document["ids"]) ids.push_back(static_cast<TokenId>(id.number()));

  const auto syntax = tokload::ReplySyntax::load(tokload::Tokenizer::load(argv[1]));
  const auto start = [&] { return syntax.start_json(request).value(); };
  const auto read = [&](tokload::ReplyParser& parser) {
    for (const TokenId id : ids) parser.push(id).value();
    parser.finish().value();
  };
  tokload::ReplyParser parser = start();
  read(parser);
  const auto count = static_cast<double>(ids.size());
  std::cout << median_time(start, read) / count << "\n"
            << time_c(argv[1], request, ids) / count << "\n"
            << median_time([] { return 0; }, [&](int) { start(); }) << "\n"
            << parser.message().to_json() << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
