#define CATCH_CONFIG_RUNNER
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_version_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cstdio>
#include <cstdlib>

/// Exits with 0, with 1 for any failure, or with 77 if it skipped all that was asked for.
int main(int argc, char** argv) {
  Catch::Session session;
  if (session.applyCommandLine(argc, argv) != 0) return 1;
  Catch::ConfigData config = session.configData();

  const bool wants_only_real = config.testsOrTags == std::vector<std::string>{"[real]"};
  if (std::getenv("TOKLOAD_TEST_DATA") == nullptr &&
      (config.testsOrTags.empty() || wants_only_real)) {
    std::puts("Skipped the tests tagged [real], which need TOKLOAD_TEST_DATA.");
    if (wants_only_real) return 77;
    config.testsOrTags = {"~[real]"};
  }

  // A test that checks nothing fails, and so does a filter that picks no test (as ever in Catch2
  // 3).
  int warnings = config.warnings | Catch::WarnAbout::NoAssertions;
#if CATCH_VERSION_MAJOR == 2
  warnings |= Catch::WarnAbout::NoTests;
#endif
  config.warnings = static_cast<Catch::WarnAbout::What>(warnings);
  session.useConfigData(config);
  return session.run() == 0 ? 0 : 1;
}
