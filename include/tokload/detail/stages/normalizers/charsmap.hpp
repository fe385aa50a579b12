// SentencePiece's table of rewriting rules.
#pragma once

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "tokload/api/limits.hpp"
#include "tokload/detail/support/errors.hpp"
#include "tokload/detail/support/simd.hpp"
#include "tokload/detail/support/table.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A view of a stored charsmap: the size of a trie in bytes, that trie as a Darts double array, and
/// the replacements that its values point to, each ended by NUL. Every step in the trie is checked
/// against its size, so it need not be sound.
class Charsmap {
 public:
  /// The unit that a walk has reached; for none, `base` is kNowhere.
  struct Node {
    std::uint32_t base;
    bool ends_rule;
    explicit operator bool() const { return base != kNowhere; }
  };

  struct Rule {
    std::size_t size = 0;  ///< Of the input that it replaces; 0 for no rule.
    std::string_view replacement;
  };

  static constexpr std::size_t kEndless = ~std::size_t{0};

  /// Has no rules.
  Charsmap() = default;

  TOKLOAD_COLD static Result<Charsmap> parse(const Table<char>& stored) {
    Charsmap map;
    if (stored.empty()) return map;
    const std::size_t trie_bytes = stored.size() < 4 ? 0 : load<std::uint32_t>(stored.data());
    if (trie_bytes == 0 || trie_bytes % 4 != 0 || trie_bytes > stored.size() - 4) {
      return malformed("its trie does not fit in it");
    }
    map.stored_ = stored;
    map.units_ = to_u32(trie_bytes / 4);
    map.replacements_ = {stored.data() + 4 + trie_bytes, stored.size() - 4 - trie_bytes};
    if (!simdjson::validate_utf8(map.replacements_)) return malformed("a replacement is not UTF-8");
    if (map.highest_unit() >= std::uint64_t{kValue} + map.replacements_.size()) {
      return malformed("a rule points past its replacements");
    }
    constexpr std::size_t kStride = limits::kRuleBytes + 1;
    for (std::size_t at = 0; at + kStride <= map.replacements_.size(); at += kStride) {
      if (std::memchr(&map.replacements_[at], 0, kStride) == nullptr) return rule_too_long();
    }
    return map;
  }

  TOKLOAD_COLD static Error rule_too_long() {
    return fail(ErrorCode::LimitExceeded,
                {"precompiled_charsmap: a rule is longer than ", limits::kRuleBytes, " bytes"});
  }

  [[nodiscard]] bool empty() const { return units_ == 0; }

  /// All of them, each ended by NUL.
  [[nodiscard]] std::string_view replacements() const { return replacements_; }

  [[nodiscard]] Node root() const { return {empty() ? kNowhere : offset_of(unit(0)), false}; }

  [[nodiscard]] TOKLOAD_ALWAYS_INLINE Node child(Node node, unsigned byte) const {
    const std::uint32_t at = node.base ^ byte;
    if (at >= units_ || (unit(at) & (kValue | 0xFF)) != byte || byte == 0) return {kNowhere, false};
    return {at ^ offset_of(unit(at)), (unit(at) & kEndsRule) != 0};
  }

  /// What replaces the ASCII `byte`, if that is one byte and no longer rule starts so; or else 0.
  [[nodiscard]] TOKLOAD_NOINLINE char sole_replacement(char byte) const {
    const std::string_view replacement = shortest({&byte, 1}).replacement;
    if (replacement.size() != 1) return 0;
    const Node node = child(root(), byte_of(byte));
    for (unsigned next = 1; next <= 0xF4; ++next) {
      if (child(node, next)) return 0;
    }
    return replacement[0];
  }

  /// The shortest rule that `text` starts with. It may end inside a character.
  [[nodiscard]] Rule shortest(std::string_view text) const {
    Node node = root();
    for (std::size_t size = 0; node && size < text.size();) {
      node = child(node, byte_of(text[size++]));
      if (node.ends_rule) return rule_at(node, size);
    }
    return {};
  }

  /// The longest rule that `text` starts with, of those that end between characters. If the trie
  /// goes on matching past limits::kRuleBytes, as one with a cycle would, the size is kEndless.
  [[nodiscard]] Rule longest(std::string_view text) const {
    Node node = root(), best = node;
    std::size_t best_size = 0;
    for (std::size_t size = 0; node && size < text.size();) {
      if (size > limits::kRuleBytes) return {kEndless, {}};
      node = child(node, byte_of(text[size++]));
      if (node.ends_rule && (size == text.size() || !utf8::is_continuation(text[size]))) {
        best = node;
        best_size = size;
      }
    }
    return best_size == 0 ? Rule() : rule_at(best, best_size);
  }

