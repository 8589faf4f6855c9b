# shellcheck shell=bash
# The toolchains and libraries of the cross builds. Each is put in the cache once, for all checkouts.

: "${root:?source build.sh first}"
cache=${ODH_CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/odh-cross}

# once NAME COMMAND...: runs the command, unless it has succeeded under that name before.
once() (
  mkdir -p "$cache/done"
  exec 9>"$cache/done/$1.lock"
  flock 9
  [[ ! -e $cache/done/$1 ]] || return 0
  "${@:2}" 9>&-
  touch "$cache/done/$1"
)

# from_conda FOLDER ARGUMENT...: installs packages of conda-forge there.
from_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "zig, actionlint, and OpenSSL for other systems come from conda-forge. Install micromamba." >&2
    return 1
  fi
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# Unpacks the distribution's source of Poco, with package lists of its own so that it needs no root.
fetch_poco() (
  rm -rf "$cache/apt" "$cache/poco"
  mkdir -p "$cache/apt/"{parts,lists/partial,cache}
  cd "$cache/apt" || return
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Origin: Debian' 'Created-By: Packages' | sort -u >sources.list
  local -a apt=(apt-get -qq -o "Dir::Etc::sourcelist=$PWD/sources.list" -o "Dir::Cache=$PWD/cache"
    -o "Dir::Etc::sourceparts=$PWD/parts" -o "Dir::State::lists=$PWD/lists")
  "${apt[@]}" update
  "${apt[@]}" source poco
  mv poco-*/ "$cache/poco"
  rm -rf "$cache/apt"
)

# tool SYSTEM NAME WORD...: writes a program that runs the words, followed by its own arguments.
tool() {
  local file=$cache/$1/tools/$2
  mkdir -p "${file%/*}"
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:3}")" >"$file"
  chmod +x "$file"
}

windows_tools() {
  from_conda "$cache/windows/openssl" --platform win-64 --no-deps openssl
  tool windows collect2 ld.lld
  tool windows wine env "WINEPREFIX=$cache/windows/wine" WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' wine
  "$cache/windows/tools/wine" winecfg -v win10
  cp "$cache"/windows/openssl/Library/bin/*.dll "$cache/windows/wine/drive_c/windows/system32"
}

macos_tools() {
  from_conda "$cache/macos/openssl" --platform osx-arm64 --no-deps openssl
  from_conda "$cache/macos/zig" zig
  local -a zig=(env "ZIG_GLOBAL_CACHE_DIR=$cache/macos/zig-cache" "$cache/macos/zig/bin/zig")
  local name
  for name in cc c++; do
    tool macos "$name" "${zig[@]}" "$name" -target aarch64-macos -g0 -fno-sanitize=undefined
  done
  for name in ar ranlib; do tool macos "$name" "${zig[@]}" "$name"; done
}

# configure SYSTEM SOURCE BUILD OPTION...: no optimisation, since nothing built here is shipped.
configure() {
  cmake -S "$2" -B "$3" -G Ninja --toolchain "$root/cmake/cross/$1.cmake" \
    "-DODH_CROSS_ROOT=$cache/$1" -DCMAKE_BUILD_TYPE=None "${@:4}"
}

build_libraries() {
  local folder=$cache/$1/build
  configure "$1" "$root/cmake/cross/dependencies" "$folder" --fresh "-DPOCO=$cache/poco" \
    "-DCMAKE_INSTALL_PREFIX=$cache/$1" -DCMAKE_INSTALL_MESSAGE=NEVER
  cmake --build "$folder" --target install --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  rm -rf "$folder"
}

# prepare SYSTEM: fills the cache and configures build-SYSTEM.
prepare() {
  once poco fetch_poco
  once "$1-tools" "$1_tools"
  once "$1-libraries" build_libraries "$1"
  [[ -f $root/build-$1/build.ninja ]] || configure "$1" "$root" "$root/build-$1"
}

test_under_wine() {
  # Wine's own services would otherwise start inside a test, and hold its pipes open.
  WINEPREFIX=$cache/windows/wine wineserver --persistent=60 &>/dev/null || true # One is running.
  "$cache/windows/tools/wine" wineboot &>/dev/null
  run_ctest "$root/build-windows"
}

# tidy SYSTEM OPTION...: runs clang-tidy on the sources named on stdin.
tidy() {
  xargs -r -d '\n' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" clang-tidy-19 --quiet \
    -p "$root/build-$1" --extra-arg={-Wno-unknown-warning-option,-fno-caret-diagnostics} "${@:2}"
}

tidy_windows() {
  local headers
  headers=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
  git ls-files '*/windows/*.cc' 'tests/wine/*.cc' |
    tidy windows --extra-arg=-isystem{"$headers","$headers/x86_64-w64-mingw32"}
}

# The sources in `portable` are checked here, where the system's headers are smaller.
tidy_macos() {
  local -a flags
  mapfile -t flags < <("$cache/macos/tools/c++" -xc++ -E -v - </dev/null 2>&1 |
    grep -oE ' -(D _LIBCPP|isystem \S*/libcxx)\S+' | tr -d ' ')
  git ls-files '*/macos/*.cc' '*/portable/*.cc' |
    tidy macos --extra-arg={--target=arm64-apple-macos13,-nostdlibinc} \
      --extra-arg="-idirafter$cache/macos/zig/lib/zig/libc/include/any-macos-any" "${flags[@]/#/--extra-arg=}"
}

lint_workflows() {
  once actionlint from_conda "$cache/actionlint" actionlint
  "$cache/actionlint/bin/actionlint" "$root"/.github/workflows/*.yml
}
