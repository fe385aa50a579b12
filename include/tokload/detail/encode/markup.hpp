// What plain text must not turn into.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tokload/api/encoding.hpp"
#include "tokload/api/span.hpp"
#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/text.hpp"
#include "tokload/detail/support/trie.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Roles that templates may build control tokens from, as in '<|' + message.role + '|>'. Any other
/// role, unless it is trusted, is plain text like the rest of its message.
inline constexpr std::string_view kOrdinaryRoles[] = {"system",    "developer", "user",
                                                      "assistant", "model",     "tool",
                                                      "function",  "ipython",   "observation"};

/// The special tokens of a tokenizer, and the others that its roles and templates use as markup.
class Markup {
 public:
  /// A token that is spelled as markup is, whether or not anything uses it so.
  struct Tag {
    TokenId id;
    std::string_view spelling;  ///< Views the Spec.
    bool has_role = false;      ///< Such as BOS, or is a stop id.
  };

  TOKLOAD_COLD Markup(const Spec& spec, const Info& info) : is_markup_(info.vocab_size, 0) {
    list_tags(spec);
    for (const TokenId id : info.stop_ids) mark_role(spec, id);
    for (const RoleName& role : kRoleNames) {
      if (role.id != &Roles::newline) mark_role(spec, info.roles.*role.id);
    }
    StringsBuilder contents;
    for (const Tag& tag : tags_) {
      if (contains(tag.id)) continue;
      contents.push_back(tag.spelling);
      candidate_ids_.push_back(tag.id);
    }
    candidates_ = Trie(std::move(contents).finish(), [](std::size_t) { return true; });
    mark_closing_form_of(info.roles.bos);
    for (const ChatTemplateSource& source : spec.chat_templates) {
      for (const TokenId id : used_by(source.text)) is_markup_[to_u32(id)] = 1;
    }
  }

  /// In the order of their ids.
  [[nodiscard]] const std::vector<Tag>& tags() const { return tags_; }

  [[nodiscard]] bool contains(TokenId id) const { return is_markup_[to_u32(id)] != 0; }

  /// The tokens that are not special but occur in `chat_template`.
  [[nodiscard]] TOKLOAD_NOINLINE std::vector<TokenId> used_by(
      std::string_view chat_template) const {
    std::vector<TokenId> ids;
    std::vector<bool> seen;
    for (std::size_t begin = 0; begin < chat_template.size() && !candidate_ids_.empty(); ++begin) {
      Trie::Node node = candidates_.root();
      for (std::size_t end = begin;
           end < chat_template.size() && candidates_.step(node, chat_template[end]); ++end) {
        if (node.ending == 0) continue;
        seen.resize(candidate_ids_.size());
        if (!seen[node.ending - 1U]) ids.push_back(candidate_ids_[node.ending - 1U]);
        seen[node.ending - 1U] = true;
      }
    }
    return ids;
  }

 private:
  static bool is_name(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }

  /// Vocabularies also add words, white space and punctuation as tokens, which any template holds.
  /// Markup has both a name and a symbol.
  static bool looks_like_markup(std::string_view content) {
    const auto is_symbol = [](char c) { return byte_of(c) > ' ' && !is_name(c); };
    const auto is_bracket = [](char c) { return c == '<' || c == '[' || c == '{'; };
    const bool named = std::any_of(content.begin(), content.end(), is_name);
    return content.size() >= 3 && (named ? std::any_of(content.begin(), content.end(), is_symbol)
                                         : is_bracket(content[0]));
  }

  /// Such as <|user|> or [SYSTEM], which a template can write without holding its spelling.
  static bool names_speaker(std::string_view tag) {
    if (tag[0] != '<' && tag[0] != '[') return false;
    std::string name;
    for (const char c : tag) {
      if (is_name(c)) name += static_cast<char>(c | 0x20);
    }
    return std::count(std::begin(kOrdinaryRoles), std::end(kOrdinaryRoles), name) != 0;
  }

