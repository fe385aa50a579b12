// Tokenizers for tests of what holds for all of them, and small ones written in place.
#pragma once

#include "random_text.hpp"
#include "testing.hpp"
#include "tokload/tokload.hpp"

namespace subjects {

using namespace tokload;
using Ids = std::vector<TokenId>;

struct Subject {
  std::string name;
  Tokenizer tokenizer;
  std::vector<std::string> added;
};

inline std::vector<Subject> load_all(const std::vector<testing::fs::path>& sources) {
  std::vector<Subject> subjects;
  for (const testing::fs::path& source : sources) {
    Subject subject{source.string(), Tokenizer::load(source), {}};
    const std::vector<AddedToken>& tokens = subject.tokenizer.info().added_tokens;
    for (std::size_t at = 0; at < tokens.size(); at += tokens.size() / 24 + 1)
      subject.added.push_back(tokens[at].content);
    // With this, a text and a trusted segment differ in them, which a test of its own shows.
    if (subject.tokenizer.info().splits_special) subject.added.clear();
    // A few fixtures have no unknown token, to show the error.
    if (subject.tokenizer.try_encode(testing::RandomText(1).prose(4000)))
      subjects.push_back(std::move(subject));
  }
  return subjects;
}

inline const std::vector<Subject>& fixtures() {
  static const std::vector<Subject> subjects = load_all(testing::loadable_fixtures());
  return subjects;
}

inline Tokenizer load(const char* folder) { return Tokenizer::load(testing::fixture(folder)); }

/// A tokenizer.json around a model and added tokens.
inline std::string json_with(const std::string& model, const std::string& added) {
  return R"({"version": "1.0", "added_tokens": [)" + added + R"(], "model": )" + model + "}";
}

inline std::string added_token(const std::string& content, bool special) {
  return R"({"id": 0, "content": ")" + content +
         R"(", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": )" +
         (special ? "true}" : "false}");
}

}  // namespace subjects