  /// The bytes that some rule has after its first.
  [[nodiscard]] TOKLOAD_COLD ByteSet later_bytes() const {
    // The units that would be children of each base, as linked lists. A list is gone through once.
    Buffer<std::uint32_t> first(std::size_t{units_} + 256, kNowhere), next(units_, kNowhere), bases;
    for (std::uint32_t at = 0; at < units_; ++at) {
      const std::uint32_t byte = unit(at) & (kValue | 0xFF);
      if (byte != 0 && byte <= 0xFF) next[at] = std::exchange(first[at ^ byte], at);
    }
    for (unsigned byte = 1; byte <= 0xFF; ++byte) bases.push_back(child(root(), byte).base);
    ByteSet later;
    for (std::size_t done = 0; done < bases.size(); ++done) {
      if (bases[done] >= first.size()) continue;
      for (std::uint32_t at = std::exchange(first[bases[done]], kNowhere); at != kNowhere;
           at = next[at]) {
        later.add(static_cast<std::uint8_t>(unit(at)));
        bases.push_back(at ^ offset_of(unit(at)));
      }
    }
    return later;
  }

 private:
  static constexpr std::uint32_t kValue = 1U << 31, kEndsRule = 1U << 8, kNowhere = 0xFFFFFFFF;

  static Error malformed(std::string_view reason) {
    return fail(ErrorCode::Malformed, {"precompiled_charsmap: ", reason});
  }

  static std::uint32_t offset_of(std::uint32_t unit) { return unit >> 10 << ((unit & 0x200) >> 6); }

  [[nodiscard]] std::uint32_t unit(std::size_t at) const {
    return load<std::uint32_t>(stored_.data() + 4 + 4 * at);
  }

  [[nodiscard]] TOKLOAD_NOINLINE std::uint32_t highest_unit() const {
    std::uint32_t highest = 0;
    for (std::size_t at = 0; at < units_; ++at) highest = std::max(highest, unit(at));
    return highest;
  }

  [[nodiscard]] Rule rule_at(Node node, std::size_t size) const {
    if (node.base >= units_) return {};
    const std::size_t begin = unit(node.base) & ~kValue;
    if (begin >= replacements_.size() || utf8::is_continuation(replacements_[begin])) return {};
    std::size_t end = begin;
    while (end < replacements_.size() && replacements_[end] != '\0') ++end;
    return {size, {replacements_.data() + begin, end - begin}};
  }

  Table<char> stored_;
  std::uint32_t units_ = 0;
  std::string_view replacements_;
};

/// A quick test for the characters at which a rule may start: it can be wrong only in saying yes.
class RuleStarts {
 public:
  /// Of all rules, or only of those that are no longer than one character.
  enum class Of : std::uint8_t { AllRules, SingleCharacters };

  TOKLOAD_NOINLINE RuleStarts(const Charsmap& map, Of which) {
    const auto counts = [which](Charsmap::Node node) {
      return which == Of::AllRules ? static_cast<bool>(node) : node.ends_rule;
    };
    // Sets the bits of the 64 characters that differ only in their last byte.
    const auto add_row = [&](unsigned lead, unsigned row, Charsmap::Node node, bool all) {
      std::uint64_t bits = all ? ~std::uint64_t{0} : 0;
      for (unsigned last = 0; node && last < 64; ++last) {
        bits |= std::uint64_t{counts(map.child(node, 0x80 + last))} << last;
      }
      rows_[row] |= bits;
      if (bits != 0) leads_.add(static_cast<std::uint8_t>(lead));
    };
    for (unsigned lead = 0xC2; lead <= 0xF4; ++lead) {
      const Charsmap::Node first = map.child(map.root(), lead);
      if (!first) continue;
      if (lead < 0xE0) {
        add_row(lead, lead & 0x1F, first, first.ends_rule);
      } else if (lead < 0xF0) {
        for (unsigned middle = lead == 0xE0 ? 0x20 : 0; middle < 64; ++middle) {
          const Charsmap::Node second = map.child(first, 0x80 + middle);
          add_row(lead, (lead & 0x0F) << 6 | middle, second, first.ends_rule || second.ends_rule);
        }
      } else {
        leads_.add(static_cast<std::uint8_t>(lead));
      }
    }
    rows_[0] = rows_[1] = ~std::uint64_t{0};
  }

  /// Notes that something other than a rule may start with `code`.
  void add(char32_t code) {
    if (code <= 0xFFFF) rows_[code >> 6] |= std::uint64_t{1} << (code & 63);
  }

  /// The lead bytes of such characters beyond ASCII.
  [[nodiscard]] const ByteSet& leads() const { return leads_; }

  [[nodiscard]] bool contains(char32_t code) const {
    return code > 0xFFFF || (rows_[code >> 6] >> (code & 63) & 1) != 0;
  }

 private:
  std::array<std::uint64_t, 0x10000 / 64> rows_{};
  ByteSet leads_;
};

}  // namespace tokload::TOKLOAD_DETAIL
