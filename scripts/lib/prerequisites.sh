# shellcheck shell=bash
# What odh needs from the system, and how to tell whether it is there.

# Prints "PACKAGE CHECK ARGUMENT..." for each need of a group, with the system's package names.
needs() {
  local group=$1 system=$2
  local boost=libboost1.81-dev chromium=chromium python=3.11 tidy=clang-tidy-22
  if [[ $system == ubuntu-* ]]; then
    boost=libboost-dev chromium=chromium-browser python=3.12 tidy=clang-tidy-19
  fi
  case $group in
    build) cat <<END
g++ on_path g++
cmake on_path cmake
ninja-build on_path ninja
$boost has_boost
libpoco-dev has_header Poco/Net/HTTPServer.h
libcli11-dev has_header CLI/CLI.hpp
libsqlite3-dev has_header sqlite3.h
libssl-dev has_header openssl/ssl.h
libseccomp-dev has_header seccomp.h
libcurl4-openssl-dev has_curl
libarchive-dev has_header archive.h
libyaml-dev has_header yaml.h
nodejs has_node
npm on_path npm
ca-certificates has_certificates
END
      ;;
    test) cat <<END
libgtest-dev has_header gtest/gtest.h
libgmock-dev has_header gmock/gmock.h
python3-pytest has_module pytest
python3-pip has_module pip
python3-venv has_module ensurepip
libpython$python-testsuite has_module test.test_os
$chromium in_system chromium chromium-browser
bubblewrap in_system bwrap
make in_system make
pkgconf in_system pkg-config
curl in_system curl
socat in_system socat
ripgrep in_system rg
jq in_system jq
python3-jsonschema has_module jsonschema
python3-websocket has_module websocket
git in_system git
iproute2 in_system ip
openssl in_system openssl
vim-tiny in_system vim.tiny
openssh-client in_system ssh
cargo in_system cargo
default-jdk-headless in_system javac
man-db in_system man
bash-completion has_file /usr/share/bash-completion/bash_completion
zsh in_system zsh
fish in_system fish
END
      needs package "$system"
      ;;
    package) cat <<END
dpkg-dev in_system dpkg-shlibdeps
fakeroot in_system fakeroot
file in_system file
END
      ;;
    bench) cat <<END
python3 in_system python3
python3-websocket has_module websocket
git in_system git
curl in_system curl
bubblewrap in_system bwrap
socat in_system socat
ripgrep in_system rg
libgtest-dev has_header gtest/gtest.h
END
      ;;
    lint) cat <<END
git on_path git
clang-format-19 on_path clang-format-19
$tidy on_path $tidy
shellcheck on_path shellcheck
black on_path black
flake8 on_path flake8
mypy on_path mypy
END
      ;;
    fuzz | sanitize) cat <<END
clang-19 on_path clang++-19
libclang-rt-19-dev has_file /usr/lib/llvm-19/lib/clang/19/include/fuzzer/FuzzedDataProvider.h
llvm-19 on_path llvm-symbolizer-19
lld on_path ld.lld
libgtest-dev has_header gtest/gtest.h
libgmock-dev has_header gmock/gmock.h
END
      ;;
    cross) cat <<END
g++-mingw-w64-x86-64-posix on_path x86_64-w64-mingw32-g++-posix
lld on_path ld.lld
wine on_path wine
wine64 has_file /usr/lib/wine/wine64
dpkg-dev on_path dpkg-source
googletest has_file /usr/src/googletest/CMakeLists.txt
python3-pytest has_module pytest
clang-tidy-19 on_path clang-tidy-19
git on_path git
END
      ;;
    # Not for a person's own machine: these start services or are set-uid root, and a static busybox
    # replaces the system's.
    ci) cat <<END
docker.io in_system dockerd
podman in_system podman
runc in_system runc
containerd in_system containerd
containernetworking-plugins has_file /usr/lib/cni/bridge
catatonit in_system catatonit
uidmap in_system newuidmap
iptables in_system iptables
docker-registry in_system docker-registry
systemd in_system systemctl
busybox-static has_static_busybox
openssh-server in_system sshd
firejail in_system firejail
END
      # Debian 12 has only Compose 1: see install_compose.
      if [[ $system == ubuntu-* ]]; then
        echo docker-compose-v2 has_file /usr/libexec/docker/cli-plugins/docker-compose
        echo docker-buildx has_file /usr/libexec/docker/cli-plugins/docker-buildx
      fi
      ;;
    *) return 1 ;;
  esac
}

on_path() { command -v "$1"; }

# Whether any of the programs is where the tests look.
in_system() {
  local name
  for name; do
    PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin command -v "$name" && return
  done
}

has_file() { [[ -f $1 ]]; }

has_header() { [[ -f /usr/include/$1 || -f /usr/local/include/$1 ]]; }

has_boost() {
  awk '$2 == "BOOST_VERSION" && $3 >= 108100 { found = 1 } END { exit !found }' \
    <(cat /usr/include/boost/version.hpp /usr/local/include/boost/version.hpp)
}

has_static_busybox() { in_system busybox && ! ldd "$(in_system busybox)"; }

has_curl() { has_header curl/curl.h || compgen -G "/usr/include/*/curl/curl.h"; }

has_node() { node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; }

has_certificates() { [[ -s /etc/ssl/certs/ca-certificates.crt || -d /etc/pki/tls ]]; }

has_module() {
  /usr/bin/python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$1"
}

# Prints the package of each unmet need among the lines of `needs` on stdin.
unmet() {
  local -a need
  while read -ra need; do
    "${need[@]:1}" </dev/null &>/dev/null || echo "${need[0]}"
  done | sort -u
}

# Prints a name such as debian-12.
this_system() {
  # shellcheck source=/dev/null
  (. /etc/os-release && echo "$ID-${VERSION_ID:-}") 2>/dev/null || uname -s
}

install_packages() {
  local -a apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  if (($(id -u) != 0)); then apt=(sudo "${apt[@]}"); fi
  # One unreachable third-party source fails the update, yet need not stop the install.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends --no-remove "$@"
}

# provide SYSTEM NEEDS: installs what is unmet, or fails and says what is.
provide() {
  local system=$1 wanted=$2
  local -a missing
  mapfile -t missing < <(unmet <<<"$wanted")
  ((${#missing[@]} > 0)) || return 0
  if [[ $system != debian-12 && $system != ubuntu-24.04 ]]; then
    echo "Packages are installed for you only on Debian 12 and Ubuntu 24.04."
    echo "Install your system's equivalents of these, then try again: ${missing[*]}"
    return 1
  fi
  echo "Installing: ${missing[*]}"
  if ! install_packages "${missing[@]}"; then
    echo "The install failed. If it would replace a package of yours, or sudo is not set up,"
    echo "run this as root, then try again: apt-get install ${missing[*]}"
    return 1
  fi
  hash -r
  mapfile -t missing < <(unmet <<<"$wanted")
  ((${#missing[@]} > 0)) || return 0
  echo "Installed, but still not usable: ${missing[*]}. Is an older copy earlier on your PATH?"
  return 1
}
