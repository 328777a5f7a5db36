# shellcheck shell=bash
# What the tests of the header share. They set $plugin, and work in a folder of their own.

# usage: kernels FILE [FLAG...]
# Writes NAME.o and NAME.h, where NAME is the file's name without its extension.
kernels() {
  local name=${1##*/}
  name=${name%.*}
  OCL_PASSES_WORKGROUPS=1 OCL_PASSES_HEADER=$name.h clang "-fpass-plugin=${plugin:?}" -fPIC -c "$@" -o "$name.o"
}

# usage: [HOST_FLAG=FLAG] hosts FILE [OBJECT...]
# Builds the file as the oldest and as a new C and C++, by gcc and by clang, and runs each program.
hosts() {
  local compiler
  for compiler in 'gcc -xc -std=c99' 'clang -xc -std=c2x' 'g++ -xc++ -std=c++20' 'clang -xc++ -std=c++11'; do
    $compiler -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror -I. ${HOST_FLAG:+"$HOST_FLAG"} -c "$1" -o host.o || return
    g++ host.o "${@:2}" -o host || return
    ./host || return
  done
}
