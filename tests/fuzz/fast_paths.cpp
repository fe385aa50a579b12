// Compares each fast path with a plain one, on any bytes as the text.
#include <filesystem>
#include <map>
#include <set>

#include "fuzz/targets.hpp"
#include "tokload/detail/definitions/access.hpp"
#include "tokload/detail/load/families/pre_table.hpp"
#include "tokload/tokload.hpp"

namespace fuzz {
namespace {

using namespace tokload;
using Ids = std::vector<TokenId>;

/// Two that must give the same result. They share no cached words.
struct Twins {
  Tokenizer fast, plain;
};

std::vector<Twins> load_pipelines() {
  namespace fs = std::filesystem;
  std::vector<Twins> twins;
  const fs::directory_iterator folders(TOKLOAD_FIXTURES "/pipelines");
  for (const fs::path& source : std::set<fs::path>(begin(folders), end(folders))) {
    twins.push_back({Tokenizer::load(source), Tokenizer::load(source)});
  }
  return twins;
}

/// Gives a token for each match of `pattern` and for each gap.
Tokenizer splitter(std::string_view pattern) {
  std::string json = R"({"model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
      "pre_tokenizer": {"type": "Split", "behavior": "Isolated", "invert": false,
                        "pattern": {"Regex": ")";
  for (const char c : pattern) (json += c == '\\' || c == '"' ? "\\" : "") += c;
  return Tokenizer::try_load_memory(json + "\"}}}").value();
}

/// Each published pattern, and the same with a choice that never matches but hides its family.
std::vector<Twins> load_splitters() {
  std::set<std::string> patterns;
  for (const detail::pre::Row& row : detail::pre::kRows) {
    for (const detail::pre::Step& step : row.steps) {
      if (step.op == detail::pre::Op::Split) patterns.emplace(step.pattern);
    }
  }
  patterns.emplace(detail::pre::kGpt2.pattern);
  std::vector<Twins> twins;
  for (const std::string& pattern : patterns) {
    twins.push_back({splitter(pattern), splitter(pattern + "|a(?<!a)")});
  }
  return twins;
}

/// BPE as it is defined, for a byte-level model.
Ids merge_plainly(const Tokenizer& tokenizer, const detail::spec::Bpe& bpe, std::string_view word) {
  Ids ids;
  for (const char& byte : word) ids.push_back(tokenizer.find_bytes({&byte, 1}));
  for (const detail::spec::Merge& merge : bpe.merges) {
    for (std::size_t at = 1; at < ids.size(); ++at) {
      if (ids[at - 1] != merge.left || ids[at] != merge.right) continue;
      ids[at - 1] = merge.result;
      ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }
  return ids;
}

void check_merges(std::string_view text) {
  static const Tokenizer gpt2 =
      detail::load_whole(std::filesystem::path(TOKLOAD_FIXTURES "/pipelines/gpt2")).value();
  const auto& bpe = std::get<detail::spec::Bpe>(detail::Access::pipeline(gpt2).spec().model);
  FullOptions bare;
  bare.add_special = bare.parse_special = false;
  const Encoding full = gpt2.encode_full(text, bare).value();
  std::map<std::int32_t, std::string> words;
  for (std::size_t at = 0; at < full.ids.size(); ++at) {
    if (gpt2.token(full.ids[at]).kind != TokenKind::Normal) return;
    words[full.word_ids[at]] += gpt2.token(full.ids[at]).bytes;
  }
  Ids expected;
  for (const auto& word : words) {
    for (const TokenId id : merge_plainly(gpt2, bpe, word.second)) expected.push_back(id);
  }
  require(gpt2.encode(text, bare) == expected, "BPE differs from its definition");
}

void check_pipeline(const Twins& twins, std::string_view text) {
  const Tokenizer& tokenizer = twins.fast;
  FullOptions bare;
  bare.add_special = false;
  detail::simd::forbid_avx512 = text.size() % 2 != 0;  // So that AVX2 has its turn.
  const Result<Ids> ids = tokenizer.try_encode(text, bare);
  detail::simd::force_portable = true;
  const Result<Encoding> full = twins.plain.encode_full(text, bare);
  detail::simd::force_portable = false;
  require(!ids == !full, "only one path fails");
  if (!ids) return;
  require(*ids == full->ids, "portable code with offsets gives other ids");
  require(*ids == tokenizer.encode(text, bare), "cached words give other ids");

  Carry carry;
  bare.carry = &carry;
  if (const std::size_t cut = tokenizer.last_safe_cut(text.substr(0, text.size() * 3 / 4), bare)) {
    Ids parts = tokenizer.encode(text.substr(0, cut), bare);
    bare.continues = true;
    for (const TokenId id : tokenizer.encode(text.substr(cut), bare)) parts.push_back(id);
    require(parts == *ids, "a safe cut changes the ids");
  }

  DecodeStream stream(tokenizer);
  std::string streamed;
  for (const TokenId id : *ids) streamed += stream.push(id).value();
  streamed += stream.flush().value();
  require(streamed == tokenizer.decode(*ids), "a stream decodes to another text");
}

}  // namespace

/// The first byte picks the tokenizers.
void fast_paths(std::string_view input) {
  static const std::vector<Twins> pipelines = load_pipelines(), splitters = load_splitters();
  if (input.empty()) return;
  const std::size_t choice = detail::byte_of(input[0]);
  const std::string_view text = input.substr(1);
  check_pipeline(pipelines[choice % pipelines.size()], text);
  if (choice % 4 == 0) check_merges(text);
  const Twins& twins = splitters[choice % splitters.size()];
  require(
      twins.fast.encode_full(text).value().offsets == twins.plain.encode_full(text).value().offsets,
      "a scanner and the regex engine differ");
}

}  // namespace fuzz
