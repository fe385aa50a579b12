#pragma once

#include <algorithm>
#include <string_view>

#include "tokload/detail/decode/detokenizer.hpp"
#include "tokload/detail/decode/stream_state.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// The steps of a DecodeStream.
class StreamDecoder {
 public:
  StreamDecoder(const Detokenizer& detokenizer, StreamState& state)
      : detokenizer_(detokenizer), table_(detokenizer.table()), state_(state) {}

  /// On failure nothing changes.
  Status prime(Span<const TokenId> prompt) {
    const Borrowed<DecodeScratch> scratch;
    ChainState chain;
    TOKLOAD_TRY(feed(prompt, false, chain, *scratch));
    ChainState ended = chain;
    TOKLOAD_TRY(feed({}, true, ended, *scratch));

    state_.owed = view(scratch->text);
    state_.chain = std::move(chain);
    state_.text.clear();
    state_.given = 0;
    if (state_.tidier) state_.tidier.emplace();
    state_.stops.reset();
    state_.stopped_by.reset();
    note_rest();
    return {};
  }

  Result<std::string_view> push(TokenId id) {
    if (detokenizer_.transcripts().is_timestamp(id)) {
      if (!state_.timestamps) return std::string_view();
      return run_chain(Span<const TokenId>(&id, 1), false);
    }
    const auto text = state_.at_rest ? table_.text_of(id, state_.skip_special) : std::nullopt;
    if (TOKLOAD_UNLIKELY(!text)) return run_chain(Span<const TokenId>(&id, 1), false);
    return state_.stops.empty() && !state_.tidier ? *text : give(*text, false);
  }

  Result<std::string_view> flush() {
    Result<std::string_view> text = run_chain({}, true);
    state_.chain.clear();
    state_.owed.clear();
    state_.stops.reset();
    state_.at_rest = false;
    return text;
  }

 private:
  Status feed(Span<const TokenId> ids, bool ends_text, ChainState& chain,
              DecodeScratch& scratch) const {
    if (chain.empty()) detokenizer_.chain().start(chain, false);
    scratch.text.clear();
    return detokenizer_.feed(ids, state_.skip_special, ends_text, BadBytes::Replaced, chain,
                             scratch);
  }

  TOKLOAD_NOINLINE Result<std::string_view> run_chain(Span<const TokenId> ids, bool ends_text) {
    if (state_.stopped_by) return std::string_view();
    const TokenTable::Decoded token =
        ids.empty() ? TokenTable::Decoded() : detokenizer_.tokens().decoded(ids[0]);
    const std::string_view skipped = state_.skip_special && token.skippable ? token.text : "";
    // The chain does not see a skipped token, and would keep what it holds back for ever.
    ends_text = ends_text || (!skipped.empty() && state_.stops.has(skipped));
    const Borrowed<DecodeScratch> scratch;
    TOKLOAD_TRY(feed(ids, ends_text, state_.chain, *scratch));
    const std::string_view text = without_owed(view(scratch->text));
    note_rest();
    return give(text, ends_text, skipped);
  }

  void note_rest() {
    // Any token of a stream may turn out to be its last.
    state_.at_rest = table_.is_usable() && !detokenizer_.chain().context().last_token &&
                     state_.owed.empty() && detokenizer_.chain().is_at_rest(state_.chain);
  }

  /// Drops what is the prompt's text. A character that the prompt left unfinished is not.
  std::string_view without_owed(std::string_view text) {
    std::string& owed = state_.owed;
    if (owed.empty()) return text;
    const auto differs = std::mismatch(text.begin(), text.end(), owed.begin(), owed.end()).first;
    if (differs == text.end()) {
      owed.erase(0, text.size());
      return {};
    }
    owed.clear();
    return text.substr(utf8::char_start(text, static_cast<std::size_t>(differs - text.begin())));
  }

  /// Adds `more` to the text held back, and gives what is before any stop string. `skipped` is a
  /// special token that was left out after it.
  TOKLOAD_NOINLINE std::string_view give(std::string_view more, bool ends,
                                         std::string_view skipped = {}) {
    if (state_.tidier) more = state_.tidier->feed(more, ends);
    std::string& text = state_.text;
    text.erase(0, state_.given);
    text += more;
    std::size_t held = 0;
    std::optional<StopStrings::Match> match = state_.stops.read(more);
    if (!match && !skipped.empty()) match = state_.stops.read_hidden(skipped);
    if (match) {
      held = match->distance;
      state_.stopped_by = match->index;
      state_.at_rest = false;
    } else if (!ends) {
      held = state_.stops.undecided();
    }
    state_.given = held == 0 ? text.size() : utf8::char_start(text, text.size() - held);
    return {text.data(), state_.given};
  }

  const Detokenizer& detokenizer_;
  const DecodeTable& table_;
  StreamState& state_;
};

}  // namespace tokload::TOKLOAD_DETAIL
