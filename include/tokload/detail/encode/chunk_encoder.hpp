// Text to ids: added tokens, normalizers, more added tokens, pre-tokenizers, words.
#pragma once

#include <simdjson.h>

#include "tokload/detail/encode/detailed_words.hpp"
#include "tokload/detail/encode/encoder.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// One input, and how to read it.
struct EncodeJob {
  std::string_view text;
  const PlainText* plain = nullptr;  ///< Null if all of it is trusted.
  bool parse_special = true;
  bool wants_details = false;  ///< Offsets and word ids.
};

/// Encodes one chunk of a job into the workspace's `ids`.
class ChunkEncoder {
 public:
  ChunkEncoder(const Encoder& encoder, const EncodeJob& job, Workspace& space)
      : encoder_(encoder),
        job_(job),
        space_(space),
        scratch_(space.scratch),
        details_(job.wants_details) {}

  Status encode(Range chunk, bool continues) {
    const double path_score = space_.path_score;
    encoder_.words.start(space_);
    TOKLOAD_TRY(enqueue(chunk, continues));
    TOKLOAD_TRY(encoder_.words.flush(space_));
    if (job_.plain == nullptr || details_ || !model_made_markup()) return {};
    // Only offsets tell whether that came from plain text.
    details_ = true;
    space_.path_score = path_score;
    return encode(chunk, continues);
  }

  /// The part of `encode` that several texts can each do before one flush.
  Status enqueue(Range chunk, bool continues) {
    const Text text{padded(chunk), nullptr, chunk.begin};
    const bool bars_normalized =
        job_.plain != nullptr && encoder_.added.normalized.can_match(job_.parse_special);
    tracks_origins_ =
        details_ || bars_normalized || (text.base == 0 && encoder_.stages.start_needs_origins());
    if (simdjson::validate_utf8(text.bytes)) return encode_text(text, continues);
    return encoder_.ill_formed == IllFormed::KeptAsBytes ? encode_around_bad_bytes(text, continues)
                                                         : encode_text(repaired(text), continues);
  }

 private:
  std::string_view padded(Range chunk) {
    const std::string_view bytes = job_.text.substr(chunk.begin, chunk.size());
    if (job_.text.size() - chunk.end >= kPadding) return bytes;
    scratch_.padded_input.clear();
    append(scratch_.padded_input, bytes);
    return view(scratch_.padded_input);
  }

  [[nodiscard]] bool is_markup(TokenId id) const {
    return job_.plain->is_markup(id) && id != encoder_.words.built().unk;
  }

  [[nodiscard]] bool model_made_markup() const {
    return job_.plain->count_markup(scratch_.ids, encoder_.words.built().unk) != matched_markup_;
  }

  Status encode_text(const Text& text, bool continues) {
    return for_each_gap(
        encoder_.added.raw, text, continues, [this](Text gap, bool gap_continues) -> Status {
          const bool opens_input = gap.base == 0;
          TOKLOAD_TRY(
              encoder_.stages.normalize(gap, gap_continues, tracks_origins_, scratch_.normalized));
          return for_each_gap(encoder_.added.normalized, gap, gap_continues,
                              [&](const Text& rest, bool rest_continues) -> Status {
                                Pieces& pieces = scratch_.pieces;
                                pieces.text = rest;
                                pieces.continues = rest_continues;
                                pieces.opens_input =
                                    opens_input && rest.bytes.data() == gap.bytes.data();
                                pieces.tracks_origins = tracks_origins_;
                                TOKLOAD_TRY(encoder_.stages.pre_tokenize(pieces, scratch_.words));
                                return encode_pieces();
                              });
        });
  }

  /// Adds the tokens that `matcher` finds, and gives the text between them to `encode_gap`.
  template <class EncodeGap>
  Status for_each_gap(const TokenMatcher& matcher, const Text& text, bool continues,
                      const EncodeGap& encode_gap) {
    const auto is_barred = [&](TokenId id, Range bytes) {
      return job_.plain != nullptr && job_.plain->is_markup(id) &&
             job_.plain->overlaps(text.origin(bytes));
    };
    TokenMatcher::Cursor cursor(matcher, text.bytes, job_.parse_special);
    for (std::uint32_t done = 0;;) {
      Range taken{};
      const TokenMatcher::Token* token = cursor.next(taken, is_barred);
      const std::uint32_t gap_end = token != nullptr ? taken.begin : text.size();
      if (gap_end > done)
        TOKLOAD_TRY(encode_gap(text.slice({done, gap_end}), continues && done == 0));
      if (token == nullptr) return {};
      if (details_) {
        scratch_.ids.push_back(token->id);
        scratch_.offsets.push_back(text.origin(taken));
        scratch_.word_ids.push_back(space_.word_count++);
      } else {
        scratch_.queue.add_id(token->id);
        if (job_.plain != nullptr && is_markup(token->id)) ++matched_markup_;
      }
      done = taken.end;
    }
  }

  Status encode_pieces() {
    if (details_) return DetailedWords(encoder_.words, job_.plain, space_).encode();
    const Pieces& pieces = scratch_.pieces;
    return encoder_.words.enqueue(pieces.text.bytes.data(), pieces.ranges, pieces.continues,
                                  space_);
  }

  /// The next ill-formed sequence from `at`; empty, at the end, if there is none.
  static Range next_ill_formed(std::string_view bytes, std::uint32_t at) {
    while (at < bytes.size()) {
      const utf8::Char next = utf8::decode_checked(bytes.substr(at));
      if (next.code == utf8::kInvalid) return {at, at + next.size};
      at += next.size;
    }
    return {at, at};
  }

  TOKLOAD_NOINLINE Text repaired(const Text& text) {
    Rewriter rewriter(text, scratch_.repaired, tracks_origins_ || job_.plain != nullptr);
    for (Range bad = next_ill_formed(text.bytes, 0); !bad.empty();
         bad = next_ill_formed(text.bytes, bad.end)) {
      if (encoder_.ill_formed == IllFormed::ReplacedByByte) bad.end = bad.begin + 1;
      rewriter.remove(bad.begin, bad.end);
      rewriter.write(utf8::kReplacement, Range{text.base + bad.begin, text.base + bad.end});
    }
    return rewriter.finish();
  }

  /// Each ill-formed sequence is a word of its own, so stages only ever see UTF-8.
  TOKLOAD_NOINLINE Status encode_around_bad_bytes(const Text& text, bool continues) {
    for (std::uint32_t done = 0; done < text.size(); continues = true) {
      const Range bad = next_ill_formed(text.bytes, done);
      if (bad.begin > done) TOKLOAD_TRY(encode_text(text.slice({done, bad.begin}), continues));
      if (bad.empty()) break;
      TextBuffer& word = scratch_.repaired;
      word.bytes.clear();
      if (encoder_.surface == Surface::Bytes)
        append(word.bytes, text[bad]);
      else
        spell_bytes(text[bad], word.bytes);
      word.origins.assign(word.bytes.size(), {text.base + bad.begin, text.base + bad.end});
      Pieces& pieces = scratch_.pieces;
      pieces.text = {view(word.bytes), word.origins.data()};
      pieces.continues = false;
      pieces.ranges.assign(1, {0, pieces.text.size()});
      TOKLOAD_TRY(encode_pieces());
      done = bad.end;
    }
    return {};
  }

  const Encoder& encoder_;
  const EncodeJob& job_;
  Workspace& space_;
  EncodeScratch& scratch_;
  bool details_;
  bool tracks_origins_ = false;
  std::size_t matched_markup_ = 0;
};

}  // namespace tokload::TOKLOAD_DETAIL
