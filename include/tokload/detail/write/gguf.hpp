// Writes a GGUF that holds a tokenizer and no tensors.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/write/gguf_token_list.hpp"
#include "tokload/detail/write/json_config.hpp"
#include "tokload/detail/write/pre_name.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// A GGUF has no stages, only a model's name and some switches. Each stage of the Spec either sets
/// one of those or is a loss. So is what the file records and llama.cpp is known to do otherwise.
class Writer {
 public:
  Writer(const Spec& spec, const Info& info, Losses& losses, std::vector<std::string>& notes)
      : spec_(spec),
        tokens_(spec),
        info_(info),
        losses_(losses),
        notes_(notes),
        roles_(spec.roles) {}

  Result<std::string> write() {
    if (info_.model == ModelKind::WordLevel) {
      return fail(ErrorCode::Unsupported,
                  {"GGUF cannot express a model of whole words or characters"});
    }
    const Model model = choose_model();
    TokenList tokens = tokens_of(spec_, model);
    tokens.resize(std::max(tokens.size(), spec_.model_vocab_size));
    // llama.cpp needs an architecture that it knows, even to load only a vocabulary.
    builder_.set_text("general.architecture", "llama");
    builder_.set_number("llama.vocab_size", to_u32(tokens.size()));
    builder_.set_text(tokenizer_key("model"), model_name(model));
    tokens.write(builder_, true, goes_by_scores(model));

    if (const auto* bpe = std::get_if<spec::Bpe>(&spec_.model)) {
      if (!bpe->continuing_prefix.empty() || !bpe->end_suffix.empty()) {
        lose({"a BPE model that marks parts of words with ",
              quote(bpe->continuing_prefix + bpe->end_suffix)});
      }
      if (model == Model::Gpt2) write_byte_level(*bpe);
    }
    if (model == Model::Bert) write_bert(std::get<spec::WordPiece>(spec_.model));
    if (model == Model::Rwkv) {
      lose_stages("the normalizer", spec_.normalizers);
      lose_stages("the pre-tokenizer", pre::cuts_of(spec_));
    }
    if (is_plamo(model)) lose_stages("the normalizer", spec_.normalizers);
    if (marks_spaces(model)) write_space_marks(model);
    write_framing(model);
    write_roles();
    write_chat_templates();
    check_added_tokens();
    std::string file = builder_.write();
    return file.append((0 - file.size()) % kAlignment, '\0');
  }

 private:
  static constexpr std::size_t kAlignment = 32;

  [[nodiscard]] Model choose_model() const {
    const bool is_byte_level = info_.spelling == Spelling::ByteLevel;
    if (const auto* pieces = std::get_if<spec::WordPiece>(&spec_.model))
      return is_byte_level && pieces->is_plain_longest_match() ? Model::Rwkv : Model::Bert;
    if (const auto* unigram = std::get_if<spec::Unigram>(&spec_.model)) {
      if (unigram->dialect != spec::Unigram::Dialect::Plamo) return Model::T5;
      return spec_.pre_tokenizers.empty() ? Model::Plamo2 : Model::Plamo3;
    }
    return is_byte_level ? Model::Gpt2 : Model::Llama;
  }

  void lose(std::initializer_list<MessagePart> what) { losses_.push_back(concat(what)); }

  template <class Stage>
  void lose_stages(const char* what, const std::vector<Stage>& stages) {
    constexpr std::size_t kLongest = 240;
    if (stages.empty()) return;
    Losses ignored;
    const JsonText json = JsonStages(spec_, ignored).write(stages, "stages");
    std::string line;
    for (std::string_view rest = json.text(); !rest.empty() && line.size() <= kLongest;) {
      const std::string_view part = take_line(rest);
      line += part.substr(part.find_first_not_of(' '));
    }
    if (line.size() > kLongest) line.replace(utf8::char_start(line, kLongest), line.npos, "...");
    lose({what, " ", printable(line)});
  }

  /// The normalizers after a first NFC, for which there is a key.
  std::vector<spec::Normalizer> write_nfc() {
    std::vector<spec::Normalizer> rest = spec_.normalizers;
    const auto* form = rest.empty() ? nullptr : std::get_if<spec::UnicodeForm>(&rest[0]);
    if (form == nullptr || *form != spec::UnicodeForm::Nfc) return rest;
    builder_.set_flag(tokenizer_key("normalizer.nfc"), true);
    lose({"NFC to llama.cpp b9222 and earlier, which give other ids for text in another form"});
    rest.erase(rest.begin());
    return rest;
  }

