// How the programs of this folder time a call.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

inline constexpr std::size_t kTextBytes = 1 << 20;
inline constexpr std::size_t kPartSizes[] = {4096, 50};
inline constexpr int kRounds = 25;

/// Parts of `size` bytes, and what it takes to finish a character. main.swift does the same.
inline std::vector<std::string_view> cut(std::string_view text, std::size_t size) {
  std::vector<std::string_view> parts;
  while (text.size() > size + 4) {
    std::size_t end = size;
    while ((text[end] & 0xC0) == 0x80) ++end;
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return parts;
}

/// Prints the time for a text in the best round, and the sum of the sizes that `call` gives in one.
template <class Input, class Call>
void measure_inputs(const char* name, std::size_t size, const std::vector<Input>& inputs,
                    const Call& call, std::size_t texts_in_input = 1, int rounds = kRounds) {
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  std::size_t sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    sum = 0;
    for (const Input& input : inputs) sum += call(input);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  std::printf("%-22s %4zu bytes %8.0f ns %8zu out\n", name, size,
              best.count() / static_cast<double>(inputs.size() * texts_in_input), sum);
}

/// The same for a call on each part of `text`.
template <class Encode>
void measure(const char* name, std::string_view text, std::size_t size, const Encode& encode,
             int rounds = kRounds) {
  const std::vector<std::string_view> parts = cut(text, size);
  measure_inputs(name, size, std::vector<std::string>(parts.begin(), parts.end()), encode, 1,
                 rounds);
}
