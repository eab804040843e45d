# shellcheck shell=busybox
# The first and only process of the emulated machine.

/bin/busybox --install -s /bin
failed=0

# expect STATUS TEXT COMMAND...
expect() {
  local status="$1" text="$2"
  shift 2
  "$@" >/output 2>&1
  if [ $? = "$status" ] && grep -q "$text" /output; then
    echo "passed: $* ($(tail -n 1 /output))"
  else
    echo "FAILED: $*"
    cat /output
    failed=$((failed + 1))
  fi
}

export GTEST_BRIEF=1
expect 0 =skylake-avx512 marchkit cpu
expect 0 PASSED env EVERY_ALIGNMENT=1 EXPECTED_VARIANT=skylake-avx512 x86-64_test
expect 0 PASSED env MARCHKIT_CPU=haswell EXPECTED_VARIANT=haswell x86-64_test --gtest_filter='Variant.*'
expect 0 PASSED core_test
expect 0 'lane 16' sh -c 'vectors_64; echo "lane $?"'
expect 126 AVX512VNNI too_new

echo "guest: $failed failed"
# The serial port is slow, and this waits for it.
stty sane
poweroff -f
