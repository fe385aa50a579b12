# Builds the core tests with one of Debian's cross compilers, and runs them under its emulator.
#
#   bash -eu .ci/cross.sh aarch64-linux-gnu | arm-linux-gnueabihf | x86_64-w64-mingw32
. .ci/simdjson_source.sh
folder=${TOKLOAD_CI_OUT:-$PWD/build-ci}/$1

# Catch2 2 is only headers. It is copied so that none of the host's other headers come with it.
mkdir -p "$folder/catch2"
(cd /usr && cp -pr --parents include/catch2 lib/cmake/Catch2 lib/libCatch2* "$folder/catch2")

cmake -S . -B "$folder" --log-level=WARNING --no-warn-unused-cli \
  --toolchain cmake/toolchains/debian_cross.cmake -DTRIPLE="$1" \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -Wno-psabi -DSIMDJSON_NO_PORTABILITY_WARNING" \
  -DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON -DFETCHCONTENT_SOURCE_DIR_SIMDJSON="$SIMDJSON_SOURCE" \
  -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCatch2_DIR="$folder/catch2/lib/cmake/Catch2" \
  -DTOKLOAD_CHECKED=ON -DTOKLOAD_WITH_RE2=OFF -DTOKLOAD_BUILD_CLI=OFF -DTOKLOAD_BUILD_EXAMPLES=OFF -DTOKLOAD_WERROR=ON \
  -DTOKLOAD_TEST_FILES='^(api/tokenizer/(cases|recorded)|stages/(models|normalizers|pre_tokenizers)/|support/|java/)'
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
ctest --test-dir "$folder" --output-on-failure
