// Times the calls of an inference engine, other than plain encode and decode.
//
// Usage: bench_calls MODEL < TEXT. Prints the figures as JSON, for run.py. Each measurement of
// encoding takes text of its own, so that no cache has seen it.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <thread>
#include <tokload/tokload.hpp>
#include <vector>

namespace {

using tokload::TokenId;
using tokload::Tokenizer;
using Documents = std::vector<std::string_view>;

constexpr std::size_t kDocumentBytes = 4096;
constexpr std::size_t kConversationBytes = 400'000;
constexpr std::size_t kTurnBytes = 200;
constexpr std::size_t kTurns = 100;

/// Removes about `size` bytes from the front of `text`, as whole characters, and gives them.
std::string_view take(std::string_view& text, std::size_t size) {
  size = std::min(size, text.size());
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  const std::string_view front = text.substr(0, size);
  text.remove_prefix(size);
  return front;
}

Documents documents_of(std::string_view text) {
  Documents documents;
  while (!text.empty()) documents.push_back(take(text, kDocumentBytes));
  return documents;
}

template <class Work>
double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double megabytes(std::string_view text) { return static_cast<double>(text.size()) / 1e6; }

double offsets_speed(const Tokenizer& tokenizer, std::string_view text) {
  tokload::FullOptions options;
  options.add_special = false;
  const Documents documents = documents_of(text);
  return megabytes(text) / seconds([&] {
           for (std::string_view each : documents) tokenizer.encode_full(each, options).value();
         });
}

double stream_nanoseconds(const Tokenizer& tokenizer, std::string_view text) {
  const std::vector<TokenId> ids = tokenizer.encode(text);
  tokload::DecodeStream stream(tokenizer);
  stream.push(ids.at(0)).value();
  const double all = seconds([&] {
    for (const TokenId id : ids) stream.push(id).value();
  });
  return all * 1e9 / static_cast<double>(ids.size());
}

struct TurnMicroseconds {
  double append = 0, reencode = 0;
};

/// Here the caches have seen the conversation before it is encoded again, as in an engine.
TurnMicroseconds turn_microseconds(const Tokenizer& tokenizer, std::string_view text) {
  std::string conversation(take(text, kConversationBytes));
  tokload::IncrementalEncoder encoder(tokenizer);
  encoder.update(conversation).value();
  std::vector<TokenId> ids(2 * kConversationBytes);
  TurnMicroseconds mean;
  for (std::size_t turn = 0; turn < kTurns; ++turn) {
    conversation += take(text, kTurnBytes);
    mean.append += seconds([&] { encoder.update(conversation).value(); }) * 1e6 / kTurns;
    mean.reencode +=
        seconds([&] { tokenizer.encode_into(conversation, ids).value(); }) * 1e6 / kTurns;
  }
  return mean;
}

double resident_mebibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "RssAnon:") continue;
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

/// What one more thread holds after using two tokenizers, whose shared tables are already built.
double thread_mebibytes(const Tokenizer& one, const Tokenizer& other, std::string_view text) {
  const Documents documents = documents_of(text);
  const auto use_both = [&] {
    for (const Tokenizer* tokenizer : {&one, &other}) {
      for (std::string_view each : documents) tokenizer->count(each).value();
      tokenizer->count(text).value();
    }
  };
  use_both();
  double growth = -resident_mebibytes();
  std::thread([&] {
    use_both();
    growth += resident_mebibytes();
  }).join();
  return growth;
}

void measure(const char* model, std::string_view text) {
  const Tokenizer tokenizer = Tokenizer::load(model);
  const std::size_t part = text.size() / 10;
  // First, while no thread has left memory behind for the next to use.
  const std::string_view warming = take(text, part);
  const double thread_mib = thread_mebibytes(Tokenizer::load(model), tokenizer, warming);

  offsets_speed(tokenizer, warming);
  const std::string_view with_offsets = take(text, part);
  const double offsets = offsets_speed(tokenizer, with_offsets);
  const double stream_ns = stream_nanoseconds(tokenizer, with_offsets);
  const TurnMicroseconds turn =
      turn_microseconds(tokenizer, take(text, kConversationBytes + kTurns * kTurnBytes));
  std::printf(R"({"offsets": %g, "stream_ns": %g, "append_us": %g, "reencode_us": %g, )"
              R"("thread_mib": %g})",
              offsets, stream_ns, turn.append, turn.reencode, thread_mib);
}

}  // namespace

int main(int count, char** arguments) try {
  std::ostringstream input;
  if (count == 2) input << std::cin.rdbuf();
  const std::string text = input.str();
  if (text.size() < 2 * kConversationBytes) {
    std::fputs("usage: bench_calls MODEL < TEXT, with at least 800 kB of text\n", stderr);
    return 2;
  }
  measure(arguments[1], text);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
