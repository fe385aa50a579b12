# The README's commands, with warnings as errors, and the acceptance cases where they are present.
CMAKE_INCLUDE_PATH=$(.ci/executorch_headers.sh)
export CMAKE_INCLUDE_PATH
tools/test.sh -DTOKLOAD_WERROR=ON
tools/try.sh
[[ -n ${TOKLOAD_TEST_DATA:-} ]] || skip_part "published tokenizers, without TOKLOAD_TEST_DATA"
{ command -v swift >/dev/null && pkg-config --exists simdjson; } || skip_part "the Swift tests"
pkg-config --exists sentencepiece || skip_part "the tests beside libsentencepiece"
if [[ -x ../shared/acceptance/conform ]]; then
  ../shared/acceptance/conform cases --tokload build/bin/tokload
else
  skip_part "the acceptance cases"
fi
