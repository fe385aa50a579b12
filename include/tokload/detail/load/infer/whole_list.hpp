// Tells whether a vocab.txt or a rank file has lost its end. Neither format marks its end, so the
// evidence is its last line, the sidecars, and the published lists.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "tokload/detail/load/common/source.hpp"
#include "tokload/detail/load/families/published_lists.hpp"
#include "tokload/detail/load/infer/known_vocabulary.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Whether a list of distinct lines stops in the middle of one. A whole file may lack its last line
/// break too; but its last line does not repeat another, nor end just where a block on disk does.
TOKLOAD_COLD inline bool ends_within_line(const File& file) {
  constexpr std::size_t kBlock = 4096;
  const std::string_view text = file.text();
  if (text.empty() || text.back() == '\n') return false;
  const std::string_view last = text.substr(text.rfind('\n') + 1);
  if (trim_end(last).empty()) return false;
  const std::string line = concat({"\n", trim_end(last)});
  return file.bytes.size() % kBlock == 0 || last == "##" || text.find(line + "\n") != text.npos ||
         text.find(line + "\r\n") != text.npos;
}

namespace whole_list {

/// The published list that the first `count` tokens begin, or are all of; or null.
inline const PublishedList* published_start(const Spec& spec, std::size_t count) {
  const Strings& spellings = spec.vocabulary.spellings();
  for (const PublishedList& list : kPublishedLists) {
    if (list.format != spec.format || count > list.end || count < list.mark(0)) continue;
    const auto matches = [&](std::size_t step) {
      const std::uint32_t begin = spellings.offsets[list.first];
      const std::string_view start(spellings.bytes.data() + begin,
                                   spellings.offsets[list.mark(step)] - begin);
      return to_u32(recognising::fingerprint(start)) == list.hashes[step];
    };
    std::size_t last = 0;
    while (list.mark(last + 1) <= count) ++last;
    if (matches(0) && matches(last)) return &list;
  }
  return nullptr;
}

/// Where the sidecars say that the list ends, give or take padding.
struct Witness {
  std::size_t end = 0;       ///< 0 if they do not say.
  std::size_t reserved = 0;  ///< Ids before `end` that may be special tokens which no file lists.
  bool allows_spare = true;  ///< Whether many unused ids may lie before `end`.
  std::string words;
};

/// The first added token after the list, or else the model's size.
inline Result<Witness> find_witness(const Spec& spec, const Source& source) {
  constexpr std::size_t kUsualReserved = 256;
  const bool has_ranks = spec.format == Format::Tiktoken;
  TOKLOAD_ASSIGN(const auto listed, applying::listed_tokens(source.sidecars, {}));
  for (const TokenRequest& token : listed) {
    if (to_u32(token.id) < spec.vocabulary.size()) continue;
    // Rank files reserve ids, but tokens that are added to a vocab.txt follow its last one.
    return Witness{to_u32(token.id), 0, has_ranks,
                   concat({"the added token ", quote(token.content), " has the id ", token.id})};
  }
  const std::size_t rows = applying::declared_rows(source.sidecars);
  return Witness{rows, has_ranks ? kUsualReserved : 0, true,
                 concat({"config.json has a vocab_size of ", rows})};
}

/// Models round their rows up to a multiple of a power of two. Many also have rows to spare.
inline bool is_far_beyond(std::size_t end, std::size_t count, bool allows_spare) {
  constexpr std::size_t kMostRounding = 1024, kMostSpare = 4096;
  const std::size_t rounding = std::min(end & (0 - end), kMostRounding);
  const std::size_t spare = std::min(end / (allows_spare ? 8 : 128), kMostSpare);
  return end > count && end - count >= rounding && end - count > spare;
}

}  // namespace whole_list

/// `spec` has its format and its vocabulary.
TOKLOAD_COLD inline Status check_list_is_whole(const Spec& spec, const Source& source) {
  using namespace whole_list;
  const std::size_t count = spec.vocabulary.size(), given = source.options.model_vocab_size;
  const auto cut_off = [count](std::string_view evidence) {
    return fail(ErrorCode::Malformed, {"is cut off: it has ", count, " tokens, and ", evidence},
                {Remedy::FetchAgain,
                 "download it again, or if it is whole, give that number as the model's size"});
  };
  if (count == 0 || given == count) return {};
  TOKLOAD_ASSIGN(const Witness witness, find_witness(spec, source));
  if (witness.end == count) return {};

  // A rank at the end of each line shows the reader itself whether the last one is whole.
  const bool has_ranks = spec.format == Format::Tiktoken;
  const bool has_line_end = has_ranks || ends_with(source.file.bytes, "\n");
  const PublishedList* published = published_start(spec, has_line_end ? count : count - 1);
  if (published != nullptr && count > published->end) published = nullptr;
  const bool is_published = published != nullptr && count == published->end;
  // Spare rows are less likely than a cut if the last line has no end.
  const bool is_far =
      is_far_beyond(witness.end, count + witness.reserved, has_line_end && witness.allows_spare);
  if (is_far && !is_published && given == 0) return cut_off(witness.words);
  if (published != nullptr && !is_published) {
    const std::size_t declared = given != 0 ? given : witness.end;
    const bool is_trimmed = declared != 0 && declared < published->end &&
                            !is_far_beyond(declared, count + witness.reserved, has_line_end);
    if (is_trimmed) return {};
    return cut_off(
        concat({"they are the first of the ", published->end, " of ", published->title}));
  }
  if (!has_ranks && ends_within_line(source.file)) return cut_off("its last line stops short");
  return {};
}

}  // namespace tokload::TOKLOAD_DETAIL
