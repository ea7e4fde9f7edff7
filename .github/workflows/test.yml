name: Test

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The runners have the other toolchains that their tests need.
      - if: runner.os == 'macOS'
        run: brew install go kotlin pypy3
      - run: cargo test --locked --no-fail-fast
      - run: cargo run --locked -- run submissions/example
      - run: cargo run --locked -- regen --check
