# The tests that reach a regular expression, with no RE2. As C++20, to cover that too.
. .ci/variant.sh
test_variant without-re2 -O1 "~[real]" -DTOKLOAD_WITH_RE2=OFF -DTOKLOAD_BUILD_CLI=OFF \
  -DTOKLOAD_WERROR=ON -DCMAKE_CXX_STANDARD=20 \
  -DTOKLOAD_TEST_FILES='^(regex/|api/tokenizer/(cases|recorded)_test)'
