#!/usr/bin/env bash
# usage: load.sh PLUGIN FILE [OPT ARGUMENTS]
# Prints FILE, upgraded into an empty module.
exec opt -load-pass-plugin="$1" -passes="autoupgrade<file=$2>" -S /dev/null "${@:3}"
