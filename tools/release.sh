#!/bin/bash
# The steps of .github/workflows/release.yml that need no service. docs/building.md has their order.
#
#   tools/release.sh version TAG                 prints the version, if TAG is release-VERSION
#   tools/release.sh headers OUT [-DSIMDJSON=]   writes tokload.hpp and the folder to vendor, zipped
#   tools/release.sh framework OUT               zips what cmake/xcframework.cmake has built
#   tools/release.sh commit OUT REPOSITORY_URL   commits that zip's URL and checksum to Package.swift
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^#define TOKLOAD_VERSION "\(.*\)"$/\1/p' "$root/include/tokload/version.hpp")
framework=CTokload.xcframework

fail() { echo "release.sh: $1" >&2 && exit 1; }
absolute_folder() { mkdir -p "$1" && cd "$1" && pwd; }

case ${1:-}/$# in
  version/2)
    [[ $2 == "release-$version" ]] || fail "the tag is $2, but version.hpp has $version"
    echo "$version"
    ;;
  headers/[23])
    out=$(absolute_folder "$2")
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cmake -DOUTPUT="$work/vendor" "${@:3}" -P "$root/cmake/vendor.cmake"
    cp "$work/vendor/tokload/tokload.hpp" "$out"
    (cd "$work" && cmake -E tar cf "$out/tokload-$version-vendor.zip" --format=zip vendor)
    ;;
  framework/2)
    out=$(absolute_folder "$2")
    cd "$root/bindings/swift"
    [[ -d $framework ]] || fail "there is no $framework; run cmake -P cmake/xcframework.cmake"
    cmake -E tar cf "$out/$framework.zip" --format=zip "$framework"
    ;;
  commit/3)
    url=$3/releases/download/v$version/$framework.zip
    checksum=$(cmake -E sha256sum "$2/$framework.zip" | cut -c 1-64)
    cd "$root"
    [[ $(grep -cE '^let release(URL|Checksum) = ""$' Package.swift) == 2 ]] ||
      fail "Package.swift has no empty releaseURL and releaseChecksum"
    git checkout --quiet --detach
    manifest=$(sed -e "/^let releaseURL/s|\"\"|\"$url\"|" \
      -e "/^let releaseChecksum/s|\"\"|\"$checksum\"|" Package.swift)
    echo "$manifest" >Package.swift
    git commit --quiet --message "Name the XCFramework of $version" Package.swift
    ;;
  *) sed -n 's/^#  //p' "$0" >&2 && exit 2 ;;
esac
