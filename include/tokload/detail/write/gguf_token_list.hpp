// The three arrays in which a GGUF lists its tokens.
#pragma once

#include <string>
#include <vector>

#include "tokload/detail/load/gguf/tokens.hpp"
#include "tokload/detail/vocabulary/token_table.hpp"
#include "tokload/detail/write/gguf_builder.hpp"
#include "tokload/detail/write/json.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

inline constexpr float kLastScore = -1e9F;

struct TokenList {
  std::vector<std::string> texts;
  std::vector<std::int32_t> types;  ///< Values of TokenKind.
  std::vector<float> scores;

  [[nodiscard]] std::size_t size() const { return texts.size(); }

  void set(std::size_t id, std::string_view text, TokenKind kind, float score) {
    texts[id] = text;
    types[id] = static_cast<std::int32_t>(kind);
    scores[id] = score;
  }
  /// llama.cpp needs a token for each id, and each to differ from the others.
  void set_filler(std::size_t id) { set(id, concat({"[PAD", id, "]"}), TokenKind::Unused, -10000); }

  /// New ids get fillers.
  void resize(std::size_t size) {
    const std::size_t before = texts.size();
    texts.resize(size), types.resize(size), scores.resize(size);
    for (std::size_t id = before; id < size; ++id) set_filler(id);
  }

  void write(Builder& builder, bool with_types, bool with_scores) const {
    builder.set_texts(tokenizer_key("tokens"), texts);
    if (with_scores) builder.set_numbers(tokenizer_key("scores"), Type::F32, scores);
    if (with_types) builder.set_numbers(tokenizer_key("token_type"), Type::I32, types);
  }
};

/// The list exactly as it is stored. Requires that read_vocabulary accepts it.
inline TokenList stored_tokens(Keys& keys) {
  const Entry *texts = keys.strings("tokens"), *types = keys.numbers("token_type");
  const Entry* scores = keys.numbers("scores");
  const auto item = [](const Entry* list, std::size_t id, double otherwise) {
    const double value = list != nullptr && id < list->count ? list->number(id) : otherwise;
    return std::abs(value) <= static_cast<double>(std::numeric_limits<float>::max()) ? value
                                                                                     : otherwise;
  };
  TokenList list;
  Cursor cursor(texts->items);
  for (std::size_t id = 0; id < texts->count; ++id) {
    list.texts.emplace_back(cursor.string());
    list.types.push_back(static_cast<std::int32_t>(std::clamp(item(types, id, 1), 0.0, 255.0)));
    list.scores.push_back(static_cast<float>(item(scores, id, 0)));
  }
  return list;
}

/// Scores for each id under which pairs merge as in `spec`. Where it goes by a list, a token's
/// score is minus the place of its first merge; one that no merge makes comes last.
inline std::vector<float> scores_of(const Spec& spec) {
  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  if (bpe == nullptr || bpe->order == spec::Bpe::Order::Scores) {
    std::vector<float> scores(spec.vocabulary.size());
    for (std::size_t id = 0; id < spec.vocabulary.scores.size(); ++id) {
      scores[id] = static_cast<float>(std::clamp(spec.vocabulary.scores[id], -3e38, 3e38));
    }
    return scores;
  }
  const Table<spec::Merge> merges = listed_merges(*bpe, spec.vocabulary);
  std::vector<float> scores(spec.vocabulary.size(), kLastScore);
  for (std::size_t at = merges.size(); at-- > 0;) {
    scores[to_u32(merges[at].result)] = -0.5F - static_cast<float>(at);  // Never kAddedScore.
  }
  return scores;
}

inline std::vector<std::string> merges_of(const spec::Bpe& bpe,
                                          const spec::Vocabulary& vocabulary) {
  const Table<spec::Merge> merges = listed_merges(bpe, vocabulary);
  StringsBuilder lines;
  for (const spec::Merge& merge : merges) {
    lines.push_back(concat({vocabulary.spellings()[to_u32(merge.left)], " ",
                            vocabulary.spellings()[to_u32(merge.right)]}));
  }
  // A repeated pair takes its last place in `tokenizers`, and would take its first in llama.cpp.
  const StringIndex index(std::move(lines).finish());
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < merges.size(); ++at) {
    if (to_u32(index.find_padded(index.strings()[at])) == at)
      texts.emplace_back(index.strings()[at]);
  }
  return texts;
}

/// The tokens of `spec`, as a GGUF of this model lists them.
inline TokenList tokens_of(const Spec& spec, Model model) {
  const spec::Vocabulary& vocabulary = spec.vocabulary;
  const std::vector<float> scores = scores_of(spec);
  TokenList list;
  list.resize(spec.vocab_size());
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    const std::string_view text = vocabulary.spellings()[id];
    if (text.empty() || to_u32(vocabulary.find(text)) != id) continue;
    TokenKind kind = vocabulary.kinds[id];
    if (marks_spaces(model) && parse_byte_token(text)) kind = TokenKind::Byte;
    if (model != Model::Gpt2 && id == to_u32(spec.roles.unk)) kind = TokenKind::Unknown;
    list.set(id, text, kind, scores[id]);
    if (model == Model::Rwkv && kind == TokenKind::Normal)
      list.texts[id] = rwkv::escape_spelling(text);
    if (model != Model::Bert || kind != TokenKind::Normal) continue;
    const bool continues = starts_with(text, "##") && text.size() > 2;
    list.texts[id] = continues ? std::string(text.substr(2)) : concat({utf8::kSpaceMark, text});
  }

  const auto* bpe = std::get_if<spec::Bpe>(&spec.model);
  const bool has_list = bpe != nullptr && bpe->order == spec::Bpe::Order::Merges;
  for (const AddedToken& token : spec.added_tokens) {
    const std::size_t id = to_u32(token.id);
    const bool is_unknown = list.types[id] == static_cast<int>(TokenKind::Unknown);
    const bool is_listed = id < vocabulary.size() && vocabulary.spellings()[id] == token.content;
    // A token with U+2581 is also made from spaces, by merging.
    const bool merges = has_list && token.content.find(utf8::kSpaceMark) != std::string::npos;
    const bool keeps_score =
        is_listed && (merges ? scores[id] > kLastScore : token.special && !has_list);
    list.set(id, token.content, is_unknown ? TokenKind::Unknown : kind_of_added(token.special),
             keeps_score ? scores[id] : static_cast<float>(kAddedScore));
  }
  return list;
}

inline std::string role_key(std::string_view name) {
  return tokenizer_key(concat({name, "_token_id"}));
}

}  // namespace tokload::TOKLOAD_DETAIL::gguf
