#!/bin/sh
# Tries the plugin in a real odh, as a throwaway user. ctest passes the folder of odh and the plugin.
set -eux
PATH=$1:$PATH
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
unset ODH_CONFIG XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME
odh-plugin install "$2"
mkdir "$HOME/project"
cd "$HOME/project"

export ODH_CONFIG="$HOME/odh.json"
echo '{"plugins": {"approval": ["@NAME@", "manual"]}}' >"$ODH_CONFIG"

echo '{"sandbox": {"expose_ports": [3000]}}' >.odh.json
odh review --json | grep '"needs_approval": false'

echo '{"sandbox": {"enabled": false}}' >.odh.json
odh review --json | grep 'the sandbox stays on'
