// tokload check
#include <algorithm>

#include "advice.hpp"
#include "command.hpp"
#include "output.hpp"
#include "shell.hpp"
#include "source.hpp"
#include "tokload/api/mend.hpp"
#include "tokload/detail/support/file_bytes.hpp"

namespace tokload::cli {
namespace {

bool is_problem(const Finding& finding) { return finding.severity == Finding::Severity::Problem; }
const char* severity_name(const Finding& finding) {
  return is_problem(finding) ? "problem" : "remark";
}

std::string remedy_of(const Finding& finding) {
  const std::string_view words = advice_for(finding.needs);
  return words.empty() ? finding.remedy : detail::as_sentence(words);
}

/// A file for a GGUF, and else a folder. It lies beside the source, unless that is in a cache.
std::string output_for(const Fix& fix, bool is_cached) {
  std::filesystem::path stem = fix.source.has_filename() ? fix.source : fix.source.parent_path();
  if (is_cached) {
    stem = "model";
  } else if (!stem.has_filename() || stem.filename() == "." || stem.filename() == "..") {
    stem /= "tokenizer";
  } else if (std::error_code ignored; !std::filesystem::is_directory(stem, ignored)) {
    stem.replace_extension();
  }
  return detail::path_to_utf8(stem) + (fix.target == Format::Gguf ? "-fixed.gguf" : "-fixed/");
}

/// The finding's fix, quoted for a POSIX shell; empty if it has none.
std::string command_of(const Finding& finding, bool is_cached) {
  if (!finding.fix) return {};
  const Fix& fix = *finding.fix;
  const ConvertOptions& options = fix.options;
  const bool converts = fix.call == Fix::Call::Convert;
  std::string command = concat(
      {"tokload ", converts ? "convert " : "repair ", shell_path(detail::path_to_utf8(fix.source)),
       " -o ", shell_path(output_for(fix, is_cached)), Source::flags_for(options.load)});
  if (converts) command += fix.target == Format::Gguf ? " --to gguf" : " --to json";
  if (!options.tokenizer_class.empty())
    command += " --class " + shell_word(options.tokenizer_class);
  if (options.merges == ConvertOptions::Merges::Strings) command += " --merges strings";
  if (options.merges == ConvertOptions::Merges::Pairs) command += " --merges pairs";
  return command;
}

void print_findings_json(const std::vector<Finding>& findings, bool ok, bool is_cached,
                         Output& out) {
  out << "{\"ok\": " << (ok ? "true" : "false") << ", \"findings\": ";
  out.json_array(findings, [&](const Finding& finding) {
    (out << "\n  {\"severity\": ").json_string(severity_name(finding));
    for (const auto& [key, text] : {std::pair{"id", finding.id},
                                    {"file", finding.file},
                                    {"what", finding.what},
                                    {"consequence", finding.consequence},
                                    {"remedy", remedy_of(finding)},
                                    {"command", command_of(finding, is_cached)}}) {
      out << ", \"" << key << "\": ";
      text.empty() ? out << "null" : out.json_string(text);
    }
    out << "}";
  });
  out << "}\n";
}

void print_findings(const std::vector<Finding>& findings, std::size_t problems, bool is_cached,
                    Output& out) {
  for (const Finding& finding : findings) {
    out << finding.file << ": " << severity_name(finding) << ": " << finding.what << " ["
        << finding.id << "]\n";
    out << "  " << finding.consequence << "\n";
    if (!finding.remedy.empty()) out << "  To mend it: " << remedy_of(finding) << "\n";
    if (finding.fix) out << "    " << command_of(finding, is_cached) << "\n";
    out << "\n";
  }
  const auto count = [](std::size_t number, const char* noun) {
    return concat({number == 0 ? "no" : std::to_string(number), " ", noun, number == 1 ? "" : "s"});
  };
  out << "Found " << count(problems, "problem") << " and "
      << count(findings.size() - problems, "remark") << ".\n";
}

class Check final : public Command {
 public:
  void declare(Arguments& arguments) override {
    source_.declare(arguments);
    arguments.flag("--json", "Print a JSON object", json_);
  }

  int run(Output& out) override {
    const std::vector<Finding> findings = check(source_.path(), source_.options()).value();
    const auto problems =
        static_cast<std::size_t>(std::count_if(findings.begin(), findings.end(), is_problem));
    std::error_code ignored;
    const bool is_cached = !exists(source_.path(), ignored);
    json_ ? print_findings_json(findings, problems == 0, is_cached, out)
          : print_findings(findings, problems, is_cached, out);
    return problems == 0 ? 0 : 1;
  }

 private:
  Source source_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace tokload::cli