  void write_byte_level(const spec::Bpe& bpe) {
    lose_stages("the normalizer", write_nfc());
    const pre::Row* row = pre::row_for(spec_);
    if (row == nullptr) {
      lose_stages("a split that llama.cpp has no name for:", spec_.pre_tokenizers);
      row = pre::find(bpe.ignore_merges ? "llama-bpe" : "gpt-2");
    }
    if (info_.adds_prefix_space) lose({"a space before the text, in a byte-level model"});
    builder_.set_text(tokenizer_key("pre"), pre::name_in(*row, spec_));
    builder_.set_texts(tokenizer_key("merges"), merges_of(bpe, spec_.vocabulary));
    const auto uses = [row](const char* property) {
      return std::any_of(std::begin(row->steps), std::end(row->steps), [&](const pre::Step& step) {
        return step.pattern.find(property) != step.pattern.npos;
      });
    };
    if (uses("\\p{S}"))
      lose({"the split pattern ", row->name(),
            " to llama.cpp, which does not take \"~\" for a symbol"});
    if (uses("\\p{Lu}") || row->name() == "afmoe") {
      lose({"the split pattern ", row->name(),
            " to llama.cpp, which cuts scripts with combining marks, such as Hindi or Thai, in "
            "other places"});
    }
  }

  void write_bert(const spec::WordPiece& pieces) {
    if (pieces.continuing_prefix != "##")
      lose({"the continuing prefix ", quote(pieces.continuing_prefix)});
    if (pieces.max_word_chars != 100)
      lose({"a limit of ", pieces.max_word_chars, " characters in a word"});
    const auto* bert = spec_.normalizers.size() == 1
                           ? std::get_if<spec::BertNormalizer>(&spec_.normalizers[0])
                           : nullptr;
    if (bert == nullptr || !bert->clean_text || !bert->handle_chinese_chars) {
      lose({"WordPiece without BERT's own normalizer"});
    } else if (!bert->lowercase) {
      lose({"a cased WordPiece model to llama.cpp b9222 and earlier, which lower-case all text"});
    }
    if (spec_.pre_tokenizers.size() != 1 ||
        !std::holds_alternative<spec::BertPreTokenizer>(spec_.pre_tokenizers[0])) {
      lose({"WordPiece without BERT's own pre-tokenizer"});
    }
    builder_.set_flag(tokenizer_key("normalizer.lowercase"), bert != nullptr && bert->lowercase);
    builder_.set_flag(tokenizer_key("normalizer.strip_accents"),
                      bert != nullptr && bert->strip_accents);
    lose(
        {"WordPiece to llama.cpp, which departs from it on combining marks, Hangul and long "
         "words"});
  }

  /// Models whose text has U+2581 for each space.
  void write_space_marks(Model model) {
    spec::SentencePieceNormalizer own{{}, false, false, false, true, {}};
    bool has_marks = false;
    std::vector<spec::Normalizer> other_normalizers;
    for (const spec::Normalizer& stage : write_nfc()) {
      const auto* replace = std::get_if<spec::Replace>(&stage);
      const auto* prepend = std::get_if<spec::Prepend>(&stage);
      if (const auto* whole = std::get_if<spec::SentencePieceNormalizer>(&stage)) {
        own = *whole;
      } else if (const auto* rules = std::get_if<spec::Precompiled>(&stage)) {
        own.charsmap = rules->charsmap;
        lose(
            {"the way in which `tokenizers` applies normalization rules, which differs on "
             "combining marks"});
      } else if (prepend != nullptr && prepend->text == utf8::kSpaceMark) {
        own.add_dummy_prefix = true;
      } else if (replace != nullptr && replace->content == utf8::kSpaceMark &&
                 same_pattern(replace->pattern, {" "})) {
        has_marks = true;
      } else {
        other_normalizers.push_back(stage);
      }
    }
    std::vector<spec::PreTokenizer> other_cuts;
    for (const spec::PreTokenizer& stage : spec_.pre_tokenizers) {
      const auto* split = std::get_if<spec::Split>(&stage);
      const auto* metaspace = std::get_if<spec::Metaspace>(&stage);
      if (split != nullptr && has_marks && !split->invert && same_pattern(split->pattern, {" "}))
        continue;
      if (metaspace == nullptr || metaspace->replacement != utf8::kSpaceMark) {
        other_cuts.push_back(stage);
        continue;
      }
      has_marks = true;
      if (metaspace->prepend == spec::Metaspace::Prepend::Never) continue;
      own.add_dummy_prefix = true;
      lose({"Metaspace's prefix, which is left out before a space, where a GGUF's never is"});
    }
    lose_stages("the normalizer", other_normalizers);
    lose_stages("the pre-tokenizer", other_cuts);
    if (!has_marks) lose({"a model that is not byte-level and has no U+2581 for spaces"});
    if (own.whitespace_as_suffix) lose({"spaces at the ends of pieces"});

    const bool falls_back = info_.spelling == Spelling::ByteFallback;
    if (model == Model::T5) {
      if (falls_back) lose({"byte fallback in a Unigram model, which llama.cpp lacks"});
      lose({"the precision of Unigram's sums to llama.cpp, which settles ties otherwise"});
    }
    if (model == Model::Llama && !falls_back) {
      lose({"BPE on characters without byte fallback: llama.cpp stops at an unknown one"});
    }
    if (model == Model::Llama && (!own.charsmap.empty() || own.remove_extra_whitespaces)) {
      lose({"normalization rules or the removal of extra spaces, which llama.cpp ignores in BPE"});
    }
    builder_.set_text(tokenizer_key("pre"), "default");
    builder_.set_flag(tokenizer_key("add_space_prefix"), own.add_dummy_prefix);
    builder_.set_flag(tokenizer_key("remove_extra_whitespaces"), own.remove_extra_whitespaces);
    if (!own.charsmap.empty())
      builder_.set_numbers(tokenizer_key("precompiled_charsmap"), Type::U8, own.charsmap);
  }

