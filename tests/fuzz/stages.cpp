// Targets for the two small languages inside a tokenizer: charsmaps and regular expressions.
#include "exercise.hpp"
#include "fuzz/targets.hpp"
#include "tokload/detail/regex/parser.hpp"
#include "tokload/detail/regex/regex.hpp"
#include "tokload/detail/stages/normalizers/precompiled.hpp"
#include "tokload/detail/stages/normalizers/sentence_piece.hpp"

namespace fuzz {
namespace {

using namespace tokload;
using namespace tokload::detail;

/// Stages see only UTF-8, with padding after it.
Table<char> as_stage_input(std::string_view text) {
  return table_of(!text.empty() && simdjson::validate_utf8(text) ? text : testing::kMixedText);
}

void normalize(const Normalizer& normalizer, std::string_view padded) {
  TextBuffer output;
  Rewriter rewriter({padded}, output, true);
  if (!normalizer.apply(rewriter, false)) return;
  const Text text = rewriter.finish();
  require(simdjson::validate_utf8(text.bytes), "a normalized text is not UTF-8");
  for (std::size_t at = 0; at < text.size(); ++at) {
    require(text.origin(at).end <= padded.size(), "an origin is outside the text");
  }
}

bool are_equal(const Buffer<Range>& ours, const Buffer<Range>& theirs) {
  return std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                    [](Range a, Range b) { return a.begin == b.begin && a.end == b.end; });
}

}  // namespace

/// The parts are a text and a charsmap.
void charsmap(std::string_view input) {
  const auto [text, stored] = first_part(input);
  spec::SentencePieceNormalizer spec;
  spec.charsmap = table_of(stored);
  const Result<Charsmap> map = Charsmap::parse(spec.charsmap);
  if (!map) return;
  const Table<char> padded = as_stage_input(text);
  normalize(normalizers::Precompiled(*map), {padded.data(), padded.size()});
  normalize(normalizers::SentencePiece(spec, *map), {padded.data(), padded.size()});
}

/// The parts are a pattern and a text. Where RE2 can run the pattern, it must agree.
void regex(std::string_view input) {
  using namespace detail::regex;
  const auto [pattern, subject] = first_part(input);
  const Result<Tree> tree =
      parse(pattern, subject.size() % 4 == 3 ? Syntax::Tiktoken : Syntax::Oniguruma);
  if (!tree) return require(testing::is_presentable(tree.error()), tree.error().what());
  const Result<Regex> compiled = Regex::compile(*tree);
  const Table<char> padded = as_stage_input(subject);
  const std::string_view text(padded.data(), padded.size());
  Buffer<Range> matches;
  if (!compiled || !compiled->find_all(text, matches)) return;
  std::uint32_t end = 0;
  for (const Range match : matches) {
    require(match.begin >= end && match.begin <= match.end && match.end <= text.size() &&
                simdjson::validate_utf8(text.substr(match.begin, match.size())),
            "a match is out of order, or cuts a character");
    end = match.end;
  }
#if TOKLOAD_HAS_RE2
  constexpr std::size_t kQuickToCompile = 40;
  Cursor cursor;
  Buffer<Range> theirs;
  if (alphabet(*tree).ranges().size() <= kQuickToCompile &&
      Re2Executor(*tree).find_matches(text, cursor, theirs)) {
    require(are_equal(matches, theirs), "RE2 and the backtracker differ");
  }
#endif
}

}  // namespace fuzz
