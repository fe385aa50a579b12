#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "tokload/api/span.hpp"
#include "tokload/detail/spec/stages.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Some tokens of one text.
struct Window {
  std::size_t begin = 0, end = 0;
  bool overflows = false;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  template <class T>
  [[nodiscard]] Span<T> of(Span<T> all) const {
    return all.from(begin).first(size());
  }
};

/// One for each text of a pair. The second is empty for a text alone.
using Windows = std::array<Window, 2>;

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

  /// Calls `add_token(id, type_id)` for each special token and `add_text(which, type_id)` for each
  /// window, in the order in which the model reads them.
  template <class AddToken, class AddText>
  void lay_out(const Windows& windows, bool is_pair, bool add_special, const AddToken& add_token,
               const AddText& add_text) const {
    for (const Item& item : is_pair ? template_.pair : template_.single) {
      if (item.kind == Item::Kind::Token) {
        if (add_special) add_token(item.id, item.type_id);
        continue;
      }
      const std::uint32_t text = item.kind == Item::Kind::Second ? 1 : 0;
      // In `tokenizers` a template's type ids do not reach the overflowing windows.
      const bool typed =
          !windows[text].overflows ||
          (add_special && template_.origin != spec::Template::Origin::TemplateProcessing);
      add_text(text, typed ? item.type_id : text);
    }
  }

 private:
  spec::Template template_;
  std::vector<TokenId> prefix_, suffix_;
};

}  // namespace tokload::TOKLOAD_DETAIL
