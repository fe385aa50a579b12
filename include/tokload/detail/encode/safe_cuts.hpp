// Places where a text can be cut so that its parts encode to the ids of the whole. They serve
// chunks, threads, incremental encoding and streams.
//
// A cut lies before a separator, such as a space, with an inert character on its left and two on
// its right. No normalizer ties an inert character to text further away, so only the left character
// and the separator decide what the stages do at the cut. That is worked out when a pair is first
// met, by running the normalizers on it and following the seam through the pre-tokenizers'
// patterns. Added tokens are ruled out at each place, by the text before it.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "tokload/detail/encode/stages.hpp"
#include "tokload/detail/encode/token_ends.hpp"
#include "tokload/detail/stages/models/make_model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Safe to share between threads.
class SafeCuts {
 public:
  /// The bytes after a cut that decide whether it is one.
  static constexpr std::size_t kLookAhead = 9;

  SafeCuts(const Stages& stages, const AddedTokens& added, const BuiltModel& model)
      : stages_(stages),
        model_(model),
        raw_(added.raw),
        normalized_(added.normalized),
        known_(std::make_unique<std::atomic<std::uint16_t>[]>(kCodes)) {}

  /// If not, the part after a cut needs the path score that the part before it ended with.
  [[nodiscard]] bool are_independent() const { return model_.path == nullptr; }

  /// Whether the cut at `at` lies inside one of the model's pieces, and not between two.
  [[nodiscard]] bool is_inside_piece(std::string_view text, std::size_t at) const {
    return verdict_at(text, at) == Verdict::InsidePiece;
  }

  /// The first cut from `at` on and before `end`, or else the size of the text.
  [[nodiscard]] std::size_t next(std::string_view text, std::size_t at,
                                 std::size_t end = std::string_view::npos) const {
    end = std::min(end, text.size());
    for (at = std::max<std::size_t>(at, 1); at < end; ++at) {
      if (is_cut(text, at)) return at;
    }
    return text.size();
  }

  /// The last cut, or 0.
  [[nodiscard]] std::size_t last(std::string_view text) const {
    for (std::size_t at = text.size(); at-- > 1;) {
      if (is_cut(text, at)) return at;
    }
    return 0;
  }

 private:
  // A space, a newline, the full-width comma, and the ideographic comma and full stop.
  static constexpr std::array<std::string_view, 5> kSeparators{" ", "\n", "\xEF\xBC\x8C",
                                                               "\xE3\x80\x81", "\xE3\x80\x82"};
  static constexpr std::string_view kFirstBytes = " \n\xEF\xE3";
  static constexpr ByteSet kFirstByteSet{kFirstBytes};
  /// Only characters of up to three bytes count as inert.
  static constexpr char32_t kCodes = 0x10000;

  enum class Verdict : std::uint8_t { Unknown, Unsafe, BetweenPieces, InsidePiece };

  [[nodiscard]] bool is_cut(std::string_view text, std::size_t at) const {
    if (!kFirstByteSet.contains(byte_of(text[at]))) return false;
    const Verdict verdict = verdict_at(text, at);
    if (verdict == Verdict::Unsafe || raw_.may_end(text.substr(0, at))) return false;
    if (verdict == Verdict::InsidePiece && !model_.junctions) return model_can_cut(text, at);
    if (normalized_.are_none()) return true;
    const std::size_t begin = start_of_word(text, at);
    return !normalized_.may_end(normalized(text.substr(begin, at - begin)));
  }

  [[nodiscard]] Verdict verdict_at(std::string_view text, std::size_t at) const {
    const auto* separator =
        std::find_if(kSeparators.begin(), kSeparators.end(),
                     [&](std::string_view each) { return starts_with(text.substr(at), each); });
    if (separator == kSeparators.end()) return Verdict::Unsafe;
    const std::string_view left = inert_before(text, at);
    if (left.empty()) return Verdict::Unsafe;

    const auto question = to_u32(1 + (separator - kSeparators.begin()));
    const Verdict verdict =
        remember(left, question, [&] { return judge(std::string(left), *separator); });
    if (verdict == Verdict::Unsafe) return verdict;
    const std::string_view after = text.substr(at + separator->size());
    const std::size_t first = inert_at(after).size();
    return first != 0 && !inert_at(after.substr(first)).empty() ? verdict : Verdict::Unsafe;
  }

  /// What `find` gives for a character, found only once. Each question has two bits.
  template <class Find>
  Verdict remember(std::string_view character, unsigned question, const Find& find) const {
    std::atomic<std::uint16_t>& known = known_[utf8::decode(character.data()).code];
    auto verdict = static_cast<Verdict>(known.load(std::memory_order_relaxed) >> 2 * question & 3);
    if (verdict != Verdict::Unknown) return verdict;
    verdict = find();
    known.fetch_or(static_cast<std::uint16_t>(to_u32(verdict) << 2 * question),
                   std::memory_order_relaxed);
    return verdict;
  }

