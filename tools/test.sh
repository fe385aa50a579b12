#!/bin/sh
# Builds everything, with all set-up, and runs the tests. With TOKLOAD_TEST_DATA, they include the
# published tokenizers in that folder.
#
#   tools/test.sh [CMAKE_OPTION...]
set -eu
. "$(dirname "$0")/setup.sh"

configure "catch2 libsentencepiece-dev" -DTOKLOAD_BUILD_TESTS=ON "$@"
cmake --build "$build" --parallel "$jobs"
cd "$build"
ctest --output-on-failure --parallel "$jobs"

if command -v swift >/dev/null && pkg-config --exists simdjson; then
  swift test --package-path "$root" --scratch-path "$PWD/swift"
else
  echo "Skipped the Swift tests, which need Swift and an installed simdjson."
fi
