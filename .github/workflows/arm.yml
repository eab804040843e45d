# This workflow has never run. docs/arm.md says what has been tried in its place.
name: Arm host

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
  host:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - name: Write the host's locks, unless they are committed
        run: test -d third_party/conda/linux-aarch64 || third_party/conda/lock_host.sh linux-aarch64
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        if: ${{ !cancelled() }}
        with:
          name: linux-aarch64
          path: third_party/conda/linux-aarch64
      - uses: ./.github/prepare
        with:
          cache: arm
      - run: tests/arm_host/check.sh
      - name: Run the kernels, the guard and dispatch on real hardware
        run: |
          tools/bazel test //tests/core:core_test //tests/toolchain/arm:correctness
          tools/bazel run //tests/toolchain/arm:caller
          tools/bazel test --config=native //tests/core:core_test
      - name: Install with pip, and build a wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/env"
          "$RUNNER_TEMP/env/bin/pip" install .
          "$RUNNER_TEMP/env/bin/marchkit" wheel --cpus=armv8-a,neoverse-n2 examples/wheel
