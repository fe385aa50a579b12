// Tells what a file is from its first bytes, and what it usually is from its name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "tokload/detail/load/common/lists.hpp"
#include "tokload/detail/load/common/text_lines.hpp"
#include "tokload/detail/support/base64.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/json_scan.hpp"

namespace tokload::TOKLOAD_DETAIL {

enum class FileKind : std::uint8_t {
  // Tokenizers, in the order in which a folder's are preferred.
  TokenizerJson,
  Tekken,
  SentencePiece,
  RankFile,
  VocabJson,
  VocabTxt,
  RwkvVocab,
  Gguf,
  Llama2c,
  Compiled,  // Last, so that a stale one never overrules its source.
  // Files that may accompany one.
  MergesTxt,
  OtherJson,
  Other,
  // Files that are given or downloaded by mistake.
  Empty,
  LfsPointer,
  WebPage,
  Utf16,
  Weights,
  Archive,
};

constexpr bool is_tokenizer(FileKind kind) { return kind <= FileKind::Compiled; }
constexpr bool is_mistake(FileKind kind) { return kind >= FileKind::Empty; }

inline constexpr std::string_view kCompiledMagic{"tokload\0", 8};

/// The top-level keys of tokenizer.json.
inline constexpr std::string_view kTokenizerJsonKeys[] = {
    "version",        "truncation", "padding", "added_tokens",     "normalizer",   "pre_tokenizer",
    "post_processor", "decoder",    "model",   "piece_normalizer", "role_to_token"};

namespace sniffing {

/// Whether the first field is a piece: a text, then at most a score and a type.
inline bool is_sentencepiece(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != '\n' || bytes[2] != '\n') return false;
  const int rest = byte_of(bytes[1]) - 2 - byte_of(bytes[3]);
  return rest == 0 || rest == 2 || rest == 5 || rest == 7;
}

inline bool is_rank_file(std::string_view text) {
  Buffer<char> token;
  std::size_t lines = 0;
  for (; lines < 8 && text.find('\n') != text.npos; ++lines) {
    const std::string_view line = trim_end(take_line(text));
    if (line.empty()) continue;
    const std::size_t space = line.find(' ');
    if (space == 0 || space % 4 != 0 || !decode_base64(line.substr(0, space), token) ||
        !parse_digits(line.substr(space + 1))) {
      return false;
    }
  }
  return lines > 0;
}

/// Whether the first piece, after the length of the longest, is "<unk>" with the score 0.
inline bool is_llama2c(std::string_view bytes) {
  constexpr std::string_view kAfterLowBytes{"\0\0\0\0\0\0\5\0\0\0<unk>", 15};
  return bytes.size() > 2 && starts_with(bytes.substr(2), kAfterLowBytes);
}

/// ExecuTorch puts three more numbers in front: the count of tokens, and the ids of BOS and EOS.
inline bool is_executorch_llama2c(std::string_view bytes) {
  return bytes.size() > 12 && is_llama2c(bytes.substr(12));
}

inline bool is_web_page(std::string_view text) {
  std::string start(text.substr(0, 9));
  for (char& letter : start) letter = static_cast<char>(letter | 0x20);
  return start == "<!doctype" || starts_with(start, "<html") || starts_with(start, "<?xml");
}

/// Goes by the first key and its value, since any key may come first.
TOKLOAD_COLD inline FileKind kind_of_object(std::string_view json) {
  const std::string_view member = skip_json_space(json.substr(1));
  std::size_t end = 1;
  while (end < member.size() && member[end] != '"') end += member[end] == '\\' ? 2U : 1U;
  if (end >= member.size()) return FileKind::OtherJson;
  const std::string_view key = member.substr(1, end - 1);
  const std::string_view value =
      skip_json_space(member.substr(std::min(member.find(':', end), member.size() - 1) + 1));
  const bool has_number = parse_digits(value.substr(0, 1)).has_value();

  if (!has_number && is_listed(kTokenizerJsonKeys, key) && has_json_key(json, "vocab\"")) {
    return FileKind::TokenizerJson;
  }
  if (is_listed(
          {"config", "vocab", "special_tokens", "image", "audio", "multimodal", "type", "version"},
          key) &&
      has_json_key(json.substr(0, std::size_t{1} << 20), "token_bytes\"") &&
      has_json_key(json, "default_vocab_size\"")) {
    return FileKind::Tekken;
  }
  return FileKind::OtherJson;
}

}  // namespace sniffing

