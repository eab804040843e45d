#!/usr/bin/env bash
# Usage: [BAZEL=PROGRAM] check.sh bzlmod|workspace [STEP]...
#
# Uses each of marchkit's rules, flags, features and tools from this project, and checks what comes of it.
# It runs every step, or those named. The machine needs Haswell's features.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
steps=(rules gpus platforms emulate flags sanitizers features checks modules coverage profiles export editor
  extending libraries products)
if [[ ! "${1:-}" =~ ^(bzlmod|workspace)$ ]]; then
  echo "usage: check.sh bzlmod|workspace [STEP]..., where the steps are: ${steps[*]}" >&2
  exit 2
fi
export BAZEL="${BAZEL:-bazel}"
options=("--config=$1")
shift
if [[ "$("$BAZEL" version)" != *"Build label: "[78].* ]]; then options+=(--config=bazel9); fi
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch" profile/app.profdata' EXIT
flag=--@marchkit//toolchain
platform=--platforms=@marchkit//toolchain/platforms

bazel() { command "$BAZEL" "$1" "${options[@]}" "${@:2}"; }

# expect succeeds|fails PATTERN COMMAND...
expect() {
  local outcome=succeeds
  "${@:3}" >"$scratch/log" 2>&1 || outcome=fails
  if [[ "$outcome" != "$1" ]] || ! grep -qaE -- "$2" "$scratch/log"; then
    tail -n 40 "$scratch/log"
    echo "Expected that this $1 and prints '$2': ${*:3}"
    exit 1
  fi
}
prints() { expect succeeds "$@"; }
refuses() { expect fails "$@"; }

step_rules() {
  prints "matrix_armv8-a_words_test .*PASSED" bazel test :all
  tar -xf bazel-bin/release.tar.gz -C "$scratch"
  prints "^haswell CPU" "$scratch/release/bin/facts"
  prints "^zlib 1" "$scratch/release/bin/zipped"
  prints "^other CPU" env MARCHKIT_CPU=x86-64 "$scratch/release/bin/facts"
  refuses "guard refuses" bazel test :portability_test --test_arg=--cpu=nehalem
}

step_gpus() {
  prints PASSED bazel test :gpus_test "$flag:gpus=sm_90,gfx942"
  refuses gfx942 bazel test :gpus_test "$flag:gpus=sm_90"
}

step_platforms() {
  prints "haswell CPU, 256-bit vectors, old glibc, 32-byte" bazel run :facts
  for name in x86-64 native env; do prints PASSED bazel test :words_test "$platform:$name"; done
  prints "other CPU, 256-bit" bazel run :facts "$platform:env" "--repo_env=MARCHKIT_BUILD_ARCH_FLAGS=-mavx2 -mfma"
  prints SKIPPED bazel test :matrix_skylake-avx512 --@marchkit//tools/matrix:worker_cpu=haswell
}

step_emulate() {
  prints "on glibc 2.17" bazel run :facts --config=emulate
  prints PASSED bazel test :words_test --config=emulate
  prints PASSED bazel test :words_test --config=emulate "$platform:neoverse-n1"
  refuses "Built for: haswell" bazel run :facts "--run_under=@marchkit//tools/emulate --cpu=nehalem"
}

step_flags() {
  prints "new glibc.* on glibc 2.28" bazel run :facts --config=emulate "$flag:glibc=2.28"
  prints " 8-byte strings" bazel run :facts "$flag:cxx11_abi=false"
  prints -mtune=znver2 bazel aquery :facts "$flag:tune=znver2"
  prints "" bazel build :from_tool "$flag:tool_glibc=2.28"
  prints "other CPU.*new glibc" cat bazel-bin/facts.txt
  for option in cxx_runtime=system cxx_runtime=shared polyfills=true; do
    prints PASSED bazel test :plugin_test "$flag:$option"
  done
}

step_sanitizers() {
  refuses "heap-buffer-overflow .*bugs.cc:9" bazel run :bugs --features=asan
  refuses "bugs.cc:8.*signed integer overflow" bazel run :bugs --features=ubsan
  refuses "data race .*bugs.cc" bazel run :bugs --features=tsan
  prints "Done 1000 runs" bazel run :fuzzer --features=fuzzer --features=asan -- -runs=1000
}

