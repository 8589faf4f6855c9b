#!/bin/sh
# Tries the plugin in a real odh, as a throwaway user. ctest passes the folder of odh and the plugin.
set -eux
PATH=$1:$PATH
export DOCKER_CONFIG="${DOCKER_CONFIG:-$HOME/.docker}"
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
unset ODH_CONFIG XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME
odh-plugin install "$2"
cd "$HOME"

export ODH_CONFIG="$HOME/odh.json"
echo '{"plugins": {"runtime": "@NAME@"}}' >"$ODH_CONFIG"
odh doctor --json | grep 'environments run on @NAME@'
