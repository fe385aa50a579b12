# test_variant NAME FLAGS TESTS [CMAKE_OPTION...] builds the tests with these compiler flags, in a
# folder of their own, and runs those that the Catch2 expression TESTS picks. The library is
# one unit, which compiles in less than half the time of its separate files.
test_variant() {
  local folder=$TOKLOAD_CI_OUT/$1 flags=$2 tests=$3
  shift 3
  cmake -S . -B "$folder" --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$flags" \
    -DTOKLOAD_BUILD_EXAMPLES=OFF -DTOKLOAD_CHECKED=ON -DCMAKE_UNITY_BUILD=ON "$@"
  cmake --build "$folder" --parallel 2 --target tokload_tests
  "$folder/bin/tokload_tests" "$tests"
}
