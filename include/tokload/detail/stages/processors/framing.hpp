#pragma once

#include <algorithm>
#include <vector>

#include "tokload/api/encoding.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Some tokens of one text. Only their ids, offsets and word ids are set.
struct Window {
  const Encoding* tokens = nullptr;
  std::size_t begin = 0, end = 0;
  bool overflows = false;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

template <class Visit>
void for_each_array(Encoding& encoding, const Visit& visit) {
  visit(encoding.ids);
  visit(encoding.offsets);
  visit(encoding.word_ids);
  visit(encoding.sequence_ids);
  visit(encoding.type_ids);
  visit(encoding.attention_mask);
  visit(encoding.special_tokens_mask);
}

/// Adds `count` ids that stand for no text.
TOKLOAD_NOINLINE inline void add_filler(Encoding& out, Side side, std::size_t count, TokenId id,
                                        std::uint32_t type_id, bool attended) {
  const auto add = [&](auto& values, auto value) {
    values.insert(side == Side::Left ? values.begin() : values.end(), count, value);
  };
  add(out.ids, id);
  add(out.offsets, Offset{});
  add(out.word_ids, std::int32_t{-1});
  add(out.sequence_ids, std::int8_t{-1});
  add(out.type_ids, type_id);
  add(out.attention_mask, std::uint8_t{attended});
  add(out.special_tokens_mask, std::uint8_t{1});
}

/// The special tokens that go around a text or a pair.
class Framing {
 public:
  using Item = spec::Template::Item;

  /// An id of `id_count` or more would send an engine past the end of its embeddings.
  TOKLOAD_COLD static Result<Framing> make(const std::vector<spec::Processor>& processors,
                                           std::size_t id_count) {
    const spec::Template* found = nullptr;
    for (const spec::Processor& processor : processors) {
      const auto* next = std::get_if<spec::Template>(&processor);
      if (next != nullptr && std::exchange(found, next) != nullptr) {
        return fail(ErrorCode::Unsupported,
                    {"post_processor: more than one of them adds special tokens"});
      }
    }
    const Item first{Item::Kind::First, kNoToken, 0}, second{Item::Kind::Second, kNoToken, 1};
    Framing framing;
    framing.template_ = found != nullptr ? *found : spec::Template{{first}, {first, second}};
    for (const auto* items : {&framing.template_.single, &framing.template_.pair}) {
      for (const Item& item : *items) {
        if (item.kind != Item::Kind::Token || static_cast<std::size_t>(item.id) < id_count)
          continue;
        return fail(ErrorCode::Malformed, {"post_processor: it adds the id ", item.id,
                                           ", and the vocabulary has ", id_count});
      }
    }
    std::size_t texts = 0;
    for (const Item& item : framing.template_.single) {
      if (item.kind == Item::Kind::Token)
        (texts == 0 ? framing.prefix_ : framing.suffix_).push_back(item.id);
      texts += item.kind == Item::Kind::First ? 1 : item.kind == Item::Kind::Second ? 2 : 0;
    }
    if (texts != 1)
      return fail(ErrorCode::Unsupported,
                  {"post_processor: the template for one text must hold $A once, and no $B"});
    return framing;
  }

  [[nodiscard]] const std::vector<TokenId>& prefix() const { return prefix_; }
  [[nodiscard]] const std::vector<TokenId>& suffix() const { return suffix_; }

  [[nodiscard]] std::size_t special_count(bool is_pair) const {
    const std::vector<Item>& items = is_pair ? template_.pair : template_.single;
    return static_cast<std::size_t>(std::count_if(items.begin(), items.end(), [](const Item& item) {
      return item.kind == Item::Kind::Token;
    }));
  }

  [[nodiscard]] bool has_pair() const { return !template_.pair.empty(); }
  [[nodiscard]] bool second_comes_first() const {
    for (const Item& item : template_.pair) {
      if (item.kind != Item::Kind::Token) return item.kind == Item::Kind::Second;
    }
    return false;
  }

  /// `second` has no tokens unless this is a pair. `adjust(window, is_second, offsets)` may change
  /// the offsets of a window's tokens.
  template <class Adjust>
  [[nodiscard]] Encoding frame(const Window& first, const Window& second, bool add_special,
                               const Adjust& adjust) const {
    Encoding out;
    const std::size_t size = first.size() + second.size() + special_count(second.tokens != nullptr);
    for_each_array(out, [size](auto& values) { values.reserve(size); });
    for (const Item& item : second.tokens != nullptr ? template_.pair : template_.single) {
      if (item.kind == Item::Kind::Token) {
        if (add_special) add_filler(out, Side::Right, 1, item.id, item.type_id, true);
        continue;
      }
      const bool is_second = item.kind == Item::Kind::Second;
      const Window& window = is_second ? second : first;
      // In `tokenizers` a template's type ids do not reach the overflowing windows.
      const bool typed =
          !window.overflows ||
          (add_special && template_.origin != spec::Template::Origin::TemplateProcessing);
      add_window(out, window, is_second, typed ? item.type_id : is_second);
      adjust(window, is_second, out.offsets.data() + out.offsets.size() - window.size());
    }
    return out;
  }

 private:
  TOKLOAD_NOINLINE static void add_window(Encoding& out, const Window& window, bool is_second,
                                          std::uint32_t type_id) {
    const auto copy = [&](auto& to, const auto& from) {
      to.insert(to.end(), from.data() + window.begin, from.data() + window.end);
    };
    copy(out.ids, window.tokens->ids);
    copy(out.offsets, window.tokens->offsets);
    copy(out.word_ids, window.tokens->word_ids);
    out.sequence_ids.resize(out.ids.size(), std::int8_t{is_second});
    out.type_ids.resize(out.ids.size(), type_id);
    out.attention_mask.resize(out.ids.size(), 1);
    out.special_tokens_mask.resize(out.ids.size(), 0);
  }

  spec::Template template_;
  std::vector<TokenId> prefix_, suffix_;
};

}  // namespace tokload::TOKLOAD_DETAIL
