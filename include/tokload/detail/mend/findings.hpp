// Collects what the reviews find.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tokload/api/mend.hpp"
#include "tokload/detail/support/errors.hpp"

namespace tokload::TOKLOAD_DETAIL {

inline Fix make_fix(Fix::Call call, std::filesystem::path source, Format target,
                    const LoadOptions& options) {
  Fix fix{call, std::move(source), target, {}};
  fix.options.load = options;
  return fix;
}

/// The findings in one source. Each starts as a problem or a remark, and the caller adds the rest.
class Findings {
 public:
  using Parts = std::initializer_list<MessagePart>;

  /// Names the file that the next findings are about.
  void turn_to(std::string_view file) { file_ = printable(file); }

  Finding& add(bool is_problem, const char* id, Parts what, Parts consequence) {
    Finding& finding = list.emplace_back();
    finding.severity = is_problem ? Finding::Severity::Problem : Finding::Severity::Remark;
    finding.id = id;
    finding.file = file_;
    finding.what = concat(what);
    finding.consequence = concat(consequence);
    return finding;
  }
  Finding& problem(const char* id, Parts what, Parts consequence) {
    return add(true, id, what, consequence);
  }
  Finding& remark(const char* id, Parts what, Parts consequence) {
    return add(false, id, what, consequence);
  }

  void unreadable(const Error& error) {
    const bool lacks_fact = error.code() == ErrorCode::MissingFact;
    Finding& finding =
        problem("unreadable", {}, {lacks_fact ? "The ids are not settled." : "It does not load."});
    finding.remedy = remedy_for(error);
    ErrorParts parts(error);
    if (parts.file == file_) parts.file.clear();
    if (error.remedy() != Remedy::GivePattern) parts.advice = {};  // The remedy says it.
    quote_error(std::move(parts), finding);
  }

  void not_checked(const Error& error, const char* consequence) {
    quote_error(ErrorParts(error), remark("not-checked", {}, {consequence}));
  }

  std::vector<Finding> list;

 private:
  /// Another copy helps only where this one is damaged.
  static std::string remedy_for(const Error& error) {
    if (!error.advice().empty()) return as_sentence(error.advice());
    switch (error.code()) {
      case ErrorCode::Malformed: return "Download or export the file again.";
      case ErrorCode::MissingFact: return "Supply what is missing.";
      case ErrorCode::Unsupported: return "The file may be sound; try a later release of tokload.";
      default: return {};
    }
  }

  /// Advice that names an option is kept apart, so that a program can put it in its own terms. The
  /// pattern is the only option that loading asks for.
  static void quote_error(ErrorParts error, Finding& finding) {
    if (error.advice.remedy == Remedy::GivePattern) {
      finding.needs = error.advice.remedy;
      finding.remedy = as_sentence(std::exchange(error.advice, {}).words);
    }
    finding.what = error.join().what();
  }

  std::string file_;
};

}  // namespace tokload::TOKLOAD_DETAIL
