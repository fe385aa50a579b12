// Comparing and searching strings. Every operator, method, filter and test does so through here.
//
// Plain text that spells a markup token is not that token, in the ids or to a template. Otherwise a
// user could steer a template that looks for one token into writing others.
#pragma once

#include <algorithm>

#include "tokload/detail/chat/jinja/context.hpp"

namespace tokload::TOKLOAD_DETAIL::chat {

/// Whether two strings of the same bytes spell a markup token that is plain text in only one.
inline bool differ_in_markup(Context& context, const String& a, const String& b) {
  if (context.markup == nullptr) return false;
  if (a.block == nullptr && b.block == nullptr && a.origin == b.origin) return false;
  const Trie& markup = *context.markup;
  context.spend(a.size / 8);
  for (std::size_t begin = 0; begin < a.size; ++begin) {
    Trie::Node node = markup.root();
    for (std::size_t end = begin; end < a.size && markup.step(node, a.data[end++]);) {
      if (!context.spend(node.ending != 0 ? 1 + (end - begin) / 32 : 1)) return true;
      if (node.ending != 0 &&
          a.slice(begin, end).overall_origin() != b.slice(begin, end).overall_origin())
        return true;
    }
  }
  return false;
}

/// Whether a template sees two strings as the same.
inline bool matches(Context& context, const String& a, const String& b) {
  return a.size == b.size && context.spend(a.size / 32) && a.view() == b.view() &&
         !differ_in_markup(context, a, b);
}

/// Whether `text` holds `part` at `at`, which is not past its end.
inline bool matches_at(Context& context, const String& text, const String& part, std::size_t at) {
  return part.size <= text.size - at && matches(context, text.slice(at, at + part.size), part);
}

inline constexpr std::size_t kNowhere = std::string_view::npos;

/// The first place from `at` on that holds `part`, or kNowhere. Each try is paid for, which bounds
/// the worst case.
TOKLOAD_NOINLINE inline std::size_t search(Context& context, const String& text, const String& part,
                                           std::size_t at = 0) {
  if (part.size == 0) return at <= text.size ? at : kNowhere;
  for (;; ++at) {
    const std::size_t from = at;
    at = std::min<std::size_t>(text.view().find(part.data[0], at), text.size);
    if (!context.spend_bytes(at - from) || at == text.size) return kNowhere;
    if (matches_at(context, text, part, at)) return at;
  }
}

/// The last place that holds `part`, or kNowhere.
inline std::size_t search_back(Context& context, const String& text, const String& part) {
  if (part.size > text.size) return kNowhere;
  for (std::size_t at = std::size_t{text.size} - part.size + 1; at-- > 0 && context.spend();) {
    if (matches_at(context, text, part, at)) return at;
  }
  return kNowhere;
}

}  // namespace tokload::TOKLOAD_DETAIL::chat
