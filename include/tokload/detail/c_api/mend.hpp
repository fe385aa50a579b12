// Checking, repairing and converting. This includes no header that defines another C function, so
// that it can be a translation unit of its own.
#pragma once

#include <forward_list>
#include <string>
#include <vector>

#include "tokload/detail/c_api/load_options.hpp"
#include "tokload/detail/support/file_bytes.hpp"
#include "tokload/mend.hpp"

namespace tokload::TOKLOAD_DETAIL::c_api {

static_assert(static_cast<int>(ConvertOptions::Merges::Pairs) == TOKLOAD_MERGES_PAIRS);

inline Result<Format> target_of(std::size_t given) {
  switch (given) {
    case TOKLOAD_TO_JSON: return Format::TokenizerJson;
    case TOKLOAD_TO_GGUF: return Format::Gguf;
    case TOKLOAD_TO_COMPILED: return Format::Compiled;
    default: return fail(ErrorCode::InvalidArgument, {"there is no target format ", given});
  }
}

inline Result<ConvertOptions> from_c(const tokload_convert_options* from) {
  TOKLOAD_ASSIGN(const tokload_convert_options given, read_options(from));
  if (given.merges > TOKLOAD_MERGES_PAIRS)
    return fail(ErrorCode::InvalidArgument, {"there is no style of merges ", given.merges});
  ConvertOptions options;
  TOKLOAD_ASSIGN(options.load, from_c(given.load));
  options.force = given.force != 0;
  options.allow_lossy = given.allow_lossy != 0;
  options.merges = static_cast<ConvertOptions::Merges>(given.merges);
  if (given.tokenizer_class != nullptr) options.tokenizer_class = given.tokenizer_class;
  return options;
}

inline Result<RepairOptions> from_c(const tokload_repair_options* from) {
  TOKLOAD_ASSIGN(const tokload_repair_options given, read_options(from));
  RepairOptions options;
  TOKLOAD_ASSIGN(options.load, from_c(given.load));
  options.force = given.force != 0;
  if (given.from != nullptr) options.from = path_from_utf8(given.from);
  if (given.progress != nullptr) {
    options.progress = [given](std::uint64_t done_bytes, std::uint64_t total_bytes) {
      return given.progress(given.progress_context, done_bytes, total_bytes);
    };
  }
  return options;
}

/// A tokload_fix, and the options that it points to. It views the Fix that it was made from.
class FixView : public tokload_fix {
 public:
  explicit FixView(const Fix& fix) : tokload_fix{}, source_(path_to_utf8(fix.source)) {
    const LoadOptions& load = fix.options.load;
    for (const LoadOptions::SpecialToken& token : load.special_tokens)
      special_tokens_.push_back({to_c(token.content), token.id});
    load_.size = sizeof load_;
    load_.pattern = load.pattern.c_str();
    load_.normalizer = load.normalizer.c_str();
    load_.special_tokens = special_tokens_.data();
    load_.special_token_count = special_tokens_.size();
    load_.model_vocab_size = load.model_vocab_size;
    load_.map_files = load.map_files;

    convert_.size = sizeof convert_;
    convert_.load = &load_;
    convert_.allow_lossy = fix.options.allow_lossy;
    convert_.merges = static_cast<std::size_t>(fix.options.merges);
    convert_.tokenizer_class = fix.options.tokenizer_class.c_str();

    source = source_.c_str();
    converts = fix.call == Fix::Call::Convert;
    target = fix.target == Format::Gguf ? TOKLOAD_TO_GGUF : TOKLOAD_TO_JSON;
    options = &convert_;
  }
  FixView(const FixView&) = delete;
  FixView& operator=(const FixView&) = delete;

