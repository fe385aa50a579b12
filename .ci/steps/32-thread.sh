# The tests tagged [threads], under ThreadSanitizer. They are quicker to run than to optimize.
. .ci/variant.sh
files=$(cd tests && git grep -lF '[threads]' -- '*_test.cpp' | paste -sd '|')
test_variant thread "-O0 -g1 -fsanitize=thread" "[threads]" -DTOKLOAD_BUILD_CLI=OFF \
  -DTOKLOAD_TEST_FILES="^($files)\$"
