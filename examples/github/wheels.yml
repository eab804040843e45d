# Copy this to .github/workflows/ of a Python project with native code and a folder `tests`.
# Set MARCHKIT to anything that pip takes, such as git+https://HOST/OWNER/marchkit@COMMIT.
name: Wheels

on:
  pull_request:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  MARCHKIT: FILL_IN

jobs:
  wheel:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/cache@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        with:
          path: |
            ~/.cache/marchkit
            ~/.cache/pip
          key: marchkit-${{ env.MARCHKIT }}
      - name: Install marchkit and an emulator
        run: |
          sudo apt-get update && sudo apt-get install --yes qemu-user
          pip install "$MARCHKIT"
      - name: Build and test
        run: >
          marchkit wheel --cpus=x86-64-v2,haswell,skylake-avx512
          --test-requires=pytest --test='pytest {project}/tests' .
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: wheel-${{ matrix.python }}
          path: dist/*.whl
