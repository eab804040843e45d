#!/usr/bin/env bash
# Writes the lock of some conda-forge libraries, and of all that they need, for marchkit_libraries.
set -euo pipefail
third_party="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../third_party"
# shellcheck source=third_party/common.sh
source "$third_party/common.sh"

readonly usage="bazel run @marchkit//toolchain:lock_libraries -- NAME.lock [--glibc=VERSION] \
[--platform=linux-aarch64] PACKAGE[=VERSION]..."
[[ "${1-}" == *.lock && $# -gt 1 ]] || die "expected the lock's path, and then packages." "run $usage"
readonly lock="$1"
shift
[[ -d "$(dirname "$lock")" ]] || die "there is no folder $(dirname "$lock")." "make it, or name another lock."

# The C++ runtime is the toolchain's, so a library must not need a later one. Its package is left out.
extra=("libstdcxx<16")
# X11's packages do not depend on the headers that their own include.
[[ " ${*,,}" != *" xorg-lib"* ]] || extra+=(xorg-xorgproto)
text="$(bash "$third_party/conda/lock.sh" --with-dependencies "${@,,}" "${extra[@]}")"
{
  printf '# Written by: bazel run @marchkit//toolchain:lock_libraries --'
  printf ' %q' "$lock" "$@"
  printf '\n%s\n' "$(grep -vE '^(#|libstdcxx )' <<<"$text")"
} >"$lock.partial"
mv "$lock.partial" "$lock"
echo "Wrote $lock"
