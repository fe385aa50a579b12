// Starting the built command through the shell, as a user starts it.
#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "testing.hpp"
#include "tokload/detail/support/json_writer.hpp"
#include "tokload/tokload.hpp"

namespace running {

using testing::contains;
using tokload::TokenId;
using tokload::detail::Json;
namespace fs = std::filesystem;

struct Outcome {
  int status;
  std::string out, err;
};

/// Runs a shell script in `folder`, with `tokload` on the path and no cache of models.
/// The fixtures bert and gpt2 are copied there, and $fixtures is the folder of all.
inline Outcome run(const std::string& script, std::string_view input = "",
                   const testing::TemporaryFolder& folder = {}) {
  const auto word = [](const fs::path& path) {
    std::string text = "'";
    for (const char letter : path.string()) text += letter == '\'' ? "'\\''" : std::string{letter};
    return text + "'";
  };
  folder.write("in", input);
  const std::string line =
      "cd " + word(folder.path()) +
      " && export HOME=\"$PWD\" PATH=" + word(fs::path(TOKLOAD_COMMAND).parent_path()) +
      ":\"$PATH\"; fixtures=" + word(TOKLOAD_FIXTURES) +
      "; unset HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HOME XDG_CACHE_HOME OLLAMA_MODELS"
      "; cp -R \"$fixtures/pipelines/bert\" \"$fixtures/pipelines/gpt2\" .; (" +
      script + ") <in >out 2>err";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), testing::read_file(folder.path() / "out"),
          testing::read_file(folder.path() / "err")};
}

inline std::string output_of(const std::string& script, std::string_view input = "",
                             const testing::TemporaryFolder& folder = {}) {
  const Outcome outcome = run(script, input, folder);
  CAPTURE(script, outcome.err);
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  return outcome.out;
}

/// What a script shows on a pseudo-terminal, which must be less than that holds unread.
inline std::string shown_by(const std::string& script, std::string_view input = "") {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0));
  const std::string device = ptsname(screen);
  const int terminal = open(device.c_str(), O_RDWR | O_NOCTTY);
  termios mode{};
  REQUIRE(tcgetattr(terminal, &mode) == 0);
  cfmakeraw(&mode);
  tcsetattr(terminal, TCSANOW, &mode);
  const std::string end = "(end)";
  run("exec >" + device + " 2>&1; " + script + "; printf '" + end + "'", input);
  std::string shown;
  for (char byte = 0; !tokload::detail::ends_with(shown, end) && read(screen, &byte, 1) == 1;)
    shown += byte;
  close(terminal);
  close(screen);
  return shown.substr(0, shown.rfind(end));
}

inline void check_failure(int status, const char* message, const std::string& script,
                          std::string_view input = "") {
  const Outcome outcome = run(script, input);
  CAPTURE(script, outcome.err);
  CHECK(outcome.status == status);
  CHECK(contains(outcome.err, message));
}

inline std::string join(const std::vector<TokenId>& ids, const char* separator = " ") {
  std::string text;
  for (const TokenId id : ids) text += (text.empty() ? "" : separator) + std::to_string(id);
  return text;
}

inline tokload::Tokenizer load(const char* name) {
  return tokload::Tokenizer::load(testing::fixture("pipelines") / name);
}

}  // namespace running
