// A GGUF that is under review, and the evidence for what its tokenizer should be.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tokload/detail/mend/fitting_options.hpp"
#include "tokload/detail/spec/compare_vocabularies.hpp"
#include "tokload/detail/write/gguf_token_list.hpp"
#include "tokload/detail/write/pre_name.hpp"

namespace tokload::TOKLOAD_DETAIL::gguf {

/// A fact, with what proves it.
template <class Value>
struct Proven {
  Value value;
  std::string evidence;
};

class Evidence {
 public:
  /// `listed` has the file's vocabulary, and nothing else.
  Evidence(std::filesystem::path path, LoadOptions options, Spec listed, bool embeds_json)
      : path_(std::move(path)),
        options_(std::move(options)),
        listed_(std::move(listed)),
        embeds_json_(embeds_json) {}

  /// Takes `from` as the source that the file was made from, or else a fitting file beside it.
  Status find_source(const std::filesystem::path& from) {
    if (!from.empty()) return take_source(from);
    for (const char* name : {"tokenizer.model", "tokenizer.json"}) {
      if (take_source(path_.parent_path() / name)) break;
    }
    return {};
  }

  [[nodiscard]] const spec::Vocabulary& vocabulary() const { return listed_.vocabulary; }
  /// Null if there is none.
  [[nodiscard]] const Spec* source() const { return source_ ? &spec_of(*source_) : nullptr; }
  [[nodiscard]] TokenId id_in_source(std::string_view text) const {
    return source_ ? source_->find(text) : kNoToken;
  }
  [[nodiscard]] std::optional<bool> source_adds_prefix() const {
    return source_ ? std::optional(source_->info().adds_prefix_space) : std::nullopt;
  }
  /// Requires a source.
  [[nodiscard]] std::string source_name() const { return printable(source_->info().files[0]); }

  /// A tokenizer whose merges or scores the file should have. Where the file has lost them, the
  /// reader proves them from what is left, or fails.
  [[nodiscard]] Result<Proven<Tokenizer>> order(bool has_merges) const {
    if (source_) return Proven<Tokenizer>{*source_, source_name()};
    LoadOptions options;
    options.pattern = "gpt-2";  // Any will do, and without one the reader might refuse.
    TOKLOAD_ASSIGN(Tokenizer tokenizer, load_self(options));
    const char* evidence = embeds_json_ ? "the embedded tokenizer.json"
                           : has_merges ? "the file's merges"
                                        : "the order of the tokens";
    return Proven<Tokenizer>{std::move(tokenizer), evidence};
  }

  /// The name that the options, the source or a published vocabulary gives the split pattern.
  [[nodiscard]] std::optional<Proven<std::string>> stated_pattern() const {
    if (const pre::Row* row = pre::find(options_.pattern);
        row != nullptr && pre::is_in_llama_cpp(*row)) {
      return Proven<std::string>{options_.pattern, "the options"};
    }
    if (!options_.pattern.empty()) return pattern_as_read("the options");
    if (source_ && source_->info().spelling == Spelling::ByteLevel &&
        source_->info().model == ModelKind::Bpe) {
      if (auto name = name_for(*source(), source_name())) return name;
    }
    const KnownVocabulary* known = recognise(listed_);
    const pre::Row* row = known != nullptr ? pre::find(known->family->pre) : nullptr;
    if (row == nullptr || !pre::is_in_llama_cpp(*row)) return std::nullopt;
    return Proven<std::string>{known->family->pre,
                               concat({"the vocabulary, which is that of ", known->family->title})};
  }

  /// The name that the reader infers for a file that has none.
  [[nodiscard]] std::optional<Proven<std::string>> inferred_pattern() const {
    return source_ ? std::nullopt
                   : pattern_as_read("the config beside the file, or the shapes of the tokens");
  }

 private:
  Status take_source(const std::filesystem::path& path) {
    TOKLOAD_ASSIGN(Tokenizer source, load_other(path, options_));
    TOKLOAD_TRY(check_tokens(source));
    source_ = std::move(source);
    return {};
  }

  /// The file as it loads, which is by its embedded JSON if it has one.
  [[nodiscard]] Result<Tokenizer> load_self(const LoadOptions& options) const {
    TOKLOAD_ASSIGN(Tokenizer tokenizer, load_other(path_, options));
    if (embeds_json_) TOKLOAD_TRY(check_tokens(tokenizer));
    return tokenizer;
  }

  [[nodiscard]] Status check_tokens(const Tokenizer& other) const {
    const VocabularyComparison found = compare_vocabularies(vocabulary(), spec_of(other));
    if (found.likeness != Likeness::Different) return {};
    return in_file(other.info().files[0],
                   fail(ErrorCode::InvalidArgument,
                        {"is not the model's tokenizer: its token ", found.id, " is ",
                         quote(found.theirs), ", and the model's is ", quote(found.ours)}));
  }

  [[nodiscard]] std::optional<Proven<std::string>> pattern_as_read(const char* evidence) const {
    const Result<Tokenizer> read = load_self(options_);
    return read && read->info().model == ModelKind::Bpe ? name_for(spec_of(*read), evidence)
                                                        : std::nullopt;
  }

  static std::optional<Proven<std::string>> name_for(const Spec& spec, std::string evidence) {
    const pre::Row* row = pre::row_for(spec);
    if (row == nullptr) return std::nullopt;
    return Proven<std::string>{std::string(pre::name_in(*row, spec)), std::move(evidence)};
  }

  std::filesystem::path path_;
  LoadOptions options_;
  Spec listed_;
  bool embeds_json_;
  std::optional<Tokenizer> source_;
};

}  // namespace tokload::TOKLOAD_DETAIL::gguf
