#!/bin/bash
# The time that a call takes through each interface.
#
#   bench/interfaces/run.sh SOURCE TEXT_FILE      after building with -DTOKLOAD_BUILD_BENCHMARKS=ON
#                                                 and, for Java, -DTOKLOAD_BUILD_JAVA=ON
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${TOKLOAD_BUILD:-$root/build}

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
