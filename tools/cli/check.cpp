// tokload check
#include <algorithm>

#include "command.hpp"
#include "output.hpp"
#include "source.hpp"
#include "tokload/api/mend.hpp"

namespace tokload::cli {
namespace {

bool is_problem(const Finding& finding) { return finding.severity == Finding::Severity::Problem; }
const char* severity_name(const Finding& finding) {
  return is_problem(finding) ? "problem" : "remark";
}

void print_findings_json(const std::vector<Finding>& findings, bool ok, Output& out) {
  out << "{\"ok\": " << (ok ? "true" : "false") << ", \"findings\": ";
  out.json_array(findings, [&out](const Finding& finding) {
    (out << "\n  {\"severity\": ").json_string(severity_name(finding));
    for (const auto& [key, text] : {std::pair{"id", &finding.id},
                                    {"file", &finding.file},
                                    {"what", &finding.what},
                                    {"consequence", &finding.consequence},
                                    {"remedy", &finding.remedy},
                                    {"command", &finding.command}}) {
      out << ", \"" << key << "\": ";
      text->empty() ? out << "null" : out.json_string(*text);
    }
    out << "}";
  });
  out << "}\n";
}

void print_findings(const std::vector<Finding>& findings, std::size_t problems, Output& out) {
  for (const Finding& finding : findings) {
    out << finding.file << ": " << severity_name(finding) << ": " << finding.what << " ["
        << finding.id << "]\n";
    out << "  " << finding.consequence << "\n";
    if (!finding.remedy.empty()) out << "  To mend it: " << finding.remedy << "\n";
    if (!finding.command.empty()) out << "    " << finding.command << "\n";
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
    json_ ? print_findings_json(findings, problems == 0, out)
          : print_findings(findings, problems, out);
    return problems == 0 ? 0 : 1;
  }

 private:
  Source source_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace tokload::cli
