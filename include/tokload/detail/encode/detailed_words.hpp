#pragma once

#include "tokload/detail/encode/markup.hpp"
#include "tokload/detail/encode/word_encoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Encodes the workspace's pieces with offsets and word ids, and keeps markup out of plain text.
/// The ids come from the same cache as ever; their widths nearly always tell their offsets.
class DetailedWords {
 public:
  DetailedWords(const WordEncoder& words, const PlainText* plain, Workspace& space)
      : words_(words),
        widths_(words.widths()),
        plain_(plain),
        space_(space),
        scratch_(space.scratch),
        text_(space.scratch.pieces.text) {}

  Status encode() {
    if (space_.word_goes_on && scratch_.pieces.continues && scratch_.ids.empty())
      --space_.word_count;
    return encode_groups(scratch_.pieces.ranges, kGroup);
  }

 private:
  static constexpr std::size_t kGroup = 128;

  /// A group whose widths do not add up is done again in smaller ones, and at last by the model.
  Status encode_groups(Span<const Range> pieces, std::size_t group_size) {
    for (std::size_t first = 0; first < pieces.size(); first += group_size) {
      const Span<const Range> group =
          pieces.from(first).first(std::min(group_size, pieces.size() - first));
      const std::size_t id_count = scratch_.ids.size();
      const double path_score =
          scratch_.pieces.continues && group[0].begin == 0 ? space_.path_score : 0;
      TOKLOAD_TRY(words_.enqueue(text_.bytes.data(), group, scratch_.pieces.continues, space_));
      TOKLOAD_TRY(words_.flush(space_));
      if (add_by_widths(group, Span<const TokenId>(scratch_.ids).from(id_count))) continue;
      scratch_.ids.resize(id_count);
      if (group.size() > 1) {
        space_.path_score = path_score;
        TOKLOAD_TRY(encode_groups(group, group.size() > 8 ? 8 : 1));
      } else {
        TOKLOAD_TRY(add_by_model(group[0], path_score));
        ++space_.word_count;
      }
    }
    return {};
  }

  bool add_by_widths(Span<const Range> pieces, Span<const TokenId> ids) {
    std::size_t unexplained = 0;
    for (const Range piece : pieces) unexplained += piece.size();
    for (const TokenId id : ids) {
      if (widths_[to_u32(id)] == 0 || (plain_ != nullptr && plain_->is_markup(id))) return false;
      unexplained -= widths_[to_u32(id)];
    }
    if (unexplained != 0) return false;

    Range* offsets = scratch_.offsets.room(ids.size());
    std::uint32_t* word_ids = scratch_.word_ids.room(ids.size());
    const TokenId* id = ids.data();
    for (const Range piece : pieces) {
      for (std::uint32_t at = piece.begin; at < piece.end && id != ids.end();) {
        const std::uint32_t end = std::min<std::uint32_t>(at + widths_[to_u32(*id++)], piece.end);
        *offsets++ = text_.origin({std::exchange(at, end), end});
        *word_ids++ = space_.word_count;
      }
      ++space_.word_count;
    }
    scratch_.offsets.set_end(offsets);
    scratch_.word_ids.set_end(word_ids);
    scratch_.ids.resize(scratch_.offsets.size());
    return true;
  }

  Status add_by_model(Range piece, double path_score) {
    ModelOutput& tokens = scratch_.model;
    TOKLOAD_TRY(words_.encode_with_spans(text_[piece], path_score, tokens));
    return add_tokens(piece, tokens);
  }

  Status add_tokens(Range piece, const ModelOutput& tokens) {
    for (std::size_t i = 0; i < tokens.ids.size(); ++i) {
      const Range bytes{piece.begin + tokens.spans[i].begin, piece.begin + tokens.spans[i].end};
      const std::uint32_t piece_end = text_.origin(piece).end;
      const Range origin = bytes.empty() ? Range{piece_end, piece_end} : text_.origin(bytes);
      const TokenId id = tokens.ids[i];
      if (plain_ != nullptr && id != words_.built().unk && plain_->is_markup(id) &&
          plain_->overlaps(origin)) {
        TOKLOAD_TRY(add_in_halves(bytes, origin));
      } else {
        add(id, origin);
      }
    }
    return {};
  }

  /// The model made markup of plain text, so it gets that text in two parts.
  TOKLOAD_COLD Status add_in_halves(Range bytes, Range origin) {
    const std::string_view text = text_[bytes];
    std::uint32_t half = to_u32(text.size() + 1) / 2;
    while (half < text.size() && utf8::is_continuation(text[half])) ++half;
    if (half == text.size() && half != 0) half = to_u32(utf8::char_start(text, half - 1));
    if (half == 0) {
      if (words_.built().unk == kNoToken) {
        return fail(ErrorCode::InvalidArgument, {"cannot encode ", quote(text),
                                                 " as plain text: only a special token spells it"});
      }
      add(words_.built().unk, origin);
      return {};
    }
    ModelOutput tokens;
    for (const Range part :
         {Range{bytes.begin, bytes.begin + half}, Range{bytes.begin + half, bytes.end}}) {
      TOKLOAD_TRY(words_.encode_with_spans(text_[part], 0, tokens));
      TOKLOAD_TRY(add_tokens(part, tokens));
    }
    return {};
  }

  void add(TokenId id, Range origin) {
    scratch_.ids.push_back(id);
    scratch_.offsets.push_back(origin);
    scratch_.word_ids.push_back(space_.word_count);
  }

  const WordEncoder& words_;
  const Buffer<std::uint16_t>& widths_;
  const PlainText* plain_;
  Workspace& space_;
  EncodeScratch& scratch_;
  const Text text_;
};

}  // namespace tokload::TOKLOAD_DETAIL
