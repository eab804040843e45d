name: Bazel versions

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # As in cpus.yml.
  MARCHKIT_DEBIAN_MIRROR: ${{ vars.MARCHKIT_DEBIAN_MIRROR }}

jobs:
  tour:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        bazel: ["7.7.1", "8.7.0", "9.0.0"]
        setup: [bzlmod, workspace]
        exclude:
          - bazel: "9.0.0"
            setup: workspace
    env:
      # The runner's `bazel` is Bazelisk.
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
      SETUP: ${{ matrix.setup }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - uses: ./.github/prepare
        with:
          cache: tour-${{ matrix.bazel }}-${{ matrix.setup }}
      - run: echo 'common --disk_cache=~/.cache/marchkit/disk' >>~/.bazelrc
      - run: examples/tour/check.sh "$SETUP"
