#!/usr/bin/env bash
# Usage: qemu_probe.sh QEMU WORD...
#
# Prints those of the words that this QEMU cannot emulate. A word is a model of CPU, or
# an x86-64 feature after a plus. Left to itself, QEMU drops such a feature and runs on.
set -euo pipefail
qemu="$1"
shift

# Some versions exit with 1 after this list.
models=" $("$qemu" -cpu help </dev/null | tr '\n' ' ' || true) "

# QEMU checks the CPU before it loads the program, so it does no harm if Bash is of another architecture.
outcome() {
  "$qemu" -cpu "$1,enforce" "$BASH" --version 2>&1 || echo "$?"
}

usual="$(outcome max)"
for word in "$@"; do
  if [[ "$word" == +* ]]; then
    [[ "$models" == *" max "* && "$(outcome "max,$word")" == "$usual" ]] || echo "$word"
  elif [[ "$models" != *" $word "* ]]; then
    echo "$word"
  fi
done
