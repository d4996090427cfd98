# This workflow has not been run on GitHub yet. It has only been checked with actionlint.
# It runs .ci/run, which checks types and style and runs all tests, on amd64 and on arm64.
name: CI

on:
  push:
    branches: ['**'] # a version tag is tested by release.yaml, which calls this workflow
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm

      # With these three, the sandbox fetches or builds all else that it needs: see docs/sandbox.md.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-go@v6
        with:
          go-version: '1.26'
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      # On arm64 the sandbox builds Kubernetes from source, so its programs are worth keeping.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ordered-consumer-operator
          key: sandbox-${{ matrix.runner }}-${{ hashFiles('sandbox/programs/**', 'examples/go/**', 'examples/spring/**') }}

      - run: .ci/run
