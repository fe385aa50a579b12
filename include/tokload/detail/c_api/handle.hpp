// A tokenizer, with its Info in C's terms.
#pragma once

#include "tokload/detail/c_api/boundary.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

/// A tokload_info, and the arrays that it points to. It views the Info that it was made from.
class InfoView {
 public:
  explicit InfoView(const Info& from) {
    constexpr const char* kSpellings[] = {"raw", "byte-level", "byte-fallback"};
    info_.format = name_of(from.format);
    info_.model = name_of(from.model);
    info_.spelling = kSpellings[static_cast<std::size_t>(from.spelling)];
    info_.vocab_size = from.vocab_size;
    info_.model_vocab_size = from.model_vocab_size;
    info_.longest_token = from.longest_token;

    static_assert(offsetof(tokload_roles, reserved) == sizeof from.roles);
    std::fill(std::begin(info_.roles.reserved), std::end(info_.roles.reserved), kNoToken);
    std::memcpy(&info_.roles, &from.roles, sizeof from.roles);
    info_.stop_ids = to_c(from.stop_ids);
    info_.prefix_ids = to_c(from.prefix_ids);
    info_.suffix_ids = to_c(from.suffix_ids);
    info_.pair_special_count = from.pair_special_count;
    info_.adds_bos = from.adds_bos;
    info_.adds_eos = from.adds_eos;
    info_.adds_sep = from.adds_sep;
    info_.adds_prefix_space = from.adds_prefix_space;
    info_.strips_prefix_space = from.strips_prefix_space;
    info_.clean_up_spaces = from.clean_up_spaces;

    if (const auto& stored = from.truncation) {
      truncation_ = {stored->max_length, stored->stride,
                     static_cast<std::int32_t>(stored->strategy), stored->side == Side::Left};
      info_.truncation = &truncation_;
    }
    if (const auto& stored = from.padding) {
      padding_ = {stored->length,         stored->multiple_of, stored->side == Side::Left,
                  stored->id != kNoToken, stored->id,          stored->type_id};
      info_.padding = &padding_;
    }
    info_.family = from.family.c_str();
    info_.max_length = from.max_length;
    info_.sentence_max_length = from.sentence_max_length;
    info_.pads_left = from.padding_side == Side::Left;
    info_.truncates_left = from.truncation_side == Side::Left;
    info_.splits_special = from.splits_special;
    info_.named_tokens = view_names(from.named_tokens, named_tokens_);
    info_.languages = view_names(from.languages, languages_);
    info_.tasks = view_names(from.tasks, tasks_);
    list(from);
  }
  InfoView(const InfoView&) = delete;
  InfoView& operator=(const InfoView&) = delete;

  [[nodiscard]] const tokload_info* get() const { return &info_; }

 private:
  static tokload_named_tokens view_names(const std::vector<NamedToken>& from,
                                         std::vector<tokload_named_token>& to) {
    for (const NamedToken& token : from) to.push_back({token.name.c_str(), token.id, {}});
    return {to.data(), to.size()};
  }

  TOKLOAD_COLD void list(const Info& from) {
    for (const AddedToken& token : from.added_tokens) {
      added_tokens_.push_back({to_c(token.content),
                               token.id,
                               token.special,
                               token.normalized,
                               token.single_word,
                               token.lstrip,
                               token.rstrip,
                               {}});
    }
    for (const ChatTemplateSource& source : from.chat_templates)
      chat_templates_.push_back({source.name.c_str(), to_c(source.text), {}});
    for (const std::string& file : from.files) files_.push_back(file.c_str());
    for (const std::string& note : from.notes) notes_.push_back(note.c_str());
    for (const Origin& origin : from.origins)
      origins_.push_back({origin.fact.c_str(), origin.source.c_str()});

    info_.added_tokens = added_tokens_.data();
    info_.added_token_count = added_tokens_.size();
    info_.chat_templates = chat_templates_.data();
    info_.chat_template_count = chat_templates_.size();
    info_.files = files_.data();
    info_.file_count = files_.size();
    info_.notes = notes_.data();
    info_.note_count = notes_.size();
    info_.origins = origins_.data();
    info_.origin_count = origins_.size();
  }

  tokload_info info_{};
  tokload_truncation truncation_{};
  tokload_padding padding_{};
  std::vector<tokload_added_token> added_tokens_;
  std::vector<tokload_chat_source> chat_templates_;
  std::vector<const char*> files_, notes_;
  std::vector<tokload_named_token> named_tokens_, languages_, tasks_;
  std::vector<tokload_origin> origins_;
};

}  // namespace tokload::TOKLOAD_DETAIL::c_api

struct tokload_tokenizer {
  tokload::Tokenizer tokenizer;
  tokload::detail::c_api::InfoView info{tokenizer.info()};
};
