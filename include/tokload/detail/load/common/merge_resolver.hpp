// Turns merges, which files write as text, into ids. This is most of the time of a BPE load.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Every text given to it may be over-read by 16 bytes, and must last until `finish`.
class MergeResolver {
 public:
  /// A merge drops `prefix_size` bytes, the continuing prefix, from its right side.
  explicit MergeResolver(spec::Vocabulary vocabulary, std::size_t prefix_size = 0)
      : vocabulary_(std::move(vocabulary)), prefix_size_(prefix_size) {
    merges_.room(vocabulary_.size() * 5 / 2);  // Enough for lists of every split of each token.
    prefault(merges_.data(), vocabulary_.size() * sizeof(spec::Merge));
  }

  void add(std::string_view left, std::string_view right) {
    const StringIndex& index = vocabulary_.index;
    pending_[count_++] = {left, right, index.prepare(left), index.prepare(right)};
    if (count_ == pending_.size()) resolve_pending();
  }

  /// Adds "left right". Where tokens hold spaces, just one way to cut it must fit the vocabulary.
  void add(std::string_view line) {
    const std::size_t space = only_space(line);
    if (space == line.npos) return add_with_spaces(line);
    add({line.data(), space}, {line.data() + space + 1, line.size() - space - 1});
  }

  /// Records a fault in the next merge. The first fault is the one reported.
  TOKLOAD_NOINLINE void refuse(std::string_view reason) {
    resolve_pending();
    fault(ErrorCode::Malformed, reason);
  }

  Result<Table<spec::Merge>> finish() {
    resolve_pending();
    TOKLOAD_TRY(status_);
    return Table<spec::Merge>(std::move(merges_));
  }

 private:
  struct Pending {
    std::string_view left, right;
    std::uint64_t left_hash, right_hash;
  };

  /// The position of the space, or npos unless there is exactly one.
  static std::size_t only_space(std::string_view padded) {
    // Sixteen bytes at a time, so that nearly every line takes one round.
    std::size_t position = padded.npos;
    for (std::size_t at = 0; at < padded.size(); at += 16) {
      const Bytes16 bytes = load_first(&padded[at], lesser<std::size_t>(padded.size() - at, 16));
      // Byte i of the low half sets bit 8 i, and of the high half bit 8 i + 1.
      const std::uint64_t spaces =
          bytes_equal_to(bytes.low, ' ') >> 7 | bytes_equal_to(bytes.high, ' ') >> 6;
      if (spaces == 0) continue;
      if (position != padded.npos || (spaces & (spaces - 1)) != 0) return padded.npos;
      position = at + lowest_bit(spaces) / 8 + lowest_bit(spaces) % 8 * 8;
    }
    return position;
  }

  TOKLOAD_NOINLINE void fault(ErrorCode code, std::string_view reason) {
    if (status_) status_ = fail(code, {"merge ", merges_.size() + 1, " ", reason});
  }

  TOKLOAD_COLD TOKLOAD_NOINLINE void add_with_spaces(std::string_view line) {
    // Each cut costs a look-up of the whole line, so their number is bounded.
    constexpr std::size_t kMostSpaces = 256;
    if (!status_) return;
    std::size_t cut = 0, cuts = 0, spaces = 0;
    for (std::size_t at = 0; at < line.size() && spaces <= kMostSpaces; ++at) {
      if (line[at] != ' ' || ++spaces > kMostSpaces) continue;
      const std::string_view left = line.substr(0, at), right = line.substr(at + 1);
      if (vocabulary_.index.find_padded(left) != kNoToken &&
          vocabulary_.index.find_padded(right) != kNoToken &&
          find_joined(left, right) != kNoToken) {
        cut = at;
        ++cuts;
      }
    }
    if (cuts == 1 && spaces <= kMostSpaces) return add(line.substr(0, cut), line.substr(cut + 1));
    refuse(concat({"(", quote(line),
                   cuts == 0 ? ") is not two tokens with a space between them"
                             : ") can be cut at more than one of its spaces"}));
  }

  TOKLOAD_NOINLINE TokenId find_joined(std::string_view left, std::string_view right) {
    if (right.size() < prefix_size_) return kNoToken;
    right.remove_prefix(prefix_size_);
    char* const joined = joined_.room(left.size() + right.size());
    copy_padded(right, copy_padded(left, joined));
    return vocabulary_.index.find_padded({joined, left.size() + right.size()});
  }

  [[nodiscard]] bool spells(TokenId id, const Pending& merge) const {
    if (static_cast<std::size_t>(id) >= vocabulary_.size()) return false;
    const std::string_view whole = vocabulary_.spellings()[static_cast<std::size_t>(id)];
    const std::size_t cut = merge.left.size();
    return whole.size() == cut + merge.right.size() &&
           equal_padded({whole.data(), cut}, merge.left) &&
           equal_padded({whole.data() + cut, merge.right.size()}, merge.right);
  }

  /// Merges mostly come in the order of their results, which spares the look-up.
  TokenId result_of(const Pending& merge) {
    if (prefix_size_ == 0 && !merge.left.empty()) {
      if (spells(last_result_ + 1, merge)) return last_result_ + 1;
      if (spells(last_result_, merge)) return last_result_;
    }
    return find_joined(merge.left, merge.right);
  }

  TOKLOAD_LOAD_LOOP void resolve_pending() {
    const std::size_t count = std::exchange(count_, 0);
    if (merges_.size() + count > limits::kTokens) {
      fault(ErrorCode::LimitExceeded, concat({"nears the limit of ", limits::kTokens, " merges"}));
    }
    if (!status_) return;
    for (std::size_t at = 0; at < count; ++at) {
      const Pending& text = pending_[at];
      const spec::Merge merge{vocabulary_.index.find_prepared(text.left, text.left_hash),
                              vocabulary_.index.find_prepared(text.right, text.right_hash),
                              result_of(text)};
      if ((merge.left | merge.right | merge.result) < 0) {
        return report_absent(text, merge);
      }
      last_result_ = merge.result;
      merges_.push_back(merge);
    }
  }

  TOKLOAD_NOINLINE void report_absent(const Pending& text, spec::Merge merge) {
    const char* part = merge.left < 0 ? "left side" : merge.right < 0 ? "right side" : "result";
    fault(ErrorCode::Malformed, concat({"joins ", quote(text.left), " and ", quote(text.right),
                                        ", but its ", part, " is not in the vocabulary"}));
  }

  spec::Vocabulary vocabulary_;
  std::size_t prefix_size_;
  std::array<Pending, 32> pending_{};
  std::size_t count_ = 0;
  TokenId last_result_ = kNoToken;
  Buffer<spec::Merge> merges_;
  Buffer<char> joined_;
  Status status_;
};

}  // namespace tokload::TOKLOAD_DETAIL
