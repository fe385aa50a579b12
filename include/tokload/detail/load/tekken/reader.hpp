// Reads Mistral's tekken.json: ranks as in a rank file, after a block of special ids.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/load/tiktoken/reader.hpp"

namespace tokload::TOKLOAD_DETAIL {
namespace tekken {

/// What the first ids mean in files that do not list them.
inline constexpr std::string_view kOldSpecialTokens[] = {"<unk>",
                                                         "<s>",
                                                         "</s>",
                                                         "[INST]",
                                                         "[/INST]",
                                                         "[AVAILABLE_TOOLS]",
                                                         "[/AVAILABLE_TOOLS]",
                                                         "[TOOL_RESULTS]",
                                                         "[/TOOL_RESULTS]",
                                                         "[TOOL_CALLS]",
                                                         "[IMG]",
                                                         "<pad>",
                                                         "[IMG_BREAK]",
                                                         "[IMG_END]",
                                                         "[PREFIX]",
                                                         "[MIDDLE]",
                                                         "[SUFFIX]",
                                                         "[SYSTEM_PROMPT]",
                                                         "[/SYSTEM_PROMPT]",
                                                         "[TOOL_CONTENT]"};

/// The entries of "vocab", kept apart until the config says which of them count.
class Ranks final : public JsonTables {
 public:
  StringsBuilder spellings;
  Buffer<std::int64_t> ranks;

  bool begin_table(Span<const std::string_view> path, Json::Type type) override {
    return path.size() == 1 && path[0] == "vocab" && type == Json::Type::Array;
  }

  Status add_rows(Span<const JsonRow> rows) override {
    for (const JsonRow& row : rows) {
      std::optional<std::int64_t> rank;
      bool has_bytes = false;
      for (std::size_t at = 0; at + 1 < std::min(row.size, JsonRow::kMostCells); at += 2) {
        const JsonRow::Cell& value = row.cells[at + 1];
        if (row.cells[at].text == "rank") rank = parse_digits(value.text);
        if (row.cells[at].text == "token_bytes" && value.is_string && !has_bytes) {
          has_bytes = spell_base64(value.text, scratch_, spellings.bytes);
        }
      }
      if (!rank || !has_bytes) {
        return fail_field(ErrorCode::Malformed, concat({"vocab[", ranks.size(), "]"}),
                          {"needs a rank, and token_bytes in base64"});
      }
      spellings.close();
      ranks.push_back(*rank);
    }
    return {};
  }

  Status end_table() override { return {}; }

 private:
  Buffer<char> scratch_;
};

TOKLOAD_COLD inline std::vector<TokenRequest> read_special_tokens(const Fields& root,
                                                                  std::size_t count) {
  std::vector<TokenRequest> tokens;
  const Names old_names = root.has("special_tokens") ? Names() : Names(kOldSpecialTokens);
  for (std::size_t id = 0; id < count; ++id) {
    tokens.push_back(special_token(
        id < old_names.size() ? std::string(old_names[id]) : concat({"<SPECIAL_", id, ">"}),
        static_cast<TokenId>(id)));
  }
  if (!root.has("special_tokens")) return tokens;
  std::size_t position = 0;
  for (const Json& item : root.array("special_tokens")) {
    const Fields token = root.item("special_tokens", position++, item);
    const std::uint32_t id = token.below(count, "rank", token["rank"]);
    if (id < count) tokens[id].content = token.text("token_str");
  }
  return tokens;
}

}  // namespace tekken

TOKLOAD_COLD inline Status read_tekken(const Source& source, Spec& spec) {
  spec.format = Format::Tekken;
  tekken::Ranks entries;
  TOKLOAD_ASSIGN(const JsonDocument document, parse_object(source.file, &entries));
  Status status;
  const Fields root(document.root(), "", status);
  const Fields config = root.object("config");
  const std::string pattern = config.text("pattern");
  const std::size_t size =
      config.below(limits::kTokens, "default_vocab_size", config["default_vocab_size"]);
  const std::size_t shift =
      config.below(std::min(size, limits::kReservedIds), "default_num_special_tokens",
                   config["default_num_special_tokens"]);
  std::vector<TokenRequest> special = tekken::read_special_tokens(root, shift);
  TOKLOAD_TRY(status);

  VocabularyBuilder builder(shift + entries.ranks.size(),
                            entries.spellings.bytes.size() + 16 * shift);
  for (const TokenRequest& token : special) {
    TOKLOAD_TRY(builder.push_back(token.content, TokenKind::Control));
  }
  for (std::size_t at = 0; at < entries.ranks.size(); ++at) {
    const std::int64_t id = entries.ranks[at] + static_cast<std::int64_t>(shift);
    if (id >= static_cast<std::int64_t>(size)) continue;
    builder.append_padded(entries.spellings[at]);
    TOKLOAD_TRY(builder.close(id));
  }
  if (builder.size() < size) {
    return fail_field(ErrorCode::Malformed, "config.default_vocab_size",
                      {"is ", size, ", but only ", builder.size(), " ids have a token"});
  }
  TOKLOAD_ASSIGN(spec.vocabulary, std::move(builder).finish());
  TOKLOAD_TRY(use_ranks(spec));
  TOKLOAD_TRY(add_tokens(spec, std::move(special)));
  const FamilyMatch family = shown_by_content(families::kTekken);
  TOKLOAD_TRY(add_special_tokens(spec, source, family));

  add_step(spec, pre::Op::SplitAsTiktoken, pattern);
  add_byte_level(spec);
  spec.decoders.push_back(spec::ByteLevel{});
  TOKLOAD_TRY(settle_split_pattern(spec, source, {nullptr, nullptr, true}));
  TOKLOAD_TRY(add_framing(spec, source, family));
  return override_normalizer(spec, source.options);
}

}  // namespace tokload::TOKLOAD_DETAIL
