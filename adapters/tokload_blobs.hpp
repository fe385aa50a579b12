// Two inputs of tokenizers-cpp, rewritten as files that tokload reads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tokload/tokload.hpp>
#include <utility>
#include <vector>

namespace tokload::adapters::blobs {

inline void append_hex(std::string& out, std::string_view prefix, char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const auto value = static_cast<unsigned char>(byte);
  out.append(prefix).append({kDigits[value / 16U], kDigits[value % 16U]});
}

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix((std::min)(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

/// What lies between the braces of a JSON object.
inline Result<std::string_view> members_of(std::string_view object, const std::string& name) {
  object = trimmed(object);
  if (object.size() < 2 || object.front() != '{' || object.back() != '}')
    return Error(ErrorCode::Malformed, name + ": is not a JSON object, or is cut off");
  return trimmed(object.substr(1, object.size() - 2));
}

/// Appends the lines of merges.txt as JSON strings, with commas between.
inline void append_merges(std::string& json, std::string_view merges) {
  const char* opening = "\"";
  while (!merges.empty()) {
    std::string_view line = merges.substr(0, merges.find('\n'));
    merges.remove_prefix((std::min)(line.size() + 1, merges.size()));
    if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
    if (line.empty() || line.substr(0, 8) == "#version") continue;
    json += std::exchange(opening, ",\"");
    for (const char byte : line) {
      if (byte == '"' || byte == '\\' || static_cast<unsigned char>(byte) < ' ') {
        append_hex(json, "\\u00", byte);
      } else {
        json += byte;
      }
    }
    json += '"';
  }
}

/// The tokenizer.json of what tokenizers-cpp makes of these files. It does not split a text into
/// words, and its added tokens only extend the vocabulary: no text matches them.
inline Result<std::string> byte_level_json(std::string_view vocab, std::string_view merges,
                                           std::string_view added_tokens) {
  const auto tokens = members_of(vocab, "vocab.json");
  if (!tokens) return tokens.error();
  const auto added = members_of(added_tokens.empty() ? "{}" : added_tokens, "added_tokens.json");
  if (!added) return added.error();

  const std::string stage =
      R"({"type":"ByteLevel","add_prefix_space":false,"trim_offsets":false,"use_regex":false})";
  std::string json =
      R"({"pre_tokenizer":)" + stage + R"(,"decoder":)" + stage + R"(,"model":{"type":"BPE",)";
  json.append(R"("vocab":{)").append(*tokens).append(added->empty() ? "" : ",").append(*added);
  json += R"(},"merges":[)";
  append_merges(json, merges);
  return json + "]}}";
}

/// Takes values from the front of MessagePack data. Each call gives nothing if the data ends early
/// or holds another type.
class MessagePack {
 public:
  explicit MessagePack(std::string_view bytes) : rest_(bytes) {}

  std::optional<std::uint64_t> map_size() {
    const std::uint64_t tag = number(1).value_or(kNoTag);
    if (tag >= 0x80 && tag <= 0x8F) return tag - 0x80;
    if (tag == 0xDE || tag == 0xDF) return number(2U << (tag - 0xDE));
    return std::nullopt;
  }

  std::optional<std::uint64_t> unsigned_integer() {
    const std::uint64_t tag = number(1).value_or(kNoTag);
    if (tag <= 0x7F) return tag;
    if (tag >= 0xCC && tag <= 0xCF) return number(1U << (tag - 0xCC));
    return std::nullopt;
  }

  /// A string, or binary data.
  std::optional<std::string_view> bytes() {
    const std::uint64_t tag = number(1).value_or(kNoTag);
    std::optional<std::uint64_t> size;
    if (tag >= 0xA0 && tag <= 0xBF) size = tag - 0xA0;
    if (tag >= 0xD9 && tag <= 0xDB) size = number(1U << (tag - 0xD9));
    if (tag >= 0xC4 && tag <= 0xC6) size = number(1U << (tag - 0xC4));
    return size ? take(*size) : std::nullopt;
  }

 private:
  static constexpr std::uint64_t kNoTag = 0xC1;  // The format never uses it.

  std::optional<std::string_view> take(std::uint64_t size) {
    if (size > rest_.size()) return std::nullopt;
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::optional<std::uint64_t> number(unsigned size) {
    const auto big_endian = take(size);
    if (!big_endian) return std::nullopt;
    std::uint64_t value = 0;
    for (const char byte : *big_endian) value = value * 256 + static_cast<unsigned char>(byte);
    return value;
  }

  std::string_view rest_;
};

/// RWKV's own list of tokens, from the MessagePack map of ids to bytes that lies at `path`.
inline Result<std::string> rwkv_list(std::string_view packed, const std::string& path) {
  MessagePack data(packed);
  const auto count = data.map_size();
  if (!count) return Error(ErrorCode::Malformed, path + ": is not a MessagePack map");
  std::vector<std::pair<std::uint64_t, std::string_view>> tokens;
  while (tokens.size() < *count) {
    const auto id = data.unsigned_integer();
    const auto bytes = data.bytes();
    if (!id || !bytes) {
      return Error(ErrorCode::Malformed,
                   path + ": is cut off or damaged at token " + std::to_string(tokens.size()));
    }
    tokens.emplace_back(*id, *bytes);
  }
  // The list is known by its first line, that of id 1. So id 0, which few maps have, goes last.
  std::sort(tokens.begin(), tokens.end(),
            [](const auto& a, const auto& b) { return a.first - 1 < b.first - 1; });

  std::string list;
  for (const auto& [id, bytes] : tokens) {
    list += std::to_string(id) + " b'";
    for (const char byte : bytes) append_hex(list, "\\x", byte);
    list += "' " + std::to_string(bytes.size()) + "\n";
  }
  return list;
}

}  // namespace tokload::adapters::blobs
