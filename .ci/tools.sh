# shellcheck shell=bash
# Functions that install tools. The scripts in this directory read this file with `source`.

# Installs those of the named Debian packages that are missing.
install_system_packages() {
    local missing=() package as_root=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    [ "$EUID" = 0 ] || as_root=sudo
    $as_root apt-get update -q
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}"
}

# Installs packages from conda-forge into target/$1 unless they are there, and prints that directory.
from_conda_forge() {
    local folder=$PWD/target/$1
    command -v micromamba > /dev/null || { echo "install micromamba, to get ${*:2}" >&2 && return 1; }
    [ -d "$folder/bin" ] || micromamba create -qy -p "$folder" -c conda-forge "${@:2}" >&2 || return
    echo "$folder"
}

# Prints the directory of a Rust toolchain that has the standard library for the target $1.
rust_toolchain_for() {
    local version=1.94.0
    [ "$1" != aarch64-apple-darwin ] || version=1.96.0
    from_conda_forge "rust-$version" "rust=$version" "rust-std-$1=$version"
}
