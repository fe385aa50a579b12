# clang-tidy, on one unit that holds every header and the command, so that each is parsed once.
unit=$TOKLOAD_CI_OUT/everything.cpp
git ls-files 'include/*.hpp' 'tools/cli/*.cpp' ':!tools/cli/run.cpp' |
  sed 's/.*/#include "&"/' >"$unit"
clang-tidy --quiet --config-file=.clang-tidy "$unit" -- -std=c++17 -I. -Iinclude -DTOKLOAD_WITH_RE2=1 \
  -DTOKLOAD_API=inline # The C functions are defined in headers on purpose.

# The tests likewise, less the checks that object to Catch2's macros and to fixed seeds, or that
# only matter for speed. Those that need libllama are left out, and ExecuTorch's have a unit apart.
unit=$TOKLOAD_CI_OUT/tests.cpp
git ls-files 'tests/*_test.cpp' tests/testing.cpp ':!tests/adapters/llama*' \
  ':!tests/adapters/executorch*' | sed 's/.*/#include "&"/' >"$unit"
tidy=(clang-tidy --quiet --config-file=.clang-tidy --header-filter='(tests|bench|examples|adapters)/'
  --checks='-bugprone-chained-comparison,-bugprone-command-processor,-bugprone-random-generator-seed,-performance-*,-readability-container-size-empty')
flags=(-std=c++17 -I. -Iinclude -Itests -Iadapters -DTOKLOAD_COMPILE_ONCE -DTOKLOAD_WITH_RE2=1
  -DTOKLOAD_FIXTURES='""' -DTOKLOAD_COMMAND='""' -isystem "$(.ci/executorch_headers.sh)")
"${tidy[@]}" "$unit" tests/adapters/executorch_test.cpp \
  $(git ls-files {tests/fuzz,bench,examples}/'*.cpp' ':!examples/embed.cpp') \
  -- "${flags[@]}"

# The Python binding, as one unit. Python's and nanobind's macros are not ours to mend.
unit=$TOKLOAD_CI_OUT/binding.cpp
git ls-files 'bindings/python/src/*.cpp' | sed 's/.*/#include "&"/' >"$unit"
clang-tidy --quiet --config-file=.clang-tidy --header-filter=bindings/python/ "$unit" -- \
  "${flags[@]}" -Itools -isystem "$(python -m nanobind --include_dir)" \
  -isystem "$(python -c 'import numpy; print(numpy.get_include())')" \
  -isystem "$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')"

# That example needs the headers of ONNX Runtime.
if command -v micromamba >/dev/null; then
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tokload-ci/onnxruntime
  [[ -d $prefix/include ]] || micromamba create --quiet --yes --prefix "$prefix" --no-deps \
    --channel conda-forge 'onnxruntime-cpp=*=*cpu'
  header=$(find "$prefix/include" -name onnxruntime_cxx_api.h -print -quit)
  "${tidy[@]}" examples/embed.cpp -- "${flags[@]}" -isystem "$(dirname "$header")"
else
  skip_part "examples/embed.cpp, without micromamba"
fi
