// Writes tokenizer.json.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tokload/detail/write/json_score.hpp"
#include "tokload/detail/write/json_stages.hpp"
#include "tokload/detail/write/merge_list.hpp"

namespace tokload::TOKLOAD_DETAIL {

class JsonWriter {
 public:
  /// With no word on `merges_as_pairs`, they are strings if they can be.
  JsonWriter(Spec spec, std::optional<bool> merges_as_pairs, Losses& losses)
      : spec_(std::move(spec)), merges_as_pairs_(merges_as_pairs), losses_(losses) {
    add_user_defined();
    list_spellings();
  }

  /// The added tokens, in the order in which they are written.
  [[nodiscard]] const std::vector<AddedToken>& added_tokens() const { return spec_.added_tokens; }

  /// The ids that the file spans. Padding at the end of the source's list is not among them.
  [[nodiscard]] std::size_t vocab_size() const {
    const std::vector<AddedToken>& added = spec_.added_tokens;
    return std::max(spellings_.size(),
                    added.empty() ? 0 : std::size_t{1} + to_u32(added.back().id));
  }

  Result<std::string> write() {
    JsonStages stages(spec_, losses_);
    std::vector<JsonText> added;
    for (const AddedToken& token : spec_.added_tokens) {
      std::vector<JsonText::Member> members = describe(token);
      members.insert(members.begin(), {"id", token.id});
      added.push_back(JsonText::object(members));
    }
    TOKLOAD_ASSIGN(const JsonText model,
                   std::visit([this](const auto& any) { return this->write(any); }, spec_.model));
    return JsonText::object(
               {{"version", "1.0"},
                {"truncation", spec_.truncation ? write(*spec_.truncation) : JsonText()},
                {"padding", spec_.padding ? write(*spec_.padding) : JsonText()},
                {"added_tokens", JsonText::array(added)},
                {"normalizer", stages.write(spec_.normalizers, "normalizers")},
                {"pre_tokenizer", stages.write(spec_.pre_tokenizers, "pretokenizers")},
                {"post_processor", stages.write(spec_.processors, "processors")},
                {"decoder", stages.write(spec_.decoders, "decoders")},
                {"model", model}})
               .text() +
           "\n";
  }

  static std::vector<JsonText::Member> describe(const AddedToken& token) {
    return {{"content", token.content},       {"single_word", token.single_word},
            {"lstrip", token.lstrip},         {"rstrip", token.rstrip},
            {"normalized", token.normalized}, {"special", token.special}};
  }

 private:
  /// SentencePiece sets its user-defined pieces apart in the normalized text. Added tokens do the
  /// same, unless the normalizer adds a prefix, which their contents would get too.
  void add_user_defined() {
    const auto* bpe = std::get_if<spec::Bpe>(&spec_.model);
    const auto* words = std::get_if<spec::WordLevel>(&spec_.model);
    if (!(bpe != nullptr && bpe->order == spec::Bpe::Order::Scores) &&
        !(words != nullptr && words->unit == spec::WordLevel::Unit::SentencePieceChar)) {
      return;
    }
    bool adds_or_trims = false;
    for (const spec::Normalizer& stage : spec_.normalizers) {
      const auto* own = std::get_if<spec::SentencePieceNormalizer>(&stage);
      adds_or_trims |= own != nullptr && (own->add_dummy_prefix || own->remove_extra_whitespaces);
    }
    std::vector<bool> is_added(spec_.vocab_size());
    for (const AddedToken& token : spec_.added_tokens) is_added[to_u32(token.id)] = true;
    const std::size_t before = spec_.added_tokens.size();
    for (std::size_t id = 0; id < spec_.vocabulary.size(); ++id) {
      if (spec_.vocabulary.kinds[id] != TokenKind::UserDefined || is_added[id]) continue;
      spec_.added_tokens.push_back({std::string(spec_.vocabulary.spellings()[id]),
                                    static_cast<TokenId>(id), false, !adds_or_trims});
    }
    if (adds_or_trims && spec_.added_tokens.size() > before) {
      losses_.push_back(
          concat({"user-defined pieces such as ", quote(spec_.added_tokens[before].content),
                  ": as added tokens, they change the spaces next to them"}));
    }
  }