/// Its first eight bytes give the size of the JSON that follows them.
inline bool is_safetensors(std::string_view bytes) {
  return bytes.size() > 9 && bytes.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
}

/// The only mark that a vocab.txt has.
inline bool has_unk_line(std::string_view text) {
  return starts_with(text, "[UNK]") || text.find("\n[UNK]") != text.npos;
}

/// Whether JSON that starts thus may be tokenizer.json or tekken.json, as only the whole can show.
inline bool may_start_tokenizer(std::string_view json) {
  for (const char* key : {"added_tokens", "normalizer", "pre_tokenizer", "vocab", "merges",
                          "default_vocab_size", "token_str"}) {
    if (has_json_key(json, concat({"\"", key, "\""}))) return true;
  }
  return false;
}

/// What the content alone shows. vocab.json and vocab.txt have no mark, and are never the answer.
TOKLOAD_COLD inline FileKind sniff(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (starts_with(bytes, "GGUF")) return FileKind::Gguf;
  if (starts_with(bytes, kCompiledMagic)) return FileKind::Compiled;
  if (sniffing::is_sentencepiece(bytes)) return FileKind::SentencePiece;
  if (sniffing::is_llama2c(bytes) || sniffing::is_executorch_llama2c(bytes))
    return FileKind::Llama2c;
  if (is_safetensors(bytes)) return FileKind::Weights;
  for (const std::string_view magic : {"PK\3\4"sv, "\x80\2"sv, "\x80\4"sv, "\x89HDF"sv,
                                       "\x93NUMPY"sv, "tjgg"sv, "lmgg"sv, "fmgg"sv}) {
    if (starts_with(bytes, magic)) return FileKind::Weights;
  }
  for (const std::string_view magic : {"\x1F\x8B"sv, "\x28\xB5\x2F\xFD"sv, "\3757zXZ"sv}) {
    if (starts_with(bytes, magic)) return FileKind::Archive;
  }
  if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF")) return FileKind::Utf16;

  if (starts_with(bytes, utf8::kByteOrderMark)) bytes.remove_prefix(utf8::kByteOrderMark.size());
  const std::string_view text = skip_json_space(bytes);
  if (text.empty()) return FileKind::Empty;
  if (starts_with(text, "version https://git-lfs")) return FileKind::LfsPointer;
  if (starts_with(text, "#version")) return FileKind::MergesTxt;
  if (starts_with(text, R"(1 '\x00' 1)") || starts_with(text, R"(1 b'\x00' 1)"))
    return FileKind::RwkvVocab;
  if (sniffing::is_web_page(text)) return FileKind::WebPage;
  if (text[0] == '{') return sniffing::kind_of_object(text);
  return sniffing::is_rank_file(text.substr(0, 4096)) ? FileKind::RankFile : FileKind::Other;
}

/// What a file of this name usually is, or Other.
TOKLOAD_COLD inline FileKind kind_by_name(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  if (name == "tokenizer.json") return FileKind::TokenizerJson;
  if (name == "tekken.json") return FileKind::Tekken;
  if (name == "tiktoken.model" || ends_with(name, ".tiktoken")) return FileKind::RankFile;
  if (is_listed({"tokenizer.model", "spiece.model", "spm.model", "sentencepiece.model",
                 "sentencepiece.bpe.model"},
                name)) {
    return FileKind::SentencePiece;
  }
  if (name == "vocab.json") return FileKind::VocabJson;
  if (name == "vocab.txt" || name == "prophetnet.tokenizer") return FileKind::VocabTxt;
  if (starts_with(name, "rwkv_vocab") && ends_with(name, ".txt")) return FileKind::RwkvVocab;
  if (name == "merges.txt") return FileKind::MergesTxt;
  if (ends_with(name, ".tokload")) return FileKind::Compiled;
  return ends_with(name, ".gguf") ? FileKind::Gguf : FileKind::Other;
}

}  // namespace tokload::TOKLOAD_DETAIL
