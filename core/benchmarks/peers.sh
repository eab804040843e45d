#!/usr/bin/env bash
# Usage: bazel run //core/benchmarks:peers -- [--benchmark_filter=KERNEL] [BENCHMARK_FLAG]...
#
# Fetches the peers, prints the tables, and leaves peers.json and peers.svg in the current folder.
set -euo pipefail
prefix="$(third_party/conda/install.sh third_party/conda/peers.lock)"
out="$BUILD_WORKING_DIRECTORY/peers"
MKL_THREADING_LAYER=sequential OMP_NUM_THREADS=1 core/benchmarks/peers_benchmark "$prefix" \
  --benchmark_enable_random_interleaving \
  --benchmark_out="$out.json" "$@" >/dev/null
"$prefix/bin/python" core/benchmarks/report.py "$out.json" "$out.svg"
