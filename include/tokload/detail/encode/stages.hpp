#pragma once

#include <memory>
#include <vector>

#include "tokload/detail/stages/normalizers/make_normalizer.hpp"
#include "tokload/detail/stages/pre_tokenizers/make_pre_tokenizers.hpp"

namespace tokload::TOKLOAD_DETAIL {

TOKLOAD_COLD inline Error text_too_long() {
  return fail(ErrorCode::LimitExceeded,
              {"the text is longer than the limit of ", limits::kTextBytes, " bytes"});
}

/// The normalizers and pre-tokenizers of a pipeline: from text to pieces.
class Stages {
 public:
  using Normalizers = std::vector<std::unique_ptr<const Normalizer>>;

  Stages(Normalizers normalizers, PreTokenizers pre_tokenizers, bool start_needs_origins)
      : normalizers_(std::move(normalizers)),
        pre_tokenizers_(std::move(pre_tokenizers)),
        start_needs_origins_(start_needs_origins) {}

  [[nodiscard]] bool normalizes() const { return !normalizers_.empty(); }
  /// Whether a stage asks if a piece comes from the very start of the input, after edits.
  [[nodiscard]] bool start_needs_origins() const { return start_needs_origins_; }
  [[nodiscard]] bool pre_tokenizes() const { return !pre_tokenizers_.steps.empty(); }

  Status normalize(Text& text, bool continues, bool tracks_origins, TextBuffers& buffers) const {
    const std::size_t most = most_grown(text.bytes.size());
    for (const auto& normalizer : normalizers_) {
      if (text.bytes.empty()) break;
      Rewriter rewriter(text, buffers.beside(text), tracks_origins);
      TOKLOAD_TRY(normalizer->apply(rewriter, continues));
      text = rewriter.finish();
      if (text.bytes.size() > most) return normalized_text_too_long();
    }
    return {};
  }

  /// Splits `pieces.text`, which is not empty, into `pieces.ranges`.
  Status pre_tokenize(Pieces& pieces, Buffer<Range>& spare) const {
    TOKLOAD_ASSERT(!pieces.text.bytes.empty() && is_padded(pieces.text.bytes));
    pieces.ranges.clear();
    pieces.ranges.push_back({0, pieces.text.size()});
    const std::size_t most = most_grown(pieces.text.size());
    for (const auto& step : pre_tokenizers_.steps) {
      if (pieces.ranges.empty()) break;
      spare.clear();
      TOKLOAD_TRY(step->split(pieces, spare));
      pieces.ranges.swap(spare);
      TOKLOAD_ASSERT(pieces.are_in_order());
      if (pieces.text.bytes.size() > most) return text_grew_too_much("pre-tokenized");
    }
    return {};
  }

  /// For looking at the stages, not for speed.
  TOKLOAD_COLD Result<std::string> normalized(std::string_view input, bool continues) const {
    Buffer<char> padded;
    TextBuffers buffers;
    append(padded, input);
    Text text{view(padded)};
    TOKLOAD_TRY(normalize(text, continues, false, buffers));
    return std::string(text.bytes);
  }

  /// Whether each normalizer treats `input` as it would alone, whatever is before it, when one of
  /// the bytes in `next` follows; and whether more than white space is left of it.
  [[nodiscard]] bool is_inert(std::string_view input, std::string_view next) const {
    Buffer<char> padded;
    TextBuffers buffers;
    append(padded, input);
    Text text{view(padded)};
    for (const auto& normalizer : normalizers_) {
      Rewriter rewriter(text, buffers.beside(text), false);
      if (normalizer->is_tied(text.bytes, next) || !normalizer->apply(rewriter, true)) return false;
      text = rewriter.finish();
      if (text.bytes.empty() || text.size() > most_grown(input.size())) return false;
    }
    for (const char32_t code : utf8::Chars(text.bytes)) {
      if (!unicode::is_white_space(code)) return true;
    }
    return false;
  }

  /// Takes `seam` through the pre-tokenizers, and returns whether they all let it pass.
  bool follow(Seam& seam) const {
    const auto lets_pass = [&seam](const auto& rule) { return rule.lets_pass(seam); };
    const std::vector<SeamRule>& rules = pre_tokenizers_.seam_rules;
    return std::all_of(rules.begin(), rules.end(),
                       [&](const SeamRule& rule) { return std::visit(lets_pass, rule); });
  }

  /// Like `normalized`: the pieces, each followed by kPieceEnd. Empty on failure.
  static constexpr char kPieceEnd = '\xFF';
  [[nodiscard]] TOKLOAD_COLD std::string pieces_of(std::string_view input, bool continues) const {
    Buffer<char> padded;
    Buffer<Range> spare;
    TextBuffers buffers;
    Pieces pieces;
    append(padded, input);
    pieces.text = {view(padded), nullptr, continues ? 1U : 0U};
    pieces.continues = continues;
    pieces.opens_input = !continues;
    pieces.tracks_origins = true;
    std::string listed;
    if (!normalize(pieces.text, continues, true, buffers) || pieces.text.bytes.empty() ||
        !pre_tokenize(pieces, spare)) {
      return listed;
    }
    for (const Range range : pieces.ranges) (listed += pieces.text[range]) += kPieceEnd;
    return listed;
  }

 private:
  Normalizers normalizers_;
  PreTokenizers pre_tokenizers_;
  bool start_needs_origins_;
};

}  // namespace tokload::TOKLOAD_DETAIL
