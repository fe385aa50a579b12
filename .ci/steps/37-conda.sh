# conda-forge's current simdjson and RE2, and the llama.cpp adapter beside its libllama.
command -v micromamba >/dev/null || skip "micromamba is absent"
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tokload-ci/conda
[[ -f $prefix/include/llama.h ]] || micromamba create --quiet --yes --prefix "$prefix" \
  --channel conda-forge simdjson re2 'llama.cpp=*=cpu*'

. .ci/variant.sh
test_variant conda -O0 "~[real]" -DCMAKE_PREFIX_PATH="$prefix" -DTOKLOAD_BUILD_CLI=OFF \
  -DCMAKE_EXE_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib" \
  -DTOKLOAD_TEST_FILES='^(api/tokenizer/(cases|recorded)|adapters/llama|regex/regex|support/json)'
grep -q "^simdjson_DIR.*=$prefix" "$TOKLOAD_CI_OUT/conda/CMakeCache.txt"
grep -q "^re2_DIR.*=$prefix" "$TOKLOAD_CI_OUT/conda/CMakeCache.txt"
if [[ -n ${TOKLOAD_TEST_DATA:-} ]]; then
  "$TOKLOAD_CI_OUT/conda/bin/tokload_tests" "[llama]"
else
  skip_part "the llama.cpp adapter, without TOKLOAD_TEST_DATA"
fi
