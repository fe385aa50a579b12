# Compiles and links libtokload and the command for macOS and Windows. Nothing is run. Most of the
# time goes to zig's first build of each platform's runtime.
. .ci/simdjson_source.sh
out=$TOKLOAD_CI_OUT/zig
quickly=(-O0 -g0 -fno-sanitize=undefined)

# CLI11 is only headers. It is copied so that none of the host's other headers come with it.
mkdir -p "$out/cli11"
(cd /usr && cp -pr --parents include/CLI share/cmake/CLI11 "$out/cli11")

for triple in aarch64-macos x86_64-macos x86_64-windows; do
  cmake -S . -B "$out/$triple" --log-level=WARNING --no-warn-unused-cli \
    --toolchain cmake/toolchains/zig.cmake -DTRIPLE=$triple -DCMAKE_CXX_COMPILER_LAUNCHER= \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="${quickly[*]}" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCLI11_DIR="$out/cli11/share/cmake/CLI11" \
    -DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON -DFETCHCONTENT_SOURCE_DIR_SIMDJSON="$SIMDJSON_SOURCE" \
    -DTOKLOAD_WITH_RE2=OFF -DTOKLOAD_WERROR=ON -DTOKLOAD_BUILD_EXAMPLES=OFF \
    -DTOKLOAD_BUILD_TESTS=OFF -DTOKLOAD_INSTALL=OFF
  cmake --build "$out/$triple" --parallel 2
done

# The single header, before and after <windows.h>.
cmake -DOUTPUT="$out/vendor" -DSIMDJSON="$SIMDJSON_SOURCE" -P cmake/vendor.cmake >/dev/null
for unit in tests/consumers/windows/*.cpp; do
  python -m ziglang c++ -target x86_64-windows-gnu -std=c++17 "${quickly[@]}" -Wall -Wextra -Werror \
    -I "$out/vendor" -c "$unit" -o "$out/unit.obj"
done
