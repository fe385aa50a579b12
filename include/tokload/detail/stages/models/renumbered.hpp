#pragma once

#include <memory>
#include <utility>

#include "tokload/detail/spec/spec.hpp"
#include "tokload/detail/stages/models/model.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A model whose pieces get their ids from another list.
class Renumbered final : public Model {
 public:
  /// `unk` is the piece that `model` gives for text that it does not know.
  Renumbered(std::unique_ptr<const Model> model, TokenId unk, const Spec& spec)
      : model_(std::move(model)),
        unk_(unk),
        ids_(spec.renumbering->ids),
        vocabulary_(spec.vocabulary),
        looks_up_unknown_(!spec.renumbering->pieces.scores.empty()),
        widths_(spec.vocabulary.size(), 0) {
    for (TokenId piece = 0; to_u32(piece) < ids_.size(); ++piece) {
      if (id_of(piece) != id_of(unk)) widths_[to_u32(id_of(piece))] = to_u32(model_->width(piece));
    }
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    const std::size_t first = out.ids.size(), first_span = out.spans.size();
    const bool wanted_spans = std::exchange(out.wants_spans, true);
    Status status = model_->encode(word, out);
    out.wants_spans = wanted_spans;
    if (status) renumber(word, Span<TokenId>(out.ids).from(first), out.spans.data() + first_span);
    if (!wanted_spans) out.spans.resize(first_span);
    return status;
  }

  [[nodiscard]] std::size_t width(TokenId id) const override { return widths_[to_u32(id)]; }
  [[nodiscard]] bool has_units() const override { return model_->has_units(); }
  [[nodiscard]] bool can_cut(std::string_view before, char32_t next) const override {
    return model_->can_cut(before, next);
  }

  /// Whether the id of this piece depends on the text that it stands for.
  [[nodiscard]] bool depends_on_text(TokenId piece) const {
    return looks_up_unknown_ && piece == unk_;
  }
  [[nodiscard]] TokenId id_of(TokenId piece) const { return ids_[to_u32(piece)]; }

  /// Turns the pieces of `word` into ids. SentencePiece hands on the very text that it does not
  /// know, and the vocabulary may have that, as a translator's holds both its languages.
  void renumber(std::string_view word, Span<TokenId> pieces, const Range* spans) const {
    for (TokenId& piece : pieces) {
      const Range span = *spans++;
      const TokenId known = depends_on_text(piece)
                                ? vocabulary_.find(word.substr(span.begin, span.size()))
                                : kNoToken;
      const bool is_text =
          known != kNoToken && vocabulary_.kinds[to_u32(known)] == TokenKind::Normal;
      piece = is_text ? known : id_of(piece);
    }
  }

 private:
  std::unique_ptr<const Model> model_;
  TokenId unk_;
  Table<TokenId> ids_;
  spec::Vocabulary vocabulary_;
  bool looks_up_unknown_;
  Buffer<std::uint32_t> widths_;
};

}  // namespace tokload::TOKLOAD_DETAIL
