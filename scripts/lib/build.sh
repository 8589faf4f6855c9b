# shellcheck shell=bash
# Shared by the scripts that build. Sets `root` to the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

# install_peers PACKAGE@VERSION...: puts other people's programs in build/peers, unless they are there.
install_peers() {
  local package
  for package; do
    grep -qs "\"version\": \"${package##*@}\"" \
      "$root/build/peers/node_modules/${package%@*}/package.json" && continue
    npm install --prefix "$root/build/peers" --ignore-scripts --no-audit --no-fund \
      --loglevel=error --save-exact "$@"
    return
  done
}

install_srt() { install_peers @anthropic-ai/sandbox-runtime@0.0.84; }

install_agents() {
  install_peers opencode-ai@1.19.5 @opencode/cli@2.2.5 @anthropic-ai/claude-code@2.1.358 \
    @openai/codex@0.177.4 @modelcontextprotocol/server-filesystem@2026.8.31 \
    @modelcontextprotocol/sdk@1.32.3
}

install_devcontainer_cli() { install_peers @devcontainers/cli@0.93.0; }

# install_conda_peers FOLDER PROGRAM PACKAGE...: puts packages of conda-forge in build/peers/FOLDER,
# unless the program is there. Without micromamba it does nothing.
install_conda_peers() {
  [[ ! -x $root/build/peers/$1/bin/$2 ]] && command -v micromamba >/dev/null || return 0
  micromamba create --quiet --yes --prefix "$root/build/peers/$1" --override-channels \
    --channel conda-forge "${@:3}"
}

# Without these, the tests use the system's Compose and buildx, or are skipped.
install_compose() { install_conda_peers compose docker-buildx docker-compose docker-buildx; }

# It is large, and only root can start it.
install_kubernetes() {
  (($(id -u) == 0)) || return 0
  install_conda_peers kubernetes kubelet kubernetes-{server,node,client}=1.34 etcd
}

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

# run_ctest FOLDER ARGUMENT...
# ctest shows nothing of a test program that passes, so the cases skipped inside one are taken from
# its log. The summary is held back until they have been shown.
run_ctest() (
  cd "$1" || return
  status=0
  ctest --output-on-failure --no-tests=error --timeout 900 --parallel "$(nproc)" "${@:2}" |
    sed -un -e '/^[0-9]*% tests passed/,$ { w test-summary.txt' -e 'b; }' -e p || status=$?
  grep -sE '^SKIPPED |^\[  SKIPPED \] [A-Za-z].*\)\s*$|# SKIP' Testing/Temporary/LastTest.log || true
  cat test-summary.txt
  return "$status"
)
