#!/bin/bash
# Uses tokload in each way that docs/integration.md describes, from a temporary folder, and compares
# the ids with the reference's. Nothing is optimized, to save time.
#
#   tests/consumers/check.sh [installed] [from_source] [single_header] [mixed_flags] [few_formats] [swift_package]
#
# SIMDJSON_SOURCE names a checkout of simdjson, for single_header. TOKLOAD_TEST_DATA is optional.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$root"/tests/consumers/* "$root"/examples/{hello.*,chat.cpp} .

# The working tree as a repository of its own.
mkdir tokload
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - -c |
  tar -C tokload -x
git -C tokload init --quiet
git -C tokload add --all
git -C tokload -c user.name=test -c user.email=test@localhost commit --quiet --message Snapshot
git -C tokload tag 0.0.1

name=example source=$root/examples/tokenizer
if [[ -d ${TOKLOAD_TEST_DATA:-}/models/llm-jp ]]; then
  name=llm-jp source=$TOKLOAD_TEST_DATA/models/llm-jp
fi
expected=$(python3 -c 'import json, sys; print("ids:", *json.load(sys.stdin)[sys.argv[1]][0]["ids"])' \
  "$name" <"$root/tests/fixtures/bindings.json")

fail() { echo "FAILED: $*" >&2 && exit 1; }

# expect LABEL COMMAND...
expect() {
  local output
  output=$("${@:2}")
  [[ ${output%%$'\n'*} == "$expected" ]] || fail "$1 gave $output"
  echo "ok: $1"
}

# consume PROJECT LIBRARY [CMAKE_OPTION...]
consume() {
  rm -rf built
  cmake -S "$1" -B built -DLIBRARY="$2" "${@:3}" >/dev/null
  cmake --build built >built/log || fail "$(cat built/log)"
  expect "$1 with tokload::$2 and ${3%%=*}" built/hello "$source"
}

installed() {
  cmake -S tokload --preset library -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON >/dev/null
  cmake --build tokload/build-library --parallel 2 --target package >log || fail "$(cat log)"
  cmake --install tokload/build-library --prefix "$work/first" >/dev/null
  mkdir archive && tar -C archive --strip-components 1 -xf tokload/build-library/tokload-*.tar.gz
  rm -r tokload/build-library
  mv first moved

  consume cpp static -DCMAKE_PREFIX_PATH="$work/moved"
  consume c c -DCMAKE_PREFIX_PATH="$work/moved"
  consume c c_static -DCMAKE_PREFIX_PATH="$work/moved"
  consume adapter tokenizers_cpp -DCMAKE_PREFIX_PATH="$work/moved"
  consume cpp tokload -Dtokload_ROOT="$work/archive"

  local shared flags
  shared=$(echo "$work"/moved/lib*/libtokload.so)
  read -ra flags <<<"$(PKG_CONFIG_PATH=${shared%/*}/pkgconfig pkg-config --cflags --libs tokload)"
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror hello.c "${flags[@]}" -Wl,-rpath,"${shared%/*}" -o hello
  expect pkg-config ./hello "$source"
  expect ctypes python3 hello.py "$source" "$shared"

  diff <(nm --dynamic --defined-only --just-symbols "$shared" | sort) \
    <(grep -oP '^TOKLOAD_API .* \Ktokload_\w+(?=\()' moved/include/tokload/tokload.h | sort) ||
    fail "libtokload should export the functions of tokload.h and nothing else"
}

from_source() {
  consume cpp tokload -DGIT_URL="file://$work/tokload"
  [[ $(find built -name '*.o' | wc -l) == 1 ]] || fail "a consumer built some of our targets"
  # The rest is as with FetchContent, so configuring is enough.
  cmake -S cpp -B configured -DLIBRARY=c -DFOLDER="$work/tokload" >/dev/null
  echo "ok: add_subdirectory"
}

# vendor FOLDER [CMAKE_OPTION...]
vendor() { cmake -DOUTPUT="$1" "${@:2}" -P tokload/cmake/vendor.cmake >log 2>&1; }

