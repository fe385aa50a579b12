#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"
#include "tokload/detail/stages/normalizers/normalizer.hpp"
#include "tokload/detail/stages/normalizers/scratch.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Runs a normalizer over each token: Replace with a regular expression, or a denormalizer.
class NormalizingDecoder final : public Decoder {
 public:
  /// If `reach` is given, only so many characters at the start of a token can matter.
  NormalizingDecoder(std::unique_ptr<const Normalizer> normalizer, std::optional<std::size_t> reach)
      : normalizer_(std::move(normalizer)), reach_(reach) {}

  /// Bad bytes that an earlier decoder kept pass through, between texts that are normalized apart.
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    std::string_view rest = piece.text;
    for (bool begins = piece.begins; !rest.empty() && (begins || !reach_); begins = false) {
      const std::size_t valid = valid_prefix_size(rest);
      if (valid != 0) TOKLOAD_TRY(normalize(rest.substr(0, valid), !begins, out));
      const std::string_view bad_byte = rest.substr(valid, 1);
      append(out, bad_byte);
      rest.remove_prefix(valid + bad_byte.size());
    }
    append(out, rest);
    return {};
  }

  [[nodiscard]] std::size_t settled(const Piece& piece, std::size_t) const override {
    if (!reach_ || (piece.begins && utf8::count_chars(piece.text) < *reach_)) return 0;
    return piece.text.size();
  }

  [[nodiscard]] Context context(Unit input) const override {
    if (input == Unit::WholeText && reach_) return Context::start_if(true);
    return Context::none().of_tokens(input);
  }

 private:
  Status normalize(std::string_view text, bool continues, Buffer<char>& out) const {
    const Borrowed<normalizers::TextCopies> copies;
    // A normalizer reads past the end of its text, which the room in `out` allows.
    const std::size_t begin = out.size();
    append(out, text);
    Rewriter rewriter(Text{view(out).substr(begin)}, copies->first, false);
    Status status = normalizer_->apply(rewriter, continues);
    const std::string_view result = rewriter.finish().bytes;
    if (result.data() != out.data() + begin) {
      out.resize(begin);
      append(out, result);
    }
    return status;
  }

  std::unique_ptr<const Normalizer> normalizer_;
  std::optional<std::size_t> reach_;
};

}  // namespace tokload::TOKLOAD_DETAIL
