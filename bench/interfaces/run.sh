#!/bin/bash
# What each way of using tokload costs: time to compile, size, and time for a call.
#
#   bench/interfaces/run.sh SOURCE TEXT_FILE      after building with -DTOKLOAD_BUILD_BENCHMARKS=ON
#                                                 and, for Java, -DTOKLOAD_BUILD_JAVA=ON
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${TOKLOAD_BUILD:-$root/build}
compile=("${CXX:-g++}" -std=c++17 -O2 -I "$root/include")

TIMEFORMAT='hello.cpp compiles in %U + %S s'
time "${compile[@]}" -s "$root/examples/hello.cpp" -lsimdjson -o "$build/hello_header_only"
TIMEFORMAT='and with TOKLOAD_COMPILE_ONCE in %U + %S s'
time "${compile[@]}" -DTOKLOAD_COMPILE_ONCE -c "$root/examples/hello.cpp" -o "$build/hello_once.o"
"${compile[@]}" -s -x c++ - -o "$build/empty" <<<'int main() {}'
echo "It adds $((($(wc -c <"$build/hello_header_only") - $(wc -c <"$build/empty")) / 1000)) KB"

"$build/bin/bench_interfaces" "$@"
if [[ -f $build/java/tokload.jar ]]; then
  java -Djava.library.path="$build/java" -cp "$build/java/tokload.jar" \
    "$root/bench/interfaces/java/Calls.java" "$@"
fi
"$build/bin/bench_adapters" "$@"
[[ ! -x $build/bin/bench_executorch ]] || "$build/bin/bench_executorch" "$@"
if command -v swift >/dev/null; then
  swift run --quiet -c release --package-path "$root/bench/interfaces/swift" \
    --scratch-path "$build/swift-calls" calls "$@"
fi
