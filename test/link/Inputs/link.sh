#!/usr/bin/env bash
# usage: link.sh PLUGIN OPTIONS FILE
set -euo pipefail
OCL_PASSES_CACHE_DIR=$(mktemp -d)
trap 'rm -r "$OCL_PASSES_CACHE_DIR"' EXIT

link() { opt -load-pass-plugin="$1" -passes="pocl-link<$2>" -S "$3"; }
uncached=$(link "$1" "$2;no-cache" "$3")
diff <(echo "$uncached") <(link "$@") >&2
diff <(echo "$uncached") <(link "$@") >&2
echo "$uncached"