 private:
  std::string source_;
  std::vector<tokload_special_token> special_tokens_;
  tokload_load_options load_{};
  tokload_convert_options convert_{};
};

/// A tokload_findings with what it points to.
class OwnedFindings : public tokload_findings {
 public:
  explicit OwnedFindings(std::vector<Finding> findings)
      : tokload_findings{}, owned_(std::move(findings)) {
    for (const Finding& finding : owned_) {
      const bool takes_either = finding.needs == Remedy::GiveSourceOrPattern;
      tokload_finding& view = views_.emplace_back();
      view.id = finding.id.c_str();
      view.file = finding.file.c_str();
      view.what = finding.what.c_str();
      view.consequence = finding.consequence.c_str();
      view.remedy = finding.remedy.c_str();
      if (finding.fix) view.fix = &fixes_.emplace_front(*finding.fix);
      view.is_problem = finding.severity == Finding::Severity::Problem;
      view.needs_pattern = takes_either || finding.needs == Remedy::GivePattern;
      view.needs_from = takes_either || finding.needs == Remedy::GiveSource;
      problem_count += view.is_problem;
    }
    data = views_.data();
    size = views_.size();
  }

 private:
  std::vector<Finding> owned_;
  std::forward_list<FixView> fixes_;  // Whose elements do not move.
  std::vector<tokload_finding> views_;
};

/// A tokload_written with what it points to.
class OwnedWritten : public tokload_written {
 public:
  explicit OwnedWritten(Written written) : tokload_written{}, owned_(std::move(written)) {
    for (const std::filesystem::path& file : owned_.files) paths_.push_back(path_to_utf8(file));
    files = view(paths_);
    changes = view(owned_.changes);
    losses = view(owned_.losses);
    notes = view(owned_.notes);
  }

 private:
  tokload_strings view(const std::vector<std::string>& strings) {
    std::vector<const char*>& list = lists_.emplace_front();
    for (const std::string& string : strings) list.push_back(string.c_str());
    return {list.data(), list.size()};
  }

  Written owned_;
  std::vector<std::string> paths_;
  std::forward_list<std::vector<const char*>> lists_;
};

/// Runs `write`, which gives a Result of Written. `written` may be null.
template <class Write>
tokload_status give_written(bool has_paths, const tokload_written** written, const Write& write) {
  if (written != nullptr) *written = nullptr;
  return guard(has_paths, [&]() -> Outcome {
    TOKLOAD_ASSIGN(Written result, write());
    if (written != nullptr) *written = new OwnedWritten(std::move(result));
    return {};
  });
}

extern "C" {

TOKLOAD_API tokload_status tokload_check(const char* source, const tokload_load_options* options,
                                         const tokload_findings** findings) {
  if (findings != nullptr) *findings = nullptr;
  return guard(source && findings, [&]() -> Outcome {
    TOKLOAD_ASSIGN(const LoadOptions converted, from_c(options));
    TOKLOAD_ASSIGN(std::vector<Finding> found, tokload::check(path_from_utf8(source), converted));
    *findings = new OwnedFindings(std::move(found));
    return {};
  });
}

TOKLOAD_API tokload_status tokload_repair(const char* source, const char* output,
                                          const tokload_repair_options* options,
                                          const tokload_written** written) {
  return give_written(source && output, written, [&]() -> Result<Written> {
    TOKLOAD_ASSIGN(const RepairOptions converted, from_c(options));
    return tokload::repair(path_from_utf8(source), path_from_utf8(output), converted);
  });
}

TOKLOAD_API tokload_status tokload_convert(const char* source, size_t target, const char* output,
                                           const tokload_convert_options* options,
                                           const tokload_written** written) {
  return give_written(source && output, written, [&]() -> Result<Written> {
    TOKLOAD_ASSIGN(const Format format, target_of(target));
    TOKLOAD_ASSIGN(const ConvertOptions converted, from_c(options));
    return tokload::convert(path_from_utf8(source), format, path_from_utf8(output), converted);
  });
}

TOKLOAD_API void tokload_findings_free(const tokload_findings* findings) {
  delete static_cast<const OwnedFindings*>(findings);
}

TOKLOAD_API void tokload_written_free(const tokload_written* written) {
  delete static_cast<const OwnedWritten*>(written);
}

}  // extern "C"
}  // namespace tokload::TOKLOAD_DETAIL::c_api
