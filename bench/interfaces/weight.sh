#!/bin/bash
# What tokload adds to a program that loads, encodes and decodes: seconds to compile, and KB.
#
#   bench/interfaces/weight.sh      CXX names the compiler
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compile=("${CXX:-g++}" -std=c++17 -O2 -s -I "$root/include")
hello=$root/examples/hello.cpp

"${compile[@]}" -x c++ - -o empty <<<'int main() {}'
printf '#include <regex>\nint main(int, char** v) { return std::regex_match(v[0], std::regex(v[1])); }\n' >regex.cpp

# weigh LABEL ARGUMENT...
weigh() {
  TIMEFORMAT="$1: %1R s"
  time "${compile[@]}" "${@:2}" -o program
  [[ $2 == -c ]] || echo "  adds $((($(wc -c <program) - $(wc -c <empty)) / 1000)) KB"
}
weigh "one line of std::regex" regex.cpp
weigh TOKLOAD_COMPILE_ONCE -c -DTOKLOAD_COMPILE_ONCE "$hello"
for level in -O2 -Os; do
  for formats in all json gguf compiled; do
    weigh "$formats at $level" "$level" -DTOKLOAD_FORMATS=$formats "$hello" -lsimdjson
  done
done