  /// Also marks the special tokens, and those that name a speaker.
  void list_tags(const Spec& spec) {
    Buffer<bool> is_listed(is_markup_.size(), false);
    const auto consider = [&](TokenId id, std::string_view content, bool special) {
      const bool is_tag = looks_like_markup(content);
      if (special || (is_tag && names_speaker(content))) is_markup_[to_u32(id)] = 1;
      if (is_tag && !std::exchange(is_listed[to_u32(id)], true)) tags_.push_back({id, content});
    };
    for (const AddedToken& token : spec.added_tokens)
      consider(token.id, token.content, token.special);
    for (TokenId id = 0; to_u32(id) < spec.vocabulary.size(); ++id) {
      const TokenKind kind = spec.vocabulary.kinds[to_u32(id)];
      if (kind == TokenKind::Control || kind == TokenKind::UserDefined) {
        consider(id, spec.vocabulary.spellings()[to_u32(id)], kind == TokenKind::Control);
      }
    }
    std::sort(tags_.begin(), tags_.end(), [](Tag a, Tag b) { return a.id < b.id; });
  }

  /// Where the tag with this id is, or would be.
  std::vector<Tag>::iterator place_of(TokenId id) {
    return std::partition_point(tags_.begin(), tags_.end(), [id](Tag tag) { return tag.id < id; });
  }

  /// A role that an ordinary piece has, as when "!" pads, leaves that piece to plain text.
  void mark_role(const Spec& spec, TokenId id) {
    if (to_u32(id) >= is_markup_.size()) return;
    const bool in_model = to_u32(id) < spec.vocabulary.size();
    const std::string_view piece = in_model ? spec.vocabulary.spellings()[to_u32(id)] : "";
    auto tag = place_of(id);
    if (tag == tags_.end() || tag->id != id) {
      if (!in_model) is_markup_[to_u32(id)] = 1;
      if (!looks_like_markup(piece)) return;
      tag = tags_.insert(tag, {id, piece});
    }
    tag->has_role = true;
    is_markup_[to_u32(id)] = 1;
  }

  /// Beside <s>, a model has learned </s> as the end of a text, even if its files now give that
  /// role to another token and no longer call this one special.
  void mark_closing_form_of(TokenId bos) {
    const auto opener = place_of(bos);
    if (opener == tags_.end() || opener->id != bos) return;
    const std::string closer = std::string(opener->spelling).insert(1, 1, '/');
    for (const Tag& tag : tags_) {
      if (tag.spelling == closer) is_markup_[to_u32(tag.id)] = 1;
    }
  }

  Buffer<std::uint8_t> is_markup_;
  std::vector<Tag> tags_;
  Trie candidates_;
  std::vector<TokenId> candidate_ids_;
};

/// The plain parts of one input, and the tokens barred from them.
struct PlainText {
  Span<const Offset> ranges;  ///< In order.
  const Markup* markup = nullptr;
  std::vector<TokenId> more_markup;

  [[nodiscard]] bool is_markup(TokenId id) const {
    return markup->contains(id) ||
           std::find(more_markup.begin(), more_markup.end(), id) != more_markup.end();
  }
  [[nodiscard]] std::size_t count_markup(Span<const TokenId> ids, TokenId ignored) const {
    std::size_t count = 0;
    for (const TokenId id : ids) count += markup->contains(id) && id != ignored ? 1U : 0U;
    for (const TokenId id : more_markup) {
      if (!markup->contains(id) && id != ignored)
        count += static_cast<std::size_t>(std::count(ids.begin(), ids.end(), id));
    }
    return count;
  }
  [[nodiscard]] bool overlaps(Range bytes) const {
    const Offset* range = std::partition_point(ranges.begin(), ranges.end(),
                                               [&](Offset r) { return r.end <= bytes.begin; });
    return range != ranges.end() && range->begin < bytes.end;
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
