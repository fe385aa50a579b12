// Tells from its tokens whether a WordPiece model lower-cases text.
#pragma once

#include "tokload/detail/load/families/usual_stages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a WordPiece vocabulary keeps capitals. It notes the evidence.
inline bool is_cased(Spec& spec) {
  const Strings& spellings = spec.vocabulary.spellings();
  std::size_t capitals = 0;
  for (std::size_t id = 0; id < spellings.size(); ++id) {
    bool has_capital = false;
    for (const char letter : spellings[id]) has_capital |= letter >= 'A' && letter <= 'Z';
    if (has_capital && !is_marker(spellings[id])) ++capitals;
  }
  // A few can be placeholders that were put in by hand.
  const bool cased = capitals >= 10 || capitals * 100 > spellings.size();
  spec.notes.push_back(concat({"Text ", cased ? "keeps its case" : "is lower-cased", ", as ",
                               capitals, " ordinary tokens have capitals."}));
  return cased;
}

}  // namespace tokload::TOKLOAD_DETAIL
