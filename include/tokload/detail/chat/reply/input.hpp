// Prepares what a model wrote for the parser, which reads whole characters of UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "tokload/detail/support/replace.hpp"
#include "tokload/detail/support/trie.hpp"
#include "tokload/detail/support/utf8.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

/// Turns bytes that come in any pieces into whole characters. Ill-formed ones become U+FFFD.
class WholeCharacters {
 public:
  /// Appends to `out` all but a character that `more` leaves unfinished.
  void add(std::string_view more, std::string& out) {
    std::string joined;
    if (!held_.empty()) more = joined = std::exchange(held_, {}).append(more);
    for (std::size_t at = 0; at < more.size();) {
      const utf8::Char next = utf8::decode_checked(more.substr(at));
      if (next.code != utf8::kInvalid) {
        at += next.size;
        continue;
      }
      out += more.substr(0, at);
      if (at + next.size == more.size()) return void(held_ = more.substr(at));
      out += utf8::kReplacement;
      more.remove_prefix(std::exchange(at, 0) + next.size);
    }
    out += more;
  }

  void flush(std::string& out) {
    if (!held_.empty()) out += utf8::kReplacement;
    held_.clear();
  }

 private:
  std::string held_;
};

/// Goes inside a marker that is only text, so that no pattern matches it. It is a surrogate, which
/// valid text never holds and which patterns take for any other character.
inline constexpr std::string_view kMask = "\xED\xA0\x80";

inline std::string unmasked(std::string_view text) { return replace_all(text, kMask, ""); }

/// Masks the markup tokens that are spelled out in a run of ordinary text.
class MarkerMasker {
 public:
  explicit MarkerMasker(const Trie& markup) : markup_(&markup) {}

  /// Appends to `out` all but what may be the start of a token.
  void add(std::string_view more, std::string& out) {
    if (held_.empty()) {
      more.remove_prefix(copy(more, false, out));
      if (!more.empty()) held_ = more;
    } else {
      held_.erase(0, copy(held_ += more, false, out));
    }
  }

  /// Ends the run.
  void flush(std::string& out) { held_.erase(0, copy(held_, true, out)); }

 private:
  /// Returns how much of `text` it has copied.
  std::size_t copy(std::string_view text, bool is_last, std::string& out) const {
    std::size_t copied = 0, at = 0;
    for (; at < text.size(); ++at) {
      Trie::Node node = markup_->root();
      std::size_t end = at;
      bool is_token = false;
      for (; !is_token && end < text.size() && markup_->step(node, text[end]); ++end)
        is_token = node.ending != 0;
      if (!is_token && end == text.size() && !is_last) break;
      if (!is_token) continue;
      at += utf8::char_size(text[at]) - 1;
      (out += text.substr(copied, at + 1 - copied)) += kMask;
      copied = at + 1;
    }
    out += text.substr(copied, at - copied);
    return at;
  }

  const Trie* markup_;
  std::string held_;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
