// A program for ExecuTorch's interface. It runs on the originals when answers are recorded, and on
// the adapter in the tests.
#pragma once

#include <pytorch/tokenizers/tokenizer.h>

#include "calls.hpp"

namespace calls {

template <class T>
std::string shown(const tokenizers::Result<T>& result) {
  return result.ok() ? shown(*result) : "error " + shown(static_cast<int>(result.error()));
}

inline std::string answer(const tokenizers::Tokenizer& tokenizer, const Call& call) {
  const auto count = [&](std::size_t at) { return static_cast<std::int8_t>(call.numbers.at(at)); };
  const auto id = [&](std::size_t at) { return static_cast<std::uint64_t>(call.numbers.at(at)); };
  if (call.name == "encode") return shown(tokenizer.encode(call.texts.at(0), count(0), count(1)));
  if (call.name == "decode") return shown(tokenizer.decode(id(0), id(1), count(2) != 0));
  if (call.name == "id_to_piece") return shown(tokenizer.id_to_piece(id(0)));
  if (call.name == "piece_to_id") return shown(tokenizer.piece_to_id(call.texts.at(0)));
  if (call.name == "vocab_size") return shown(tokenizer.vocab_size());
  if (call.name == "bos_tok") return shown(tokenizer.bos_tok());
  if (call.name == "eos_tok") return shown(tokenizer.eos_tok());
  return "no such call";
}

}  // namespace calls
