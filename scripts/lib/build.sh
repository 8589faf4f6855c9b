# shellcheck shell=bash
# Shared by the scripts that build. Sets `root` to the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

# install_peer PROGRAM PACKAGE: puts another sandbox in build/peers, unless it is there.
install_peer() {
  [[ -x $root/build/peers/node_modules/.bin/$1 ]] ||
    npm install --prefix "$root/build/peers" --ignore-scripts --no-audit --no-fund \
      --loglevel=error "$2"
}

install_srt() { install_peer srt @anthropic-ai/sandbox-runtime@0.0.84; }

# build ON|OFF: brings build/ up to date, with or without the tests.
build() (
  # odh refuses plugins in a folder that others can write.
  umask 022
  if ! grep -qsx "ODH_TESTS:BOOL=$1" "$root/build/CMakeCache.txt" ||
    [[ ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" -B "$root/build" -G Ninja "-DODH_TESTS=$1"
  fi
  cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
)
