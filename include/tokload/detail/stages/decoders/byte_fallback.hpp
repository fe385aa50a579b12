#pragma once

#include <optional>
#include <utility>

#include "tokload/detail/spec/byte_spelling.hpp"
#include "tokload/detail/stages/decoders/decoder.hpp"
#include "tokload/detail/stages/decoders/edits.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Makes one token of each run of <0xHH> tokens.
class ByteFallbackDecoder final : public Decoder {
 public:
  Status rewrite(const Piece& piece, Buffer<char>& out) const override {
    if (const std::optional<char> byte = byte_in(piece.text)) {
      out.push_back(*byte);
    } else {
      append(out, piece.text);
    }
    return {};
  }

  Status take(const Piece& piece, DecodeStep& step) const override {
    if (const std::optional<char> byte = byte_in(piece.text)) {
      step.state.pending += *byte;
      step.state.waiting = true;
      if (step.bad_bytes != BadBytes::AsReference) drain_bytes(Repair::EachByte, false, step);
    } else {
      finish(step);
      step.out.push_back(piece.text);
    }
    return {};
  }

  /// Ends the run. In the reference, every byte of a faulty run becomes a U+FFFD token.
  void finish(DecodeStep& step) const override {
    if (!std::exchange(step.state.waiting, false)) return;
    std::string& run = step.state.pending;
    if (step.bad_bytes == BadBytes::AsReference && valid_prefix_size(run) != run.size()) {
      for (std::size_t i = 0; i < run.size(); ++i) step.out.push_back(utf8::kReplacement);
      run.clear();
    } else {
      drain_bytes(Repair::EachByte, true, step);
      step.out.close();
    }
  }

  [[nodiscard]] Unit output_unit(Unit input) const override {
    return input == Unit::Token ? Unit::TokenOrByteRun : input;
  }
  [[nodiscard]] Context context(Unit input) const override {
    return Context::none().of_tokens(input);
  }

 private:
  static std::optional<char> byte_in(std::string_view token) {
    if (token.size() != 6 || token[0] != '<') return std::nullopt;
    // The reference's parser of numbers takes a plus sign.
    const char digits[] = {'<',      token[1], token[2], token[3] == '+' ? '0' : token[3],
                           token[4], token[5]};
    const std::optional<std::uint8_t> byte = parse_byte_token({digits, sizeof digits});
    if (!byte) return std::nullopt;
    return static_cast<char>(*byte);
  }
};

}  // namespace tokload::TOKLOAD_DETAIL