  /// `tokenizers` ignores the ids of added tokens, and counts on from the number of entries. Where
  /// that would give other ids, the tokens go into the model's vocabulary as well.
  void list_spellings() {
    const spec::Vocabulary& vocabulary = spec_.vocabulary;
    const bool is_list = std::holds_alternative<spec::Unigram>(spec_.model);
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      const std::string_view spelling = vocabulary.spellings()[id];
      const bool found = to_u32(vocabulary.find(spelling)) == id;
      const bool kept = vocabulary.kinds[id] != TokenKind::Hole && (found || is_list);
      spellings_.push_back(kept ? std::optional(spelling) : std::nullopt);
    }
    while (!spellings_.empty() && !spellings_.back()) spellings_.pop_back();

    std::vector<AddedToken>& added = spec_.added_tokens;
    std::sort(added.begin(), added.end(), [](const AddedToken& a, const AddedToken& b) {
      return std::tie(a.id, a.content) < std::tie(b.id, b.content);
    });
    std::size_t next = spellings_.size();
    if (!is_list)
      next -=
          static_cast<std::size_t>(std::count(spellings_.begin(), spellings_.end(), std::nullopt));
    const bool numbered_rightly =
        std::all_of(added.begin(), added.end(), [&](const AddedToken& token) {
          const TokenId known = vocabulary.find(token.content);
          return known != kNoToken ? known == token.id : next++ == to_u32(token.id);
        });
    if (numbered_rightly) return;
    spellings_.resize(vocab_size());
    for (const AddedToken& token : added) {
      if (const TokenId old = vocabulary.find(token.content);
          old != kNoToken && spellings_[to_u32(old)] == token.content) {
        spellings_[to_u32(old)].reset();
      }
      spellings_[to_u32(token.id)] = token.content;
    }
  }

  [[nodiscard]] JsonText vocabulary() const {
    std::vector<JsonText::Member> entries;
    for (std::size_t id = 0; id < spellings_.size(); ++id) {
      if (spellings_[id]) entries.push_back({*spellings_[id], id});
    }
    return JsonText::object(entries);
  }

  /// WordPiece and WordLevel must name one, even if their vocabulary lacks it.
  [[nodiscard]] std::string required_unk(TokenId unk) const {
    return unk != kNoToken                              ? spelling_of(unk)
           : spec_.vocabulary.find("[UNK]") == kNoToken ? "[UNK]"
                                                        : "";
  }

  Result<JsonText> write(const spec::Bpe& bpe) {
    const Strings& spellings = spec_.vocabulary.spellings();
    const Table<spec::Merge> merges = listed_merges(bpe, spec_.vocabulary);
    const bool fit_strings = merges_fit_strings(merges, spellings);
    const bool as_pairs = merges_as_pairs_.value_or(!fit_strings);
    if (!as_pairs && !fit_strings) {
      return fail(ErrorCode::Unsupported, {"some merges hold a space, so they cannot be strings"},
                  {Remedy::MergesAsPairs, "set ConvertOptions::merges to Pairs"});
    }
    std::vector<JsonText> list;
    bool undoes = false;
    for (const spec::Merge& merge : merges) {
      const std::string_view left = spellings[to_u32(merge.left)],
                             right = spellings[to_u32(merge.right)];
      list.push_back(as_pairs ? JsonText::array({left, right})
                              : JsonText(concat({left, " ", right})));
      undoes |= spec_.vocabulary.kinds[to_u32(merge.result)] == TokenKind::Unused;
    }
    if (undoes && bpe.order == spec::Bpe::Order::Scores) {
      losses_.emplace_back("unused pieces, which SentencePiece merges and then splits again");
    }
    const auto or_null = [](std::string_view text) { return text.empty() ? JsonText() : text; };
    return JsonText::object(
        {{"type", "BPE"},
         {"dropout", {}},
         {"unk_token", or_null(bpe.unk != kNoToken ? spelling_of(bpe.unk) : bpe.absent_unk)},
         {"continuing_subword_prefix", or_null(bpe.continuing_prefix)},
         {"end_of_word_suffix", or_null(bpe.end_suffix)},
         {"fuse_unk", bpe.fuse_unk},
         {"byte_fallback", bpe.byte_fallback},
         {"ignore_merges", bpe.ignore_merges},
         {"vocab", vocabulary()},
         {"merges", JsonText::array(list)}});
  }

