#pragma once

#include "tokload/detail/stages/models/model.hpp"
#include "tokload/detail/stages/models/surface_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Takes the longest token that fits, again and again. One miss makes the whole word unknown.
class WordPiece final : public Model {
 public:
  TOKLOAD_COLD WordPiece(const spec::WordPiece& spec, const SurfaceVocabulary& vocabulary)
      : spec_(spec),
        forms_(vocabulary.forms()),
        trie_(vocabulary.make_trie([](std::size_t) { return true; })),
        continuations_(trie_.root()) {
    for (const char byte : spec.continuing_prefix) {
      if (!trie_.step(continuations_, byte)) continuations_ = {};
    }
  }

  Status encode(std::string_view word, ModelOutput& out) const override {
    const std::size_t id_count = out.ids.size(), span_count = out.spans.size();
    if (fits(word) && match_all(word, out)) return {};
    if (spec_.unk == kNoToken) return no_unknown_token(word);
    out.ids.resize(id_count);
    out.spans.resize(span_count);
    out.add(spec_.unk, 0, word.size());
    return {};
  }

  [[nodiscard]] std::size_t width(TokenId id) const override {
    const std::string_view form = forms_[to_u32(id)];
    if (id == spec_.unk) return 0;
    return form.size() -
           (starts_with(form, spec_.continuing_prefix) ? spec_.continuing_prefix.size() : 0);
  }

 private:
  [[nodiscard]] bool fits(std::string_view word) const {
    return word.size() <= spec_.max_word_chars || utf8::count_chars(word) <= spec_.max_word_chars;
  }

  bool match_all(std::string_view word, ModelOutput& out) const {
    for (std::size_t at = 0; at < word.size();) {
      const Trie::Match match =
          trie_.longest(word.substr(at), at == 0 ? trie_.root() : continuations_);
      if (match.size == 0) return false;
      out.add(match.value, at, at + match.size);
      at += match.size;
    }
    return true;
  }

  spec::WordPiece spec_;
  Strings forms_;
  Trie trie_;
  Trie::Node continuations_;  ///< The node for the continuing prefix.
};

}  // namespace tokload::TOKLOAD_DETAIL
