// Checking: each file by the review for its kind, and then a folder's files against each other.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "tokload/detail/load/discover/choose_file.hpp"
#include "tokload/detail/mend/gguf_review.hpp"
#include "tokload/detail/mend/review_path.hpp"
#include "tokload/detail/mend/source_review.hpp"

namespace tokload::TOKLOAD_DETAIL {

class Checker {
 public:
  Checker(const std::filesystem::path& source, const LoadOptions& options)
      : source_(source),
        options_(options),
        own_options_(options_for_source()),
        tokenizer_(load_whole(source, own_options_)) {}

  Result<std::vector<Finding>> run() && {
    if (!tokenizer_ && tokenizer_.error().code() == ErrorCode::InvalidArgument)
      return tokenizer_.error();
    if (is_folder(source_)) {
      check_folder();
    } else {
      TOKLOAD_ASSIGN(const File file, open_file(source_));
      sniff(file.bytes) == FileKind::Gguf ? check_gguf(file, options_) : check_source();
    }
    std::vector<Finding> ordered;
    for (const auto severity : {Finding::Severity::Problem, Finding::Severity::Remark}) {
      for (const Finding& finding : findings_.list) {
        if (finding.severity == severity) ordered.push_back(finding);
      }
    }
    return ordered;
  }

 private:
  /// A folder's own tokenizer is spared an option that another of its files takes. One that no file
  /// takes is left for loading to refuse.
  [[nodiscard]] LoadOptions options_for_source() const {
    LoadOptions own = options_;
    if (own.pattern.empty() && own.normalizer.empty()) return own;
    if (!is_folder(source_)) return own;
    const LoadOptions fitting = options_for(source_, options_);
    const Folder folder(source_);
    for (const std::string& name : folder.list()) {
      if (!is_tokenizer(likely_kind(folder, name))) continue;
      const Result<File> file = folder.open(name);
      if (!file || !is_tokenizer(classify(*file))) continue;
      const LoadOptions taken = options_for(*file, options_);
      if (!taken.pattern.empty()) own.pattern = fitting.pattern;
      if (!taken.normalizer.empty()) own.normalizer = fitting.normalizer;
    }
    return own;
  }

  void check_source() {
    findings_.turn_to(path_to_utf8(source_));
    const Result<Spec> reviewed =
        tokenizer_ ? SourceReviewer(*tokenizer_, source_, own_options_, findings_).run()
                   : tokenizer_.error();
    if (!reviewed) findings_.unreadable(reviewed.error());
  }

  /// A finding gets the fix only if that would succeed, and so mend them all.
  void check_gguf(const File& file, const LoadOptions& options) {
    gguf::Review review;
    const Status status = gguf::review_file(file, options, {}, review);
    if (!status && status.error().code() == ErrorCode::Unsupported) {
      review.findings.not_checked(status.error(), "tokload cannot tell whether it is sound.");
    } else if (!status) {
      review.findings.unreadable(status.error());
    }
    const bool repairs = status && review.obstacles.empty();
    for (Finding& finding : review.findings.list) {
      if (repairs && finding.severity == Finding::Severity::Problem) {
        finding.fix = make_fix(Fix::Call::Repair, path_from_utf8(file.path), Format::Gguf, options);
      }
      findings_.list.push_back(std::move(finding));
    }
  }

  void check_folder() {
    const Folder folder(source_);
    std::vector<File> ggufs, others;
    for (const std::string& name : folder.list()) {
      if (!is_tokenizer(likely_kind(folder, name))) continue;
      const Result<File> file = folder.open(name);
      const FileKind kind = file && !starts_with(name, "._") ? classify(*file) : FileKind::Other;
      if (kind == FileKind::LfsPointer && is_tokenizer(kind_by_name(name))) {
        findings_.turn_to(file->path);
        findings_.unreadable(explain(kind, {}));
      }
      if (!is_tokenizer(kind) || (kind == FileKind::VocabJson && !folder.has("merges.txt")))
        continue;
      if (kind != FileKind::Gguf) others.push_back(*file);
      if (kind == FileKind::Gguf && !lacks_tokenizer(*file)) ggufs.push_back(*file);
    }
    if (!others.empty() || (ggufs.empty() && findings_.list.empty())) check_source();
    for (const File& file : ggufs) check_gguf(file, options_for(file, options_));
    if (!tokenizer_) return;
    for (const File& file : others) compare_with(file, true);
    for (const File& file : ggufs) compare_with(file, false);
  }

