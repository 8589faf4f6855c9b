#!/usr/bin/env bash
# usage: main_job.sh PREFIX [--no-compiler]
# Uses an installed odh as an ordinary user with a new home folder. It needs only bash, coreutils
# and grep, so that it also runs where there is nothing but the package and its dependencies.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR

prefix=$1
(($(id -u) != 0))
HOME=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$HOME"' EXIT
export PATH=$prefix/bin:/usr/local/bin:/usr/bin:/bin
export DOCKER_HOST=unix://$HOME/no-engine.sock CONTAINER_HOST=unix://$HOME/no-engine.sock
mkdir "$HOME/project" "$HOME/.ssh"
cd "$HOME/project"
echo secret >~/.ssh/id_rsa
echo public >notes

# says TEXT COMMAND...: the command succeeds, and prints the text.
says() {
  local said
  said=$("${@:2}" 2>&1) && [[ $said == *"$1"* ]] && return
  printf 'Expected "%s" of %s, and got:\n%s\n' "$1" "${*:2}" "$said" >&2
  return 1
}

confines() {
  says public odh run -c 'cat notes | tee copy'
  says public cat copy
  # shellcheck disable=SC2016 # The shell inside expands these.
  says "public refused" odh run -c 'echo "$(cat notes) $(cat ~/.ssh/id_rsa || echo refused)"'
  says "blocked read" bash -c '! odh run -- cat ~/.ssh/id_rsa'
  says "denied read $HOME/.ssh" odh log --limit 1
}

fetch() (
  exec 3<>"/dev/tcp/127.0.0.1/$port"
  printf 'GET %s HTTP/1.0\r\nHost: localhost:%s\r\nAuthorization: Bearer %s\r\n\r\n' \
    "$1" "$port" "$token" >&3
  tr -d '\0' <&3
)

[[ $(command -v odh) == "$prefix/bin/odh" ]]
version=$(odh --version)
says "$version" opendevhub --version
says "odh-plugin ${version#odh }" odh-plugin --version
says "commands run in native" odh doctor
confines

coproc opendevhub --no-open --port 0
read -r line <&"${COPROC[0]}"
[[ $line =~ localhost:([0-9]+)/\?token=(.+) ]]
port=${BASH_REMATCH[1]} token=${BASH_REMATCH[2]}
confines
says 'app.js' fetch /
says '200 OK' fetch /app.js
says 'id_rsa' fetch /api/runs

says 'Made ./mine' odh-plugin new approval mine --lang c
if [[ ${2:-} != --no-compiler ]]; then
  says mine.so odh-plugin build mine
  says Installed odh-plugin install mine/build/mine.so
  says "$HOME/.local/share/opendevhub/plugins/mine.so" odh plugins
fi
echo "$version works in $prefix."
