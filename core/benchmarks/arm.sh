#!/usr/bin/env bash
# Usage: bazel run --config=neoverse-v1 //core/benchmarks:arm
set -euo pipefail
python="$(third_party/conda/install.sh third_party/conda/python.lock)/bin/python"
llvm="$(third_party/conda/install.sh third_party/conda/llvm21.lock)/bin"
export RUNFILES_DIR="$PWD/.."
exec "$python" core/benchmarks/arm.py "$@" "$llvm"/llvm-{objdump,mca}-21
