#!/bin/sh
# Under `bazel run` the runfiles are beside this script; in a test they are the test's.
runfiles="$0.runfiles"
[ -d "$runfiles" ] || runfiles="$RUNFILES_DIR"
if @IS_TOOL@ && [ -n "$TEST_TARGET" ]; then
  echo "marchkit emulate: Bazel built this emulator without the test's CPU and glibc, so it has the defaults." \
    "On Bazel 9, add --noincompatible_bazel_test_exec_run_under." >&2
fi
exec "$runfiles/@RUNNER@" "$runfiles" "$runfiles/@PLAN@" "$@"
