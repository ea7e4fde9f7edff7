# shellcheck shell=bash
# Installs tools for .ci/run and .ci/wine. What is not Debian's is kept in one folder.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/judge-ci

step() { printf '\n== %s\n' "$*"; }
have() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() {
    as_root apt-get update -q
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
}

# Takes pairs of a command and the package that has it, such as javac:default-jdk-headless.
from_debian() {
    local missing=() pair
    for pair in "$@"; do
        have "${pair%%:*}" || missing+=("${pair##*:}")
    done
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

require_micromamba() {
    export PATH=$PATH:$tools/bin
    if have micromamba; then return; fi
    local platform=linux-64
    if [ "$(uname -m)" = aarch64 ]; then platform=linux-aarch64; fi
    from_debian curl:curl update-ca-certificates:ca-certificates
    mkdir -p "$tools/bin"
    curl --proto '=https' -fsSL -o "$tools/bin/download" \
        "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform"
    chmod +x "$tools/bin/download"
    mv "$tools/bin/download" "$tools/bin/micromamba"
}

# Fills the folder NAME with conda-forge's packages, unless it already has just these.
from_conda_forge() {
    local prefix=$tools/$1
    shift
    if [ "$(cat "$prefix/.wanted" 2>/dev/null)" = "$*" ]; then return; fi
    require_micromamba
    rm -rf "$prefix"
    micromamba create -y -p "$prefix" -c conda-forge "$@" >/dev/null
    echo "$*" >"$prefix/.wanted"
}

# A Rust that has the standard library of each other system, or its source.
install_cross_rust() {
    local packages=(rust rust-src) target
    for target in "$(uname -m)-unknown-linux-gnu" "${other_systems[@]}"; do
        packages+=("rust-std-$target")
    done
    from_conda_forge cross --no-deps "${packages[@]/%/=1.94.0}"
}
other_systems=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu)

cross_cargo() {
    PATH=$tools/cross/bin:$PATH CARGO_TARGET_DIR=$tools/cross-target cargo "$@"
}
