# Pushing the tag release-X.Y.Z publishes the release vX.Y.Z. docs/building.md says why there are two.
name: Release

on:
  push:
    tags: ["release-*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    outputs:
      tag: v${{ steps.check.outputs.version }}
    steps:
      - uses: actions/checkout@v4
      - id: check
        run: |
          version=$(tools/release.sh version "$GITHUB_REF_NAME")
          echo "version=$version" >>"$GITHUB_OUTPUT"

  sources:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --sdist --outdir "$RUNNER_TEMP/python"
      - run: tools/release.sh headers dist
      - name: Build a program from the zip alone
        run: |
          unzip -q dist/*-vendor.zip -d "$RUNNER_TEMP"
          c++ -std=c++17 -I"$RUNNER_TEMP/vendor" examples/hello.cpp "$RUNNER_TEMP/vendor/simdjson.cpp"
          ./a.out examples/tokenizer
      - uses: actions/upload-artifact@v4
        with: {name: headers, path: dist, if-no-files-found: error}
      - uses: actions/upload-artifact@v4
        with: {name: python-source, path: "${{ runner.temp }}/python", if-no-files-found: error}

  wheels:
    needs: version
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      CIBW_ARCHS: native
      CIBW_SKIP: "*-musllinux_* cp3??t-*"
      # A wheel must not lean on what the runner has installed.
      CIBW_CONFIG_SETTINGS: >-
        cmake.define.CMAKE_DISABLE_FIND_PACKAGE_simdjson=ON cmake.define.TOKLOAD_WITH_RE2=OFF
      CIBW_TEST_COMMAND: tokload encode {project}/examples/tokenizer Hello
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - run: pip install 'cibuildwheel>=3,<4' && cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with: {name: "python-${{ matrix.os }}", path: dist, if-no-files-found: error}

  xcframework:
    needs: version
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: cmake -P cmake/xcframework.cmake
      - run: swift test
      - run: xcodebuild build -scheme tokload -destination generic/platform=iOS
      - run: tools/release.sh framework dist
      - uses: actions/upload-artifact@v4
        with: {name: xcframework, path: dist, if-no-files-found: error}

  publish:
    needs: [version, sources, wheels, xcframework]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ needs.version.outputs.tag }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - name: Commit the XCFramework's URL and checksum
        run: |
          if git ls-remote --exit-code origin "refs/tags/$TAG"; then
            echo "::error::$TAG exists already, and apps may have its checksum" && exit 1
          fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          tools/release.sh commit dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          git push origin "HEAD:refs/heads/publishing/$TAG"
      # gh uploads to a draft, and the tag is made only when it publishes that.
      - run: >-
          gh release create "$TAG" dist/* --target "$(git rev-parse HEAD)" --title "$TAG"
          --notes "See [the changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$TAG/CHANGELOG.md)."
      - if: always()
        run: git push origin ":refs/heads/publishing/$TAG"

  # As an app gets it: the XCFramework is downloaded, and its checksum compared.
  by-url:
    needs: [version, publish]
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
        with: {ref: "${{ needs.version.outputs.tag }}"}
      - run: xcodebuild build -scheme tokload -destination generic/platform=iOS

  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: publish
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: "python-*", path: dist, merge-multiple: true}
      - uses: pypa/gh-action-pypi-publish@release/v1
