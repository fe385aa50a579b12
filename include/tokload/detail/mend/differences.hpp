// All that a user could see change between a tokenizer and its conversion.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "tokload/detail/mend/probes.hpp"
#include "tokload/detail/spec/languages.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// Each is a phrase that names a fact, with its value on both sides.
struct Differences {
  std::vector<std::string> losses;
  /// What a format settles in its own way for every file, and so no writer can keep.
  std::vector<std::string> conventions;

  [[nodiscard]] std::vector<std::string> all() && {
    losses.insert(losses.end(), conventions.begin(), conventions.end());
    return std::move(losses);
  }
};

class Comparison {
 public:
  Comparison(const Tokenizer& source, const Tokenizer& result)
      : source_(source), result_(result), wanted_(source.info()), got_(result.info()) {}

  /// `probes` says how far to look for other ids; the other facts are always compared whole.
  Differences run(Probes probes) && {
    if (const auto difference = find_difference(source_, result_, probes)) {
      lose({"the ids of ", *difference});
    } else if (probes >= Probes::Text) {
      compare_decoding();
    }
    compare_added_tokens();
    compare_framing();
    compare_roles();
    compare_stop_ids();
    compare_templates();
    if (wanted_.model_vocab_size != got_.model_vocab_size) {
      lose({"the model's size (", wanted_.model_vocab_size, " rows against ", got_.model_vocab_size,
            ")"});
    }
    compare_names("named tokens", wanted_.named_tokens, got_.named_tokens);
    compare_names("languages", wanted_.languages, got_.languages);
    compare_unapplied_settings();
    return std::move(found_);
  }

 private:
  using Parts = std::initializer_list<MessagePart>;

  void lose(Parts what) { found_.losses.push_back(concat(what)); }
  void report(bool is_convention, Parts what) {
    (is_convention ? found_.conventions : found_.losses).push_back(concat(what));
  }
  [[nodiscard]] bool is_gguf() const { return got_.format == Format::Gguf; }

  /// The texts on both sides, if they differ.
  [[nodiscard]] std::optional<std::string> decode_both(const std::vector<TokenId>& ids) const {
    DecodeOptions options;
    for (const bool skips : {false, true}) {
      options.skip_special = skips;
      const auto wanted = source_.try_decode(ids, options), got = result_.try_decode(ids, options);
      if (!wanted || (got && *wanted == *got)) continue;
      return concat({"the text of ", show_ids(ids), skips ? " without special tokens (" : " (",
                     quote(*wanted), " against ", got ? quote(*got) : "an error", ")"});
    }
    return std::nullopt;
  }

  /// Each id between two others, and then texts, for what happens at their ends.
  void compare_decoding() {
    const std::vector<TokenId> ordinary = plain_ids(kProseProbes[0]);
    const TokenId unk = wanted_.roles.unk, beside = ordinary.empty() ? unk : ordinary[0];
    const auto with_neighbours = [&](TokenId id) {
      return beside == kNoToken ? std::vector{id} : std::vector{beside, id, beside};
    };
    // Only SentencePiece's own formats have a text for unk other than its spelling.
    if (const auto difference = decode_both({unk})) report(true, {*difference});
    std::optional<std::string> difference;
    for (TokenId id = 0; to_u32(id) < wanted_.vocab_size && !difference; ++id) {
      if (id != unk) difference = decode_both(with_neighbours(id));
    }
    for (const std::string_view text : kTextProbes) {
      if (!difference) difference = decode_both(plain_ids(text));
    }
    if (difference) lose({*difference});
  }

  /// Without framing or unk.
  [[nodiscard]] std::vector<TokenId> plain_ids(std::string_view text) const {
    EncodeOptions options;
    options.add_special = false;
    Result<std::vector<TokenId>> ids = source_.try_encode(text, options);
    if (!ids) return {};
    ids->erase(std::remove(ids->begin(), ids->end(), wanted_.roles.unk), ids->end());
    return *std::move(ids);
  }

  void compare_added_tokens() {
    for (const Info* info : {&wanted_, &got_}) {
      if (!found_.losses.empty()) return;
      if (const auto difference = Prober(source_, result_).try_added_tokens(info->added_tokens))
        lose({"the ids of ", *difference});
    }
  }