  /// The character that `bytes` start with if it is inert, or else nothing.
  [[nodiscard]] std::string_view inert_at(std::string_view bytes) const {
    if (bytes.empty()) return {};
    const utf8::Char first = utf8::decode_checked(bytes);
    if (first.code >= kCodes) return {};
    const std::string_view character = bytes.substr(0, first.size);
    const Verdict verdict = remember(character, 0, [&] {
      return stages_.is_inert(character, kFirstBytes) ? Verdict::BetweenPieces : Verdict::Unsafe;
    });
    return verdict == Verdict::Unsafe ? std::string_view() : character;
  }

  /// The same for the character that ends at `end`.
  [[nodiscard]] std::string_view inert_before(std::string_view text, std::size_t end) const {
    if (end == 0) return {};
    std::string_view last = text.substr(0, end).substr(end - std::min<std::size_t>(end, 3));
    last.remove_prefix(utf8::char_start(last, last.size() - 1));
    return inert_at(last).size() == last.size() ? last : std::string_view();
  }

  /// Where the inert characters before a cut start, as far back as no added token interrupts them.
  [[nodiscard]] std::size_t start_of_word(std::string_view text, std::size_t end) const {
    constexpr std::size_t kMostBytes = 16;
    std::size_t begin = end;
    while (end - begin < kMostBytes && !inert_before(text, begin).empty()) {
      begin -= inert_before(text, begin).size();
      if (raw_.may_end(text.substr(0, begin))) break;
    }
    return begin;
  }

  /// For a model that cuts the normalized text into units itself. It is shown the word before the
  /// cut, with its space, where both lie in the same stretch between added tokens.
  [[nodiscard]] bool model_can_cut(std::string_view text, std::size_t at) const {
    const std::size_t word = start_of_word(text, at);
    const bool has_space =
        word != 0 && text[word - 1] == ' ' && !inert_before(text, word - 1).empty() &&
        !raw_.may_end(text.substr(0, word)) && !raw_.may_end(text.substr(0, word - 1));
    const std::size_t begin = has_space ? word - 1 : word;
    const std::string before = normalized(text.substr(begin, at - begin));
    const std::string_view separator = text.substr(at, utf8::char_size(text[at]));
    const std::string after = normalized(concat({separator, inert_before(text, at)}));
    return !before.empty() && model_.model->can_cut(before, utf8::decode(after.data()).code);
  }

  /// Of text that continues another. Empty on failure.
  [[nodiscard]] std::string normalized(std::string_view text) const {
    if (!stages_.normalizes()) return std::string(text);
    Result<std::string> result = stages_.normalized(text, true);
    return result ? *std::move(result) : std::string();
  }

  /// For a cut between `left` and `separator`. After that come inert characters, for which `left`
  /// stands in, or an added token, before which the stages see the text end.
  [[nodiscard]] Verdict judge(const std::string& left, std::string_view separator) const {
    if (!raw_.can_judge(utf8::decode(left.data()).code, separator)) return Verdict::Unsafe;
    const std::string before = normalized(left);
    const std::string going_on = concat({separator, left}), ending(separator);
    const std::string after = normalized(going_on), after_ending = normalized(ending);
    const bool parts_agree = normalized(left + going_on) == before + after &&
                             normalized(left + ending) == before + after_ending;
    if (!parts_agree || before.empty() || after.size() <= before.size()) return Verdict::Unsafe;

    const Verdict verdict = judge_normalized(before, after);
    return after_ending.empty() || judge_normalized(before, after_ending) == verdict
               ? verdict
               : Verdict::Unsafe;
  }

  [[nodiscard]] Verdict judge_normalized(std::string_view before, std::string_view after) const {
    Seam seam{utf8::decode_before(before, before.size()).code, utf8::decode(after.data()).code};
    if (!normalized_.can_judge(seam.left, after) || !stages_.follow(seam)) return Verdict::Unsafe;
    if (seam.state == Seam::State::Apart && are_independent()) return Verdict::BetweenPieces;
    if (seam.state != Seam::State::Joined) return Verdict::Unsafe;
    if (!model_.junctions) {
      const bool sees_normalized_text = !stages_.pre_tokenizes() && normalized_.are_none();
      return sees_normalized_text && model_.model->has_units() ? Verdict::InsidePiece
                                                               : Verdict::Unsafe;
    }
    std::string left, right;
    utf8::append(left, seam.left);
    utf8::append(right, seam.right);
    // Even as bytes, the tokens of a run of unknown characters each have the offsets of all of it.
    if (model_.path != nullptr && !model_.path->knows(left) && !model_.path->knows(right))
      return Verdict::Unsafe;
    return model_.junctions->joins(left.back(), right[0]) ? Verdict::Unsafe : Verdict::InsidePiece;
  }

  const Stages& stages_;
  const BuiltModel& model_;
  TokenEnds raw_, normalized_;
  /// By code point: whether it is inert, and then the verdict on it before each separator.
  std::unique_ptr<std::atomic<std::uint16_t>[]> known_;
};

}  // namespace tokload::TOKLOAD_DETAIL