  void compare_with(const File& file, bool reports_unreadable) {
    const std::string& chosen = tokenizer_->info().files[0];
    if (file.path == chosen) return;
    findings_.turn_to(file.path);
    const Result<Tokenizer> other = load_other(path_from_utf8(file.path), options_);
    if (!other) {
      if (!reports_unreadable) return;
      if (other.error().code() != ErrorCode::MissingFact)
        return findings_.unreadable(other.error());
      // What only the chosen file records is no fault of this one.
      return findings_.not_checked(other.error(),
                                   "It is not compared with the folder's tokenizer.");
    }
    if (is_shifted(*other)) return;
    // Two sound renderings of one tokenizer often differ on unusual text.
    const bool has_stages = other->info().format != Format::VocabTxt;
    std::optional<std::string> difference = find_moved_token(*other);
    if (!difference && has_stages) difference = find_difference(*tokenizer_, *other, Probes::Prose);
    const bool is_problem = difference.has_value();
    if (!difference && has_stages) difference = find_difference(*tokenizer_, *other, Probes::Text);
    if (!difference) return;
    findings_
        .add(is_problem, "files-differ",
             {printable(chosen), " and this file give different ids for ", *difference, "."},
             {"The ids ", is_problem ? "" : "of unusual text ",
              "depend on which file a runtime reads."})
        .remedy = is_problem ? "Remove the file that the model was not trained with; "
                               "`convert` makes JSON or GGUF from the other."
                             : "";
  }

  /// Models from fairseq put a few tokens of their own before SentencePiece's, by design.
  [[nodiscard]] bool is_shifted(const Tokenizer& other) const {
    const auto id = static_cast<TokenId>(other.info().vocab_size / 2);
    const TokenId shift = tokenizer_->find(other.token(id).spelling) - id;
    return other.info().format == Format::SentencePiece && shift >= 1 && shift <= 4 &&
           tokenizer_->find(other.token(id + 1).spelling) == id + 1 + shift;
  }

  /// Added tokens are left out, as the two may list different ones.
  [[nodiscard]] std::optional<std::string> find_moved_token(const Tokenizer& other) const {
    for (TokenId id = 0;
         to_u32(id) < std::min(tokenizer_->info().vocab_size, other.info().vocab_size); ++id) {
      const Token ours = tokenizer_->token(id), theirs = other.token(id);
      if (ours.kind != TokenKind::Normal || theirs.kind != TokenKind::Normal ||
          ours.spelling == theirs.spelling)
        continue;
      const TokenId moved = other.find(ours.spelling);
      if (moved != kNoToken)
        return concat({"the token ", quote(ours.spelling), " (", id, " against ", moved, ")"});
    }
    return std::nullopt;
  }

  const std::filesystem::path& source_;
  const LoadOptions& options_;
  LoadOptions own_options_;  // For the file that the source loads from.
  Result<Tokenizer> tokenizer_;
  Findings findings_;
};

}  // namespace tokload::TOKLOAD_DETAIL

TOKLOAD_BEGIN_NAMESPACE
inline namespace TOKLOAD_FLAGS_NAMESPACE {

TOKLOAD_FUNCTION Result<std::vector<Finding>> check(const std::filesystem::path& source,
                                                    const LoadOptions& options) {
  TOKLOAD_ASSIGN(const std::filesystem::path path, detail::path_to_review(source));
  return detail::Checker(path, options).run();
}

}  // namespace TOKLOAD_FLAGS_NAMESPACE
TOKLOAD_END_NAMESPACE