  void compare_framing() {
    if (wanted_.prefix_ids != got_.prefix_ids || wanted_.suffix_ids != got_.suffix_ids) {
      return lose({"the ids around a text (", show_ids(wanted_.prefix_ids), " and ",
                   show_ids(wanted_.suffix_ids), " against ", show_ids(got_.prefix_ids), " and ",
                   show_ids(got_.suffix_ids), ")"});
    }
    const auto wanted = source_.encode_full({"a", "b"}), got = result_.encode_full({"a", "b"});
    if (wanted && got && (wanted->ids != got->ids || wanted->type_ids != got->type_ids))
      report(is_gguf(), {"the framing of a pair of texts"});
  }

  /// A GGUF's readers give tokens the roles that are usual for their spellings.
  void compare_roles() {
    const auto show = [](TokenId id) { return id == kNoToken ? "none" : std::to_string(id); };
    for (const RoleName& role : kRoleNames) {
      const TokenId wanted = wanted_.roles.*role.id, got = got_.roles.*role.id;
      if (wanted == got) continue;
      report(is_gguf() && wanted == kNoToken,
             {"the ", role.name, " token (", show(wanted), " against ", show(got), ")"});
    }
  }

  /// They also stop at tokens of some spellings, whatever the file says.
  void compare_stop_ids() {
    const std::vector<TokenId>&wanted = wanted_.stop_ids, &got = got_.stop_ids;
    if (wanted == got) return;
    report(is_gguf() && std::includes(got.begin(), got.end(), wanted.begin(), wanted.end()),
           {"the stop ids (", show_ids(wanted), " against ", show_ids(got), ")"});
  }

  void compare_templates() {
    std::map<std::string_view, std::pair<std::string_view, std::string_view>> texts;
    for (const auto& [name, text] : wanted_.chat_templates) texts[name].first = text;
    for (const auto& [name, text] : got_.chat_templates) texts[name].second = text;
    for (const auto& [name, both] : texts) {
      if (both.first != both.second) lose({"the chat template ", quote(name)});
    }
  }

  /// A GGUF has no place for them. Names that the output gains do no harm.
  void compare_names(const char* what, const std::vector<NamedToken>& wanted,
                     const std::vector<NamedToken>& got) {
    for (const NamedToken& token : wanted) {
      if (spec::token_named(got, token.name) == token.id) continue;
      // A config can name only special tokens.
      const bool is_special = source_.token(token.id).kind != TokenKind::UserDefined;
      return report(is_gguf() || !is_special, {"the ", what, ", such as ", quote(token.name)});
    }
  }

  /// These apply only on request, and a GGUF has no place for them.
  void compare_unapplied_settings() {
    const auto truncation = [](const Info& info) {
      const Truncation it = info.truncation.value_or(Truncation());
      return std::tuple(info.truncation.has_value(), it.max_length, it.stride, it.strategy,
                        it.side);
    };
    const auto padding = [](const Info& info) {
      const Padding it = info.padding.value_or(Padding());
      return std::tuple(info.padding.has_value(), it.length, it.multiple_of, it.side, it.type_id);
    };
    if (truncation(wanted_) != truncation(got_)) report(is_gguf(), {"the stored truncation"});
    if (padding(wanted_) != padding(got_)) report(is_gguf(), {"the stored padding"});
    if (wanted_.max_length != got_.max_length ||
        wanted_.sentence_max_length != got_.sentence_max_length)
      report(is_gguf(), {"the model's length"});
    if (wanted_.padding_side != got_.padding_side ||
        wanted_.truncation_side != got_.truncation_side)
      report(is_gguf(), {"the side to pad or cut"});
    if (wanted_.response_template != got_.response_template)
      report(is_gguf(), {"the response template"});
    if (wanted_.clean_up_spaces != got_.clean_up_spaces)
      report(is_gguf(), {"the stored wish to tidy decoded spaces"});
  }

  const Tokenizer &source_, &result_;
  const Info &wanted_, &got_;
  Differences found_;
};

inline Differences compare(const Tokenizer& source, const Tokenizer& result, Probes probes) {
  return Comparison(source, result).run(probes);
}

}  // namespace tokload::TOKLOAD_DETAIL
