name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Sanitizers, linters, packaging and aarch64.
  debian:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -qq ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  cmake:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset default
      - run: cmake --build --preset default --config Release --parallel 4
      - run: ctest --preset default --build-config Release
      - run: cmake --build --preset default --config Release --target package

  apple:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install simdjson
      - run: swift test
      - run: cmake -P cmake/xcframework.cmake
      - run: swift package purge-cache && swift package reset && swift test
      - run: xcodebuild build -scheme tokload -destination generic/platform=iOS

  android:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cmake --preset android -DTOKLOAD_BUILD_JAVA=ON
      - run: cmake --build --preset android --parallel 4