# The folder is the same from a checkout of simdjson and from a download, which must be the right one.
vendor_both_ways() {
  vendor vendor -DSIMDJSON="$SIMDJSON_SOURCE" || fail "$(cat log)"
  cmp vendor/tokload/LICENSE tokload/LICENSE
  cmp vendor/simdjson.LICENSE "$SIMDJSON_SOURCE/LICENSE"

  tar -C "$SIMDJSON_SOURCE" -czf simdjson.tar.gz --transform 's,^,top/,' singleheader LICENSE
  local url=file://$work/simdjson.tar.gz hash
  ! vendor fetched -DSIMDJSON="$url" || fail "an archive with a wrong checksum was taken"
  grep -q SHA-256 log && [[ -z $(ls -A fetched) ]] || fail "$(cat log)"
  read -r hash _ < <(sha256sum simdjson.tar.gz)
  vendor fetched -DSIMDJSON="$url" -DSIMDJSON_SHA256="$hash" || fail "$(cat log)"
  diff -r vendor fetched

  ln -s tokload 'clone [1]'
  cmake -DOUTPUT='vendor [1]' -DSIMDJSON="$url" -DSIMDJSON_SHA256="$hash" \
    -P 'clone [1]/cmake/vendor.cmake' >log 2>&1 || fail "$(cat log)"
  diff -r vendor 'vendor [1]'
  cmake -S 'clone [1]' -B 'build [1]' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >log 2>&1 || fail "$(cat log)"
  grep -q src/chat.cpp 'build [1]/compile_commands.json' || fail "brackets in a path hide sources"
  echo "ok: vendoring"
}

# In compile-once mode, without exceptions: one unit has the code, and C and C++ programs link it.
single_header() {
  vendor_both_ways
  printf '#define TOKLOAD_IMPLEMENTATION\n#include "tokload/tokload.h"\n' >code.cpp
  local cxx=(c++ -std=c++17 -Ivendor -DTOKLOAD_COMPILE_ONCE)
  local strict=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wsign-conversion -Wdouble-promotion
    -Wnull-dereference -Wformat=2 -Werror)
  "${cxx[@]}" "${strict[@]}" -fno-exceptions -fno-rtti -c code.cpp vendor/simdjson.cpp
  cc -std=c99 -Ivendor -c hello.c
  c++ hello.o code.o simdjson.o -o hello
  expect "the single header, from C" ./hello "$source"
  "${cxx[@]}" hello.cpp code.o simdjson.o -o hello
  expect "the single header, from C++" ./hello "$source"
  "${cxx[@]}" "${strict[@]}" -fno-exceptions -Ivendor/tokload/adapters adapter/hello.cpp code.o \
    simdjson.o -o hello
  expect "a vendored adapter" ./hello "$source"
  "${cxx[@]}" chat.cpp code.o simdjson.o -o chat
  ./chat "$root/examples/tokenizer" >/dev/null

  # By default every unit has the code, and two must link.
  echo '#include "tokload/chat.hpp"' >other.cpp
  c++ -std=c++17 -Ivendor hello.cpp other.cpp simdjson.o -o hello
  expect "the single header, in two units" ./hello "$source"
}

# Units that include the headers with different flags, linked in each order.
mixed_flags() {
  local cxx=(c++ -std=c++17 -Itokload/include -c mixed/unit.cpp) order
  "${cxx[@]}" -DUNIT=first -O0 -pthread -DTOKLOAD_WITH_RE2=1 -o first.o
  "${cxx[@]}" -DUNIT=second -O0 -fno-exceptions -o second.o
  for order in "first.o second.o" "second.o first.o"; do
    c++ mixed/main.cpp $order -lsimdjson -lre2 -pthread -o mixed/program
    mixed/program "$root/examples/tokenizer" || fail "units with different flags, linked as $order"
  done
  echo "ok: units with different flags"
}

# A build that names its formats has no other reader, and never gives other ids for that.
few_formats() {
  c++ -std=c++17 -Itokload/include -DTOKLOAD_FORMATS=gguf_compiled formats/encode.cpp -lsimdjson -o encode
  if nm --demangle encode | grep -E 'read_json_folder|read_tekken|read_sentencepiece'; then
    fail "a build of two formats has other readers"
  fi
  python3 formats/check.py ./encode "$root/tests/fixtures"
  echo "ok: a build of two formats"
}

swift_package() {
  awk -v folder=swift/Sources/snippets -f swift/snippets.awk tokload/docs/swift.md
  TOKLOAD_GIT_URL=file://$work/tokload swift build --package-path swift --cache-path cache >log 2>&1 ||
    fail "$(cat log)"
  expect "a Swift package" swift/.build/debug/hello "$source"
  grep -q 'conform MLXTokenizer instead' log || fail "a Tokenizer conforms to MLX with no warning"
  swift/.build/debug/snippets "$root"/{examples/tokenizer,tests/fixtures/pipelines/gpt2} . >log 2>&1 ||
    fail "$(cat log)"
  echo "ok: the snippets of docs/swift.md"
}

[[ $# != 0 ]] || set -- installed from_source single_header mixed_flags few_formats swift_package
for way; do "$way"; done
