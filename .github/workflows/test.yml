name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      # The tests of Effect 4 run on this Node, whichever runs the rest.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: echo "TURNGATE_NEWER_NODE=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          # The project's own script installs pnpm.
          package-manager-cache: false
      - if: runner.os == 'Linux'
        run: .ci/run
      # With CI unset, the tests that need Chromium or PostgreSQL are skipped where there is none.
      - if: runner.os == 'macOS'
        run: env -u CI npm test