  /// A hole is an empty token, which no text matches.
  Result<JsonText> write(const spec::Unigram& unigram) {
    if (unigram.dialect == spec::Unigram::Dialect::SentencePiece) {
      losses_.emplace_back("SentencePiece's sums in single precision, which settle ties otherwise");
    }
    if (unigram.dialect == spec::Unigram::Dialect::Plamo)
      losses_.emplace_back("PLaMo's search from the end, which settles ties otherwise");
    const Table<double>& scores = spec_.vocabulary.scores;
    std::vector<JsonText> entries;
    for (std::size_t id = 0; id < spellings_.size(); ++id) {
      const bool scored = id < scores.size() && spec_.vocabulary.kinds[id] != TokenKind::Hole;
      entries.push_back(
          JsonText::array({spellings_[id].value_or(""), json_score(scored ? scores[id] : 0)}));
    }
    return JsonText::object({{"type", "Unigram"},
                             {"unk_id", unigram.unk != kNoToken ? unigram.unk : JsonText()},
                             {"vocab", JsonText::array(entries)},
                             {"byte_fallback", unigram.byte_fallback}});
  }

  Result<JsonText> write(const spec::WordPiece& pieces) {
    return JsonText::object({{"type", "WordPiece"},
                             {"unk_token", required_unk(pieces.unk)},
                             {"continuing_subword_prefix", pieces.continuing_prefix},
                             {"max_input_chars_per_word", pieces.max_word_chars},
                             {"vocab", vocabulary()}});
  }

  Result<JsonText> write(const spec::WordLevel& words) {
    if (words.unit == spec::WordLevel::Unit::SentencePieceChar) {  // Which is BPE without merges.
      spec::Bpe characters;
      characters.unk = words.unk;
      characters.fuse_unk = true;
      characters.byte_fallback = words.byte_fallback;
      return write(characters);
    }
    if (words.unit == spec::WordLevel::Unit::SentencePieceWord) {
      losses_.emplace_back(words.byte_fallback
                               ? "byte fallback for unknown words"
                               : "the fusing of a run of unknown words into one token");
    }
    return JsonText::object(
        {{"type", "WordLevel"}, {"vocab", vocabulary()}, {"unk_token", required_unk(words.unk)}});
  }

  static const char* name(Side side) { return side == Side::Left ? "Left" : "Right"; }

  static JsonText write(const Truncation& truncation) {
    constexpr const char* kStrategies[] = {"LongestFirst", "OnlyFirst", "OnlySecond"};
    return JsonText::object({{"direction", name(truncation.side)},
                             {"max_length", truncation.max_length},
                             {"strategy", kStrategies[static_cast<int>(truncation.strategy)]},
                             {"stride", truncation.stride}});
  }

  [[nodiscard]] JsonText write(const Padding& padding) const {
    const TokenId id = std::max(0, padding.id != kNoToken ? padding.id : spec_.roles.pad);
    return JsonText::object(
        {{"strategy",
          padding.length != 0 ? JsonText::object({{"Fixed", padding.length}}) : "BatchLongest"},
         {"direction", name(padding.side)},
         {"pad_to_multiple_of", padding.multiple_of != 0 ? padding.multiple_of : JsonText()},
         {"pad_id", id},
         {"pad_type_id", padding.type_id},
         {"pad_token", spelling_of(id)}});
  }

  /// Of the Spec as it has been changed so far.
  [[nodiscard]] std::string spelling_of(TokenId id) const {
    const TokenTable tokens(spec_);
    return std::string(tokens.spelling(id));
  }

  Spec spec_;
  std::optional<bool> merges_as_pairs_;
  Losses& losses_;
  std::vector<std::optional<std::string_view>> spellings_;  // Of the model's entries, by id.
};

}  // namespace tokload::TOKLOAD_DETAIL
