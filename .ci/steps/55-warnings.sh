# The single header gives no warning under other compilers, standards and settings. The optimized
# builds of other steps cover g++ as C++17 and C++20.
cmake -DOUTPUT="$TOKLOAD_CI_OUT/single" -P cmake/single_header.cmake >/dev/null

# check HEADER COMPILER [FLAG...]
check() {
  echo "$*"
  "${@:2}" -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wsign-conversion \
    -Wdouble-promotion -Wnull-dereference -Wformat=2 -Werror -I "$TOKLOAD_CI_OUT/single" \
    -DTOKLOAD_IMPLEMENTATION -x c++ - <<<"#include <$1>"
}
check tokload.h g++ -std=c++23 -fno-exceptions -fno-rtti
check tokload.h clang++ -std=c++17 -fno-exceptions -fno-rtti
check tokload.h clang++ -std=c++2b -DTOKLOAD_WITH_RE2=1 -DTOKLOAD_CHECKED=1
check mend.hpp clang++ -std=c++20 -fno-exceptions -fno-rtti
