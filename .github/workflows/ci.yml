# Tests every change on Linux and macOS, and builds wheels and archives. It publishes nothing.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The checks install Debian's packages and need root. Docker's default restrictions would refuse
    # system calls that the sandbox and its tests use.
    container:
      image: rust:1.95.0-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: apt-get update -q && apt-get install -qy python3-pip python3-venv
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: cargo test --locked --bins --test imports
      # Many other command-line tests need /proc or Linux's tools.
      - run: "cargo test --locked --test cli -- manual:: built_in_problems:: comparing:: discovery:: scoring::"

  packages:
    strategy:
      fail-fast: false
      matrix:
        # Linux and macOS, each on x86-64 and on ARM.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: .ci/wheel
      - run: .ci/installs wheel archive
      - uses: actions/upload-artifact@v4
        with:
          name: minejudge-${{ matrix.runner }}
          path: target/dist/
          if-no-files-found: error
