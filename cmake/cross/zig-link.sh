#!/usr/bin/env bash
# Runs a link command for macOS, less what zig's linker lacks: bundles and lists of exports.
words=()
while (($# > 0)); do
  case "$1 ${2:-}" in
    '-bundle '*) words+=(-shared) ;;
    '-Xlinker -exported_symbol') shift 3 ;;
    *) words+=("$1") ;;
  esac
  shift
done
exec "${words[@]}"
