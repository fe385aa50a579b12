// The regular expressions that find the markers of a reply. They are written in Python's dialect,
// as a response_template's are, with `.` matching any character.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokload/detail/chat/jinja/numbers.hpp"
#include "tokload/detail/regex/compiler.hpp"
#include "tokload/detail/regex/parser.hpp"

namespace tokload::TOKLOAD_DETAIL::reply {

constexpr bool is_word_byte(char c) {
  return chat::is_ascii_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// The pattern that matches exactly `text`.
inline std::string escaped(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("\\.^$|?*+()[]{}").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

/// The pattern that matches any of `patterns`, of which there is at least one.
inline std::string any_of(const std::vector<std::string>& patterns) {
  std::string all;
  for (const std::string& pattern : patterns) all += (all.empty() ? "(?:" : "|") + pattern;
  return all + ")";
}

/// Respells a pattern of Python's for regex::parse, and notes the name of each group.
class PythonPattern {
 public:
  explicit PythonPattern(std::string_view pattern) : rest_(pattern) {
    while (!rest_.empty()) respell_next();
  }

  std::string text;
  std::vector<std::string> names;  ///< In the groups' order; empty for one with no name.

 private:
  bool take(std::string_view start) {
    const bool is_next = starts_with(rest_, start);
    if (is_next) rest_.remove_prefix(start.size());
    return is_next;
  }
  void copy(std::size_t size) {
    text += rest_.substr(0, size);
    rest_.remove_prefix(std::min(size, rest_.size()));
  }

  void respell_next() {
    if (take("\\Z")) {
      text += "\\z";
    } else if (starts_with(rest_, "\\<") || starts_with(rest_, "\\>")) {
      take("\\");
    } else if (take("$")) {
      text += by_line_ ? "$" : "(?=\\n?\\z)";
    } else if (take("(?P=")) {
      text += "\\k<";
      copy(rest_.find(')'));
      if (take(")")) text += '>';
    } else if (rest_[0] == '[') {
      copy_class();
    } else {
      if (rest_[0] == '(') note_group();
      copy(rest_[0] == '\\' ? 2 : 1);
    }
  }

  /// Python's classes neither nest nor intersect.
  void copy_class() {
    copy(starts_with(rest_, "[^") ? 2 : 1);
    for (bool is_first = true; !rest_.empty() && (is_first || rest_[0] != ']'); is_first = false) {
      if (rest_[0] == '[' || rest_[0] == ']' || rest_[0] == '&') text += '\\';
      copy(rest_[0] == '\\' ? 2 : 1);
    }
  }

  void note_group() {
    const bool looks_behind = starts_with(rest_, "(?<=") || starts_with(rest_, "(?<!");
    if (starts_with(rest_, "(?P<") || (starts_with(rest_, "(?<") && !looks_behind)) {
      const std::string_view name = rest_.substr(rest_.find('<') + 1);
      names.emplace_back(name.substr(0, name.find('>')));
    } else if (starts_with(rest_, "(?")) {
      const std::string_view flags = rest_.substr(0, rest_.find_first_not_of("imsx", 2));
      by_line_ = by_line_ || flags.find('m') != flags.npos;
    } else {
      names.emplace_back();
    }
  }

  std::string_view rest_;
  bool by_line_ = false;
};

/// A compiled pattern with its named groups, for a Matcher to run.
class Pattern {
 public:
  /// Several may have one name.
  struct Group {
    std::string name;
    std::uint32_t first_register;  ///< It holds the group's start, and the next its end.
  };

  static Result<Pattern> compile(std::string_view source) {
    TOKLOAD_TRY(regex::check_size(source));
    const PythonPattern python(source);
    // The parser keeps only the groups that something refers to, so references follow the pattern.
    std::string text = concat({"(?s:", python.text, ")"});
    Pattern pattern;
    for (std::size_t at = 0; at < python.names.size(); ++at) {
      if (python.names[at].empty()) continue;
      text += concat({"\\", at + 1});
      pattern.groups_.push_back({python.names[at], to_u32(2 * pattern.groups_.size())});
    }
    TOKLOAD_ASSIGN(regex::Tree tree, regex::parse(text, regex::Syntax::Tiktoken));
    TOKLOAD_TRY(pattern.set_references_aside(tree));
    TOKLOAD_ASSIGN(pattern.program_, regex::Compiler().compile(tree));
    pattern.survey();
    return pattern;
  }

  [[nodiscard]] const regex::Program& program() const { return program_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// The bytes that a match can start with.
  [[nodiscard]] const regex::NextBytes& first_bytes() const {
    return program_.code[program_.entry].viable;
  }
  /// Whether it starts with \G or \A, and so can match only where a search starts.
  [[nodiscard]] bool is_anchored() const { return is_anchored_; }
  /// Whether failing from an instruction at a position means failing there every time.
  [[nodiscard]] bool failures_repeat() const { return failures_repeat_; }

 private:
  /// Moves the references to an alternative that cannot match. They are then never run, but are
  /// compiled before the rest, which gives the groups their registers in order.
  Status set_references_aside(regex::Tree& tree) {
    using regex::Kind;
    is_anchored_ = regex::starts_of(tree) == regex::Starts::AtFirstPosition;
    if (groups_.empty()) return {};
    if (tree.kind != Kind::Sequence || tree.children.size() <= groups_.size())
      return fail(ErrorCode::Malformed, {"a ) closes no group"});
    regex::Tree never(Kind::Sequence, regex::Tree(CharSet()));
    for (std::size_t count = groups_.size(); count > 0; --count) {
      never.add(std::move(tree.children.back()));
      tree.children.pop_back();
    }
    regex::Tree either(Kind::Alternation, std::move(tree));
    either.add(std::move(never));
    tree = std::move(either);
    return {};
  }

  void survey() {
    std::size_t references = 0;
    for (const regex::Instruction& step : program_.code) {
      if (step.op == regex::Op::BackReference) ++references;
      if (step.op == regex::Op::Progress || step.anchor == regex::Anchor::SearchStart)
        failures_repeat_ = false;
    }
    if (references > groups_.size()) failures_repeat_ = false;
  }

  regex::Program program_;
  std::vector<Group> groups_;
  bool is_anchored_ = false, failures_repeat_ = true;
};

}  // namespace tokload::TOKLOAD_DETAIL::reply
