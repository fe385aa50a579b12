# The single header gives no warning under other compilers, standards and settings. The optimized
# builds of other steps cover g++ as C++17 and C++20.
cmake -DOUTPUT="$TOKLOAD_CI_OUT/single" -P cmake/single_header.cmake >/dev/null

# check_file HEADER COMPILER [FLAG...]; `check` also brings in the code.
check() { check_file "$@" -DTOKLOAD_IMPLEMENTATION; }
check_file() {
  echo "$*"
  "${@:2}" -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wsign-conversion \
    -Wdouble-promotion -Wnull-dereference -Wformat=2 -Werror -I "$TOKLOAD_CI_OUT/single" \
    -x c++ - <<<"#include <$1>"
}
check tokload.h g++ -std=c++23 -fno-exceptions -fno-rtti
check tokload.h clang++ -std=c++17 -fno-exceptions -fno-rtti
check tokload.h clang++ -std=c++2b -DTOKLOAD_WITH_RE2=1 -DTOKLOAD_CHECKED=1
check mend.hpp clang++ -std=c++20 -fno-exceptions -fno-rtti

# The adapters likewise, and the snippets of their page, each after the library's declarations alone.
awk -v out="$TOKLOAD_CI_OUT/single/snippet" '/^```/ { file = /cpp/ ? out (++count) ".hpp" : ""; next }
  file { print >file }' docs/adapters.md
headers=$(.ci/executorch_headers.sh)
for snippet in "$TOKLOAD_CI_OUT"/single/snippet*.hpp; do
  check_file "$snippet" g++ -std=c++17 -DTOKLOAD_COMPILE_ONCE -Iinclude -Iadapters -isystem "$headers"
done
for adapter in adapters/*; do
  check_file "$PWD/$adapter" clang++ -std=c++20 -fno-exceptions -fno-rtti -DTOKLOAD_COMPILE_ONCE \
    -Iinclude -isystem "$headers"
done
