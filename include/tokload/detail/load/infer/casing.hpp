// Tells from its tokens whether a WordPiece model lower-cases text.
#pragma once

#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a WordPiece vocabulary keeps capitals. It notes the evidence.
inline bool is_cased(Spec& spec) {
  const Strings& spellings = spec.vocabulary.spellings();
  std::size_t capitals = 0;
  ByteSet letters;
  letters.add('A', 'Z');
  const std::string_view all(spellings.bytes.data(), spellings.bytes.size());
  for (std::size_t id = 0, at = 0; (at = simd::find(all, at, letters)) < all.size();) {
    while (spellings.offsets[id + 1] <= at) ++id;
    if (!is_marker(spellings[id])) ++capitals;
    at = spellings.offsets[id + 1];
  }
  // A few can be placeholders that were put in by hand.
  const bool cased = capitals >= 10 || capitals * 100 > spellings.size();
  spec.notes.push_back(concat({"Text ", cased ? "keeps its case" : "is lower-cased", ", as ",
                               capitals, " ordinary tokens have capitals."}));
  return cased;
}

}  // namespace tokload::TOKLOAD_DETAIL
