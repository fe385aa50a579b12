// The vocabulary and merges of tokenizer.json and vocab.json, taken as they stream by.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include "tokload/detail/load/common/merge_resolver.hpp"
#include "tokload/detail/load/common/text_lines.hpp"
#include "tokload/detail/load/common/vocabulary_builder.hpp"
#include "tokload/detail/support/json.hpp"

namespace tokload::TOKLOAD_DETAIL {

/// A score as `tokenizers` reads it: the digits become a double, which is then scaled. That rounds
/// twice, and the last bit decides ties between ways to cut a word.
inline double score_as_tokenizers_reads(JsonNumber number) {
  static constexpr double kExact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  auto value = static_cast<double>(number.significand);
  for (; number.exponent < -308 && value != 0; number.exponent += 308) value /= 1e308;
  if (value != 0) {
    const std::int64_t power = std::abs(number.exponent);
    const double scale =
        power <= 22 ? kExact[power] : std::strtod(concat({"1e", power}).c_str(), nullptr);
    value = number.exponent < 0 ? value / scale : value * scale;
  }
  return number.negative ? -value : value;
}

/// The nearest double. With no decimal point, strtod does not depend on the locale.
TOKLOAD_COLD inline double exact_score(JsonNumber number) {
  const char* const sign = number.negative ? "-" : "";
  return std::strtod(concat({sign, number.significand, "e", number.exponent}).c_str(), nullptr);
}

class JsonVocabulary final : public JsonTables {
 public:
  enum class Layout : std::uint8_t {
    TokenizerJson,  ///< model.vocab and model.merges.
    VocabJson,      ///< The document is the vocabulary.
  };

  JsonVocabulary(Layout layout, std::size_t file_size) : layout_(layout), file_size_(file_size) {}

  /// Empty if the document had none.
  [[nodiscard]] const std::optional<spec::Vocabulary>& vocabulary() const { return vocabulary_; }

  /// Whether the merges were read with the vocabulary and this continuing prefix at hand. If not,
  /// they are when the same document is parsed again.
  bool has_merges_for(std::size_t prefix_size) {
    const bool ready = merges_ && prefix_size == prefix_size_;
    prefix_size_ = prefix_size;
    merges_only_ = true;
    return ready;
  }
  /// Requires that they were read.
  [[nodiscard]] const Result<Table<spec::Merge>>& merges() const { return *merges_; }

  bool begin_table(Span<const std::string_view> path, Json::Type type) override {
    const bool in_model = path.size() == 2 && path[0] == "model";
    // Marks the dump of a tokenizer in memory, whose scores have not been rounded twice.
    if (in_model && path[1] == "exact_scores") read_score_ = exact_score;
    if (layout_ == Layout::VocabJson || (in_model && path[1] == "vocab")) {
      if (merges_only_) return true;
      const bool is_whole = layout_ == Layout::VocabJson;
      builder_.emplace(file_size_ / (is_whole ? 12 : 24), file_size_ / (is_whole ? 1 : 2));
      has_scores_ = type == Json::Type::Array;
      merges_.reset();
      return true;
    }
    if (!in_model || path[1] != "merges" || type != Json::Type::Array) return false;
    if (vocabulary_) resolver_.emplace(*vocabulary_, prefix_size_);
    return true;
  }

  TOKLOAD_LOAD_LOOP Status add_rows(Span<const JsonRow> rows) override {
    if (builder_) {
      for (const JsonRow& row : rows) {
        if (const Status added = add_token(row); !added) return blame(added.error());
      }
    } else if (resolver_) {
      for (const JsonRow& row : rows) add_merge(row);
    }
    return {};
  }

  Status end_table() override {
    if (builder_) {
      Result<spec::Vocabulary> built = std::move(*builder_).finish();
      if (!built) return blame(built.error());
      vocabulary_ = std::move(*built);
    } else if (resolver_) {
      merges_.emplace(resolver_->finish());
    }
    builder_.reset();
    resolver_.reset();
    return {};
  }

 private:
  [[nodiscard]] TOKLOAD_COLD TOKLOAD_NOINLINE Error blame(const Error& error) const {
    return layout_ == Layout::VocabJson ? error : within("model.vocab", error);
  }

  Status add_token(const JsonRow& row) {
    const JsonRow::Cell &token = row.cells[0], &value = row.cells[1];
    if (row.size != 2 || !token.is_string || value.is_string) return refuse_token(row);
    std::optional<std::int64_t> id = static_cast<std::int64_t>(builder_->size());
    if (has_scores_) {
      const std::optional<JsonNumber> number = JsonNumber::parse(value.text);
      const double score = number ? read_score_(*number) : 0;
      if (!number || score - score != 0) return refuse_token(row);
      builder_->push_score(score);
    } else if (id = parse_digits(value.text); !id) {
      return refuse_token(row);
    }
    builder_->append_padded(token.text);
    return builder_->close(*id);
  }

  [[nodiscard]] TOKLOAD_COLD TOKLOAD_NOINLINE Error refuse_token(const JsonRow& row) const {
    if (has_scores_) {
      return fail(ErrorCode::Malformed,
                  {"entry ", builder_->size(), " is not a token and a finite score"});
    }
    return fail(ErrorCode::Malformed, {"the id of ", quote(row.cells[0].text), " is ",
                                       quote(row.cells[1].text), ", not a whole number from 0 up"});
  }

  void add_merge(const JsonRow& row) {
    const JsonRow::Cell &first = row.cells[0], &second = row.cells[1];
    if (row.size == 2 && first.is_string && second.is_string) {
      resolver_->add(first.text, second.text);
    } else if (row.size != 1 || !first.is_string) {
      resolver_->refuse("is neither a string nor a pair of strings");
    } else if (first.text.size() < 8 || std::memcmp(first.text.data(), "#version", 8) != 0) {
      resolver_->add(first.text);
    }
  }

  Layout layout_;
  std::size_t file_size_;
  std::size_t prefix_size_ = 0;
  bool has_scores_ = false, merges_only_ = false;
  double (*read_score_)(JsonNumber) = score_as_tokenizers_reads;
  std::optional<VocabularyBuilder> builder_;  // While the vocabulary streams by.
  std::optional<MergeResolver> resolver_;     // While the merges do.
  std::optional<spec::Vocabulary> vocabulary_;
  std::optional<Result<Table<spec::Merge>>> merges_;
};

}  // namespace tokload::TOKLOAD_DETAIL
