# shellcheck shell=bash
# What the scripts share. Source it after `set -euo pipefail`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root" || exit

default_major=22

die() {
  echo "error: $*" >&2
  exit 1
}

# Installs those of the given Debian packages that are missing.
need_packages() {
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "note: without apt, make sure that you have the equivalents of: ${missing[*]}" >&2
    return 0
  fi
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || die "install these packages first: sudo apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # Tests that run at the same time may each install something, and apt would not wait.
  local apt=(flock "$root/scripts" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  "${apt[@]}" update >&2
  "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the llvm-config of a major: $LLVM_CONFIG, or the first that fits on the PATH.
find_llvm_config() {
  local candidate
  for candidate in "${LLVM_CONFIG:-}" "llvm-config-$1" llvm-config; do
    if [[ $("$candidate" --version 2>/dev/null) == "$1".* ]]; then
      command -v "$candidate"
      return
    fi
  done
  return 1
}

# Makes an LLVM major the one that `clang`, `opt` and `cargo` use, installing it if need be.
use_llvm() {
  major=${1:-$default_major}
  [[ $major =~ ^(1[6-9]|2[0-2])$ ]] || die "the LLVM major must be 16 to 22, not '$major'"
  command -v cargo >/dev/null || die "install Rust 1.89 or later first: https://rustup.rs"
  command -v c++ >/dev/null || need_packages g++
  local config
  config=$(find_llvm_config "$major") || config=
  if [[ -z $config || ! -d $("$config" --includedir)/llvm ]]; then
    need_packages "llvm-$major-dev"
    config=$(find_llvm_config "$major") || die "found no llvm-config of LLVM $major; set LLVM_CONFIG"
  fi
  llvm_bin=$("$config" --bindir)
  export LLVM_CONFIG=$llvm_bin/llvm-config PATH=$llvm_bin:$PATH
  # shellcheck disable=SC2034 # for the scripts that source this
  cargo_flags=(--locked --no-default-features --features "llvm$major" --target-dir "target/llvm$major")
}

# The same, with the compiler and the test tools.
use_llvm_tools() {
  use_llvm "$@"
  # conda-forge keeps FileCheck and its kin apart.
  local helpers=$llvm_bin
  [[ ! -d $llvm_bin/../libexec/llvm ]] || helpers=$llvm_bin/../libexec/llvm
  [[ -x $llvm_bin/clang && -x $helpers/FileCheck ]] || need_packages "clang-$major" "llvm-$major-tools"
  PATH=$helpers:$PATH
}

# Debian has PoCL's headers in libpocl2-common, and its bitcode in libpocl2.
need_kernel_libraries() {
  need_packages libpocl2 libpocl2-common "libclc-$default_major"
}

# What builds and runs programs for another CPU, given its triple and Debian's name for it.
need_cross_tools() {
  need_packages qemu-user "binutils-$1" "libc6-dev-$2-cross" "libgcc-12-dev-$2-cross"
}

# Unpacks Debian packages under target/, for those that clash with installed ones or would bring many others.
# Prints the folder.
unpack_packages() {
  local folder=$root/target/packages/$1
  if [[ ! -d $folder ]]; then
    local work package
    work=$(mktemp -d)
    (cd "$work" && apt-get -qq download "$@" >&2) || return
    for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/files" || return; done
    mkdir -p "$root/target/packages"
    mv "$work/files" "$folder"
    rm -r "$work"
  fi
  echo "$folder"
}

need_prefix() {
  [[ ! -f $prefixes/$1.complete ]] || return 0
  command -v micromamba >/dev/null || die "install micromamba first"
  echo "Installing ${*:2}" >&2
  rm -rf "${prefixes:?}/$1"
  micromamba create --yes --quiet --prefix "$prefixes/$1" --channel conda-forge ocl-icd "${@:2}" >&2
  touch "$prefixes/$1.complete"
}

# PoCL 7.1 and Intel's CPU runtime. Each has a folder of its own in $prefixes, because each brings its own LLVM.
need_opencl_runtimes() {
  prefixes=$root/target/spirv
  mkdir -p "$prefixes"
  (
    # Tests that run at the same time may both find a prefix missing.
    flock 9
    need_prefix pocl pocl-cpu=7.1 llvm-spirv-19
    need_prefix intel intel-opencl-rt
  ) 9>"$prefixes/lock"
}

# What checks the code for NVPTX and AMDGPU, with this LLVM's libclc where Debian has it. Call use_llvm first.
need_gpu_tools() {
  [[ -x $llvm_bin/ld.lld ]] || need_packages "lld-$major"
  local tools=$root/target/cuda-tools
  if [[ ! -x $tools/nvidia/cuda_nvcc/bin/ptxas ]]; then
    need_packages python3-pip
    python3 -m pip install --quiet --disable-pip-version-check --target "$tools" 'nvidia-cuda-nvcc-cu12==12.9.*' >&2
  fi
  PATH=$PATH:$tools/nvidia/cuda_nvcc/bin
  if ((major == 19)); then
    OCL_PASSES_LIBCLC_DIR=$(unpack_packages libclc-19)/usr/lib/clc
    export OCL_PASSES_LIBCLC_DIR
  fi
  GPU_PROGRAMS=$(unpack_packages hashcat-data python3-pyopencl rocm-device-libs)
  ROCM=$(echo "$GPU_PROGRAMS"/usr/lib/*/amdgcn/bitcode)
  export GPU_PROGRAMS ROCM
}