step_features() {
  prints CcLtoBackendCompile bazel aquery :words_test -c opt --features=thin_lto
  prints PASSED bazel test :words_test -c opt --features=thin_lto
  prints facts.dwp bazel build :facts.dwp :facts.stripped -c dbg --fission=yes --show_result=2
  refuses "does not depend on a module exporting 'words.h'" bazel build :indirect --features=layering_check
  prints PASSED bazel test :words_test --features=layering_check --features=compiler_param_file
  prints "on glibc 2.17" bazel run :facts --features=fully_static_link
  prints "haswell CPU" bazel run :facts --features=-cpu_guard
  refuses "^0$" grep -c "Built for" bazel-bin/facts
}

step_checks() {
  refuses "Werror" bazel build :words --features=treat_warnings_as_errors --copt=-Wunsafe-buffer-usage
  prints "Compiling words.h" bazel aquery :words --features=parse_headers --process_headers_in_dependencies
  prints "" bazel build :words --features=parse_headers --process_headers_in_dependencies
  prints facts.map bazel build :facts --features=generate_linkmap --output_groups=linkmap
  prints "" bazel build :by_hand
  prints "Built for" grep -ao "Built for" bazel-bin/one_thread
}

step_modules() {
  if [[ "${options[*]}" == *bazel9* ]]; then
    prints "The answer is 42" bazel run //modules --experimental_cpp_modules --features=layering_check
  else
    echo "modules: skipped, since they need Bazel 9"
  fi
}

step_coverage() {
  prints PASSED bazel coverage :words_test
  prints "^FNDA:1,count_words" cat bazel-out/_coverage/_coverage_report.dat
}

step_profiles() {
  prints haswell bazel run :facts -c opt "--fdo_instrument=$scratch/raw"
  prints "" bazel run @marchkit//toolchain:llvm-profdata -- merge -o "$PWD/profile/app.profdata" "$scratch/raw"
  prints haswell bazel run :facts -c opt --fdo_optimize=//profile:app.profdata
  for tool in llvm-cov llvm-symbolizer; do
    prints "LLVM version" bazel run "@marchkit//toolchain:$tool" -- --version
  done
}

step_export() {
  prints "" bazel run @marchkit//toolchain:export -- "$scratch/export"
  "$scratch/export/bin/c++" words.cc words_test.cc -o "$scratch/words_test"
  "$scratch/words_test"
  refuses "Built for: haswell" bazel run @marchkit//tools/emulate -- --cpu=nehalem "$scratch/words_test"
}

step_editor() {
  prints Wrote bazel run @marchkit//tools/compile_commands -- "${options[@]}" :facts
  prints -march=haswell cat compile_commands.json
  prints "include <cstdio>" bazel run @marchkit//toolchain:clang-format -- facts.cc
  prints "facts.cc.*trailing" bazel run @marchkit//toolchain:clang-tidy -- facts.cc \
    --config='{Checks: modernize-use-trailing-return-type}'
}

step_extending() {
  prints " -Wall" bazel aquery :facts
  prints -D_GLIBCXX_ASSERTIONS bazel aquery :facts --features=checked
  prints "^zlib 1" bazel run :zipped --config=emulate
  prints Wrote bazel run @marchkit//toolchain:lock_libraries -- "$scratch/new.lock" zlib
}

step_libraries() {
  prints "3 threads" bazel run :threads
  prints "The sum is 42" bazel run :ranks --@marchkit//core/mpi:implementation=mpich \
    "--run_under=@marchkit//core/mpi:mpiexec -n 2"
}

# This compiles all of marchkit, and takes as long as the other steps together.
step_products() {
  prints "" bazel build "$flag:gpus=sm_90" @marchkit//:dist @marchkit//core:libmarchkit.so @marchkit//core/{gpu,nccl} \
    @marchkit//python:ml_wheel @marchkit//toolchain/multi_cpu:gdb_variants.py :facts
  cp bazel-bin/facts "$scratch/facts"
  prints haswell bazel run @marchkit//tools/marchkit -- audit --abi=baseline --cpu=haswell "$scratch/facts"
  prints avx2 bazel run @marchkit//tools/marchkit -- cpu
}

(($#)) || set -- "${steps[@]}"
for step in "$@"; do
  "step_$step"
  echo "$step: done"
done
