name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  stages:
    name: ${{ matrix.stages }}
    runs-on: ubuntu-latest
    # Debian, because .ci/run installs its Chromium for the browser tests.
    container: python:${{ matrix.python }}-bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", stages: readme lint docs package }
          - { python: "3.11", stages: numba oldest }
          - { python: "3.11", stages: slow }
          - { python: "3.12", stages: python3.12 }
          - { python: "3.13", stages: python3.13 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run ${{ matrix.stages }}

  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.7
