# A tag such as v0.2.0 becomes a release, with an executable for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # An executable needs a C library as new as the one that it was built on.
          - { file: judge-linux-x86_64, system: ubuntu-24.04, container: "ubuntu:22.04" }
          - { file: judge-linux-aarch64, system: ubuntu-24.04-arm, container: "ubuntu:22.04" }
          - { file: judge-macos-aarch64, system: macos-latest }
          # With this flag it needs no Visual C++ runtime.
          - { file: judge-windows-x86_64.exe, system: windows-latest, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    env:
      FILE: ${{ matrix.file }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - name: Install Rust
        if: matrix.container
        run: |
          apt-get update -q
          apt-get install -qy --no-install-recommends ca-certificates curl gcc libc6-dev
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Build
        run: |
          cargo install --locked --path . --root installed
          cp installed/bin/judge* "$FILE"

      - name: Try it
        run: |
          "./$FILE" init trial
          "./$FILE" -C trial run submissions/example

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: judge-*
          merge-multiple: true

      - name: Attach the executables
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum judge-* >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber judge-* SHA256SUMS
