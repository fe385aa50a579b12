# What try.sh and test.sh share. They source it.

root=$(cd "$(dirname "$0")/.." && pwd)
build=${TOKLOAD_BUILD:-$root/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Installs the Debian or Ubuntu packages that are missing. Elsewhere, and for a package that this
# release lacks, CMake fetches what it needs.
install_packages() {
  command -v apt-get >/dev/null || return 0
  missing=
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0

  echo "Installing$missing" >&2
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if ! $sudo apt-get update -qq >&2; then
    echo "Cannot update the package lists; going on with what is here." >&2
  fi
  available=
  for package in $missing; do
    if [ -n "$(apt-cache show "$package" 2>/dev/null)" ]; then available="$available $package"; fi
  done
  if ! $sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends $available >&2; then
    echo "Cannot install$available; going on with what is here." >&2
  fi
}

# configure PACKAGES [CMAKE_OPTION...] installs PACKAGES and what every build needs.
configure() {
  install_packages ca-certificates cmake ninja-build pkg-config libcli11-dev libre2-dev \
    libsimdjson-dev $1
  shift
  if ! command -v cmake >/dev/null; then
    echo "tokload needs CMake 3.16 or later: https://cmake.org/download/" >&2
    exit 1
  fi
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}"; fi
  cmake -S "$root" -B "$build" "$@" >&2
}
