name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  references:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python kata.py test
      - run: python kata.py test --impl solutions --examples 300
      - run: python kata.py verify

  # Also the linters, the browser, Wine and the sandbox, which needs the right to make namespaces.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # A test updates a clone of the first release.
      # The container runs as root, in a checkout that belongs to the runner.
      - run: git config --system safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