  /// llama.cpp frames BERT with its bos and separator, always.
  void write_framing(Model model) {
    const std::vector<TokenId>&before = info_.prefix_ids, &after = info_.suffix_ids;
    TokenId& closing = model == Model::Bert ? roles_.sep : roles_.eos;
    if (before.size() == 1 && (roles_.bos == kNoToken || model == Model::Bert))
      roles_.bos = before[0];
    if (after.size() == 1 && closing == kNoToken) closing = after[0];
    if (!is_at_most(before, roles_.bos) || !is_at_most(after, closing) ||
        (model == Model::Bert && (before.empty() || after.empty()))) {
      lose({"special tokens around a text other than ",
            model == Model::Bert ? "CLS and SEP" : "one BOS and one EOS"});
    }
    if (model == Model::Bert) return;
    builder_.set_flag(tokenizer_key("add_bos_token"), !before.empty() && before[0] == roles_.bos);
    builder_.set_flag(tokenizer_key("add_eos_token"), !after.empty() && after.back() == roles_.eos);
  }

  /// Whether a GGUF's readers stop at this token for its text alone.
  [[nodiscard]] bool stops_by_spelling(TokenId id) const {
    const std::string_view spelling = tokens_.spelling(id);
    return std::any_of(std::begin(kPublishedSpellings), std::end(kPublishedSpellings),
                       [spelling](const PublishedSpelling& known) {
                         return known.stops_gguf && known.content == spelling;
                       });
  }

  /// Stop ids beyond EOS go under the two keys that end a turn and a message. Those that have no
  /// other way to be known go first.
  void write_roles() {
    const Roles& known = info_.roles;
    std::vector<TokenId> stops;
    for (const TokenId id : info_.stop_ids) {
      if (id == known.eot) roles_.eot = id;
      const bool has_key = id == roles_.eos || id == roles_.eot || id == roles_.fim_pad ||
                           id == roles_.fim_repo || id == roles_.fim_separator;
      if (!has_key && to_u32(id) < info_.vocab_size) stops.push_back(id);
    }
    std::sort(stops.begin(), stops.end(), [this](TokenId a, TokenId b) {
      return std::pair(stops_by_spelling(a), a) < std::pair(stops_by_spelling(b), b);
    });
    if (!stops.empty()) builder_.set_number(role_key("eom"), to_u32(stops[0]));
    if (stops.size() > 1 && known.eot == kNoToken) roles_.eot = stops[1];
    if (roles_.eos == kNoToken && info_.model != ModelKind::WordPiece) {
      notes_.emplace_back("The source names no EOS, so llama.cpp will assume one.");
    }
    for (const RoleName& role : kRoleKeys) {
      if (is_listed({"prefix", "suffix", "middle"}, role.name)) continue;  // The older keys.
      if (roles_.*role.id != kNoToken)
        builder_.set_number(role_key(role.name), to_u32(roles_.*role.id));
    }
  }

  void write_chat_templates() {
    std::vector<std::string> names;
    for (const auto& [name, text] : spec_.chat_templates) {
      if (name != "default") names.push_back(name);
      builder_.set_text(
          name == "default" ? "tokenizer.chat_template" : "tokenizer.chat_template." + name, text);
    }
    if (!names.empty()) builder_.set_texts("tokenizer.chat_templates", names);
  }

  void check_added_tokens() {
    for (const AddedToken& token : spec_.added_tokens) {
      if (!token.lstrip && !token.rstrip && !token.single_word) continue;
      return lose(
          {"added tokens such as ", quote(token.content), " that ",
           token.single_word ? "match only whole words" : "absorb the spaces next to them"});
    }
  }

  const Spec& spec_;
  TokenTable tokens_;
  const Info& info_;
  Losses& losses_;
  std::vector<std::string>& notes_;
  Roles roles_;
  Builder builder_;
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
