# tools/release.sh in a clone, with a stand-in for the XCFramework, and the workflows' linter.
. .ci/simdjson_source.sh
clone=$TOKLOAD_CI_OUT/release
rm -rf "$clone"
git clone --quiet . "$clone"
(
  cd "$clone"
  git config user.name CI && git config user.email ci@example.org
  version=$(sed -n 's/^## //p' CHANGELOG.md | head -n 1)
  [[ $(tools/release.sh version "release-$version") == "$version" ]]
  if tools/release.sh version release-0.0.0 2>/dev/null; then exit 1; fi

  tools/release.sh headers dist -DSIMDJSON="$SIMDJSON_SOURCE"
  cmake -E tar xf "dist/tokload-$version-vendor.zip"
  cmp dist/tokload.hpp vendor/tokload/tokload.hpp
  c++ -std=c++17 -fsyntax-only -DTOKLOAD_COMPILE_ONCE -Ivendor examples/hello.cpp

  mkdir bindings/swift/CTokload.xcframework
  touch bindings/swift/CTokload.xcframework/Info.plist
  tools/release.sh framework dist
  zip=CTokload.xcframework.zip
  [[ $(cmake -E tar tf "dist/$zip") == *$'\n'CTokload.xcframework/Info.plist ]]
  tools/release.sh commit dist https://example.org/tokload
  [[ $(git diff --numstat HEAD~ HEAD) == $'2\t2\tPackage.swift' && -z $(git branch --show-current) ]]
  grep -Fx "let releaseURL = \"https://example.org/tokload/releases/download/v$version/$zip\"" Package.swift
  grep -Fx "let releaseChecksum = \"$(sha256sum "dist/$zip" | cut -d ' ' -f 1)\"" Package.swift
)

if command -v micromamba >/dev/null; then
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tokload-ci/actionlint
  [[ -x $prefix/bin/actionlint ]] || micromamba create --quiet --yes --prefix "$prefix" \
    --channel conda-forge actionlint shellcheck
  PATH=$prefix/bin:$PATH actionlint .github/workflows/*.yml
  "$prefix/bin/shellcheck" tools/release.sh bindings/java/tests/run.sh
else
  skip_part "actionlint, without micromamba"
fi
