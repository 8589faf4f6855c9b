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

echo secret >"$HOME/private"
echo hello >public

odh run --backend @NAME@ -c 'cat public > copy'
grep hello copy

odh run --backend @NAME@ -c '! cat ~/private'
