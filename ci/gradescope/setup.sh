#!/usr/bin/env bash
# Gradescope runs this once, as root on Ubuntu, to build the autograder's image.
#
# Zip it with run_autograder, judge.toml, problems/ and one of these:
#   judge           a release's judge-linux-x86_64, or another build for that Ubuntu
#   judge-source/   a copy of the source, which is then built here
set -euo pipefail

# The toolchains that the submissions and the problems' own programs need.
packages=(g++ default-jdk-headless python3 nodejs)

root=${AUTOGRADER:-/autograder}
export DEBIAN_FRONTEND=noninteractive
apt-get update -q
apt-get install -qy --no-install-recommends ca-certificates curl "${packages[@]}"

if [ -f "$root/source/judge" ]; then
    install -D "$root/source/judge" "$root/bin/judge"
elif [ -d "$root/source/judge-source" ]; then
    export PATH=$PATH:$HOME/.cargo/bin
    # Ubuntu's own Rust is too old.
    command -v rustup >/dev/null ||
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
    cargo install --locked --path "$root/source/judge-source" --root "$root"
else
    echo "error: the zip has neither an executable judge nor a folder judge-source" >&2
    exit 2
fi

# A problem that cannot be read should fail the build, and not each student.
"$root/bin/judge" -C "$root/source" list
