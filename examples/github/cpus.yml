# Copy this to .github/workflows/. It expects two targets in the root package:
#
#   cpu_matrix_test(name = "matrix", tests = [...], cpus = [the CPUs below])
#   cc_release(name = "release", binaries = [...])
name: CPUs

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  cpu:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        cpu: [x86-64, sandybridge, ivybridge, haswell, broadwell, skylake, skylake-avx512]
    env:
      CPU: ${{ matrix.cpu }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - uses: actions/cache@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
        with:
          path: ~/.cache/marchkit
          key: marchkit-${{ matrix.cpu }}@${{ github.sha }}
          restore-keys: marchkit-${{ matrix.cpu }}@
      - name: Prepare
        run: |
          sudo apt-get update && sudo apt-get install --yes qemu-user
          echo "common --disk_cache=~/.cache/marchkit/disk --experimental_disk_cache_gc_max_size=2G" >>~/.bazelrc
      - name: Test
        run: bazel test --keep_going --compilation_mode=opt --test_output=errors "//:matrix_$CPU"
      - name: Build the release
        run: |
          bazel build "--platforms=@marchkit//toolchain/platforms:$CPU" //:release
          cp bazel-bin/release.tar.gz "$RUNNER_TEMP/${GITHUB_REPOSITORY##*/}-$CPU.tar.gz"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: ${{ matrix.cpu }}
          path: ${{ runner.temp }}/*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: cpu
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
