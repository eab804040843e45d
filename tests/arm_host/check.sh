#!/usr/bin/env bash
# Uses marchkit on an Arm host, from the root of a checkout that has the host's locks. .github/workflows/arm.yml runs
# this on such a machine, and arm_host_test on an imitation of one.
set -euo pipefail
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"; tools/bazel shutdown' EXIT

# prints TEXT COMMAND...
prints() {
  local output
  echo "+ ${*:2}" >&2
  output="$("${@:2}")"
  [[ "$output" == *"$1"* ]] || { printf 'Expected "%s" in:\n%s\n' "$1" "$output" >&2 && false; }
}

# A build that names no CPU is for the host.
prints "Hello from glibc" tools/bazel run //examples/hello
prints "b7 00" od -An -tx1 -j18 -N2 bazel-bin/examples/hello/hello # EM_AARCH64

for cpu in cortex-a72 neoverse-v1 haswell; do
  prints "Hello from glibc 2.17" tools/bazel run "--config=$cpu" --config=emulate //examples/hello
done

tools/bazel build //:dist
tar -xzf bazel-bin/marchkit.tar.gz -C "$scratch"
prints "--config=" "$scratch/marchkit/bin/marchkit" cpu
prints "PASS" "$scratch/marchkit/bin/marchkit" audit --cpu=armv8-a --abi=baseline "$scratch/marchkit/lib/libmarchkit.so"

for cpu in neoverse-n1 haswell; do
  tools/bazel run "--config=$cpu" //toolchain:export -- "$scratch/$cpu"
  "$scratch/$cpu/bin/c++" examples/hello/hello.cc -o "$scratch/hello"
  prints "Hello from glibc 2.17" "$scratch/$cpu/bin/emulate" "$scratch/hello"
done

tools/bazel build //python:wheel
prints "manylinux_2_17_aarch64.whl" ls bazel-bin/python
