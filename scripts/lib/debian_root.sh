# shellcheck shell=bash
# A Debian 12 system in a folder, and how to run commands in it. All of this needs root.

# What commands in a root get of the caller's environment. Add to it for later commands.
variables=(DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8)
for name in {http,https,no}_proxy {HTTP,HTTPS,NO}_PROXY npm_config_registry CMAKE_BUILD_PARALLEL_LEVEL; do
  [[ ! -v $name ]] || variables+=("$name=${!name}")
done

lent=()
# lend FOLDER PLACE: later commands can read the folder there.
lend() { lent+=("$1" "$2"); }

# Prints this machine's sources of Debian 12, the release itself first.
own_sources() {
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' \
    'Created-By: Packages' | grep -E ' bookworm(-updates|-security)? ' | LC_ALL=C sort -u -k3
}

# make_debian_root FOLDER [MIRROR]: the smallest system, with the user `newcomer`. It resolves names
# and trusts certificates as this machine does.
make_debian_root() {
  local new=$1.new sources mirror
  if [[ -n $2 ]]; then
    sources="deb $2 bookworm main"
  elif ! sources=$(own_sources); then
    echo "apt knows no mirror of Debian 12 here. Run apt-get update, or give --mirror URL." >&2
    return 1
  fi
  read -r _ mirror _ <<<"$sources"
  mkdir -p "$new"
  unshare --mount debootstrap --variant=minbase bookworm "$new" "$mirror" | tail -n 5
  echo "$sources" >"$new/etc/apt/sources.list"
  cp -L /etc/hosts /etc/resolv.conf "$new/etc"
  [[ ! -d /usr/local/share/ca-certificates ]] || cp -rL /usr/local/share/ca-certificates "$new/usr/local/share"
  in_root "$new" root 'useradd --create-home --shell /bin/bash newcomer'
  mv "$new" "$1"
}

# Under chroot the kernel refuses user namespaces, so the root is pivoted.
pivot_into() {
  mount --bind "$1" "$1"
  cd "$1" || return
  mount -t proc proc proc
  mount --rbind /dev dev
  mount --rbind /sys sys
  for ((at = 0; at < ${#lent[@]}; at += 2)); do
    mount --mkdir --bind -o ro "${lent[at]}" ".${lent[at + 1]}"
  done
  pivot_root . mnt
  umount --lazy /mnt
}

# in_root FOLDER USER SCRIPT: runs it in the user's home folder. Its mounts and processes end with it.
in_root() {
  local home=/home/$2 path=/usr/local/bin:/usr/bin:/bin
  [[ $2 != root ]] || home=/root path+=:/usr/sbin:/sbin
  # shellcheck disable=SC2016 # The shell inside expands these.
  unshare --mount --pid --kill-child bash -ec \
    "$(declare -p lent); $(declare -f pivot_into)"'; pivot_into "$1"; "${@:2}"; exit' - "$1" \
    setpriv --reuid "$2" --regid "$2" --init-groups \
    env -i -C "$home" "HOME=$home" "USER=$2" "PATH=$path" "${variables[@]}" \
    bash -euo pipefail -c "$3" </dev/null
}
