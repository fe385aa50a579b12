// Reads fastBPE's files. Merges spell a word's last symbol with "</w>", and the vocabulary spells
// all the others with "@@". Many symbols are in no vocabulary, and come out as unk.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "tokload/detail/load/common/token_lists.hpp"
#include "tokload/detail/load/infer/apply_family.hpp"

namespace tokload::TOKLOAD_DETAIL {

namespace codes {

inline constexpr std::string_view kGoesOn = "@@";

/// Every symbol that the model can make, with its id in the vocabulary.
class Symbols {
 public:
  Symbols(const spec::Vocabulary& vocabulary, TokenId unk) : vocabulary_(vocabulary), unk_(unk) {}

  /// The symbol's own number.
  Result<TokenId> add(std::string_view symbol) {
    const auto [entry, is_new] = numbers_.emplace(symbol, static_cast<TokenId>(ids_.size()));
    if (!is_new) return entry->second;
    TOKLOAD_TRY(builder_.push_back(symbol));
    const TokenId id = ends_with(symbol, kEndOfWord)
                           ? vocabulary_.find(symbol.substr(0, symbol.size() - kEndOfWord.size()))
                           : vocabulary_.find(concat({symbol, kGoesOn}));
    ids_.push_back(id != kNoToken ? id : unk_);
    return entry->second;
  }

  /// A character is a symbol even if no merge uses it.
  Status add_characters() {
    for (std::size_t id = 0; id < vocabulary_.size(); ++id) {
      std::string_view token = vocabulary_.spellings()[id];
      const bool goes_on = token.size() > kGoesOn.size() && ends_with(token, kGoesOn);
      if (goes_on) token.remove_suffix(kGoesOn.size());
      if (utf8::count_chars(token) == 1)
        TOKLOAD_TRY(add(concat({token, goes_on ? "" : kEndOfWord})));
    }
    return {};
  }

  Result<spec::Renumbering> finish() && {
    TOKLOAD_ASSIGN(spec::Vocabulary pieces, std::move(builder_).finish());
    return spec::Renumbering{std::move(pieces), std::move(ids_)};
  }

 private:
  const spec::Vocabulary& vocabulary_;
  TokenId unk_;
  VocabularyBuilder builder_{vocabulary_.size(), 8 * vocabulary_.size()};
  std::unordered_map<std::string, TokenId> numbers_;
  Buffer<TokenId> ids_;
};

/// Each line is two symbols, and may end with a count.
inline Result<Table<spec::Merge>> read_merges(const File& file, Symbols& symbols) {
  TOKLOAD_TRY(file.check_size());
  Buffer<spec::Merge> merges;
  std::string_view text = file.text();
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim_end(take_line(text));
    const bool is_heading =
        number == 1 && starts_with(line, "#version") && line.find('\r') == line.npos;
    if (line.empty() || is_heading) continue;
    const std::size_t space = line.find(' ');
    if (space == line.npos || space == 0 || line.find('\r') != line.npos ||
        merges.size() == limits::kTokens) {
      return fail(ErrorCode::Malformed,
                  {"line ", number, " is ", quote(line), ", not one more merge of two symbols"});
    }
    const std::string_view left = line.substr(0, space);
    const std::string_view right = line.substr(space + 1, line.find(' ', space + 1) - space - 1);
    spec::Merge merge{};
    TOKLOAD_ASSIGN(merge.left, symbols.add(left));
    TOKLOAD_ASSIGN(merge.right, symbols.add(right));
    TOKLOAD_ASSIGN(merge.result, symbols.add(concat({left, right})));
    merges.push_back(merge);
  }
  return Table<spec::Merge>(std::move(merges));
}

}  // namespace codes

/// Completes a Spec that has its vocabulary.
TOKLOAD_COLD inline Status add_codes(Spec& spec, const Source& source, FamilyMatch family,
                                     const File& merges_file) {
  spec.format = Format::BpeCodes;
  TOKLOAD_TRY(refuse_split_options(source.options));
  TOKLOAD_TRY(add_special_tokens(spec, source, family));
  if (to_u32(spec.roles.unk) >= spec.vocabulary.size())
    return fail(ErrorCode::Malformed, {"has no unknown token"});

  codes::Symbols symbols(spec.vocabulary, spec.roles.unk);
  spec::Bpe bpe;
  bpe.end_suffix = kEndOfWord;
  TOKLOAD_ASSIGN(bpe.unk, symbols.add("<unknown symbol>"));
  TOKLOAD_TRY(symbols.add_characters());
  const auto merges = codes::read_merges(merges_file, symbols);
  if (!merges) return within(merges_file.name, merges.error());
  bpe.merges = *merges;
  spec.model = std::move(bpe);
  TOKLOAD_ASSIGN(spec.renumbering, std::move(symbols).finish());

  add_edits(spec, source, family);
  // The class leaves a line break on the word before it.
  add_step(spec, pre::Op::KeepMatches, R"([^\s\x1C-\x1F]+\n?)");
  spec.decoders = {spec::JoinWithSpaces{}, spec::Fuse{}, replace_text("@@ ", "")};
  return add_framing(spec, source, family);
}

inline Status read_bpe_codes(const Source& source, Spec& spec, FamilyMatch family) {
  TOKLOAD_ASSIGN(spec.vocabulary, read_counted_tokens(source.file));
  TOKLOAD_ASSIGN(const File merges_file,
                 open_companion(spec, source.folder, "bpe.codes", "says how tokens merge"));
  return add_codes(spec, source, family, merges_file);
}

}  // namespace tokload::TOKLOAD_DETAIL
