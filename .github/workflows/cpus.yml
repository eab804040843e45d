name: CPUs

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  # Ubuntu's apt knows no mirror of Debian, which QEMU comes from.
  MARCHKIT_DEBIAN_MIRROR: ${{ vars.MARCHKIT_DEBIAN_MIRROR }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - uses: ./.github/prepare
        with:
          cache: ci
      - run: .ci/run

  cpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        cpu: [x86-64, sandybridge, ivybridge, haswell, broadwell, skylake, skylake-avx512]
    env:
      CPU: ${{ matrix.cpu }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - uses: ./.github/prepare
        with:
          cache: ${{ matrix.cpu }}
      - name: Test
        run: tools/bazel test --keep_going "//tests:matrix_$CPU"
      - name: Build the release
        run: |
          tools/bazel build --keep_going "--config=$CPU" --output_groups=+debug //:dist
          mkdir archives
          cp bazel-bin/marchkit.tar.gz "archives/marchkit-$CPU.tar.gz"
          cp bazel-bin/marchkit.debug.tar.gz "archives/marchkit-$CPU.debug.tar.gz"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: ${{ matrix.cpu }}
          path: archives

  source:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - run: tools/dev/source_archive.sh archives
      - name: Check that the tag is the module's version
        run: ls "archives/marchkit-${GITHUB_REF_NAME#v}-source.tar.gz"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: source
          path: archives

  release:
    if: github.ref_type == 'tag'
    needs: [ci, cpu, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          merge-multiple: true
      - name: Attach the archives
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload --clobber "$GITHUB_REF_NAME" -- *.tar.gz SHA256SUMS
