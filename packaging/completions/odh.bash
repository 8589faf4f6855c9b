# shellcheck shell=bash
# Completes odh, opendevhub and odh-plugin. The program itself says what may come next.

_odh() {
  local typed=$2 kind line
  local -a lines
  mapfile -t lines < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  kind=${lines[0]:-}
  COMPREPLY=()
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    programs) compopt -o filenames && mapfile -t COMPREPLY < <(compgen -c -- "$typed") ;;
    words) for line in "${lines[@]:1}"; do COMPREPLY+=("${line%%$'\t'*}"); done ;;
  esac
}

complete -F _odh odh opendevhub odh-plugin
