#!/usr/bin/env bash
# Usage: find_qemu.sh NAME SUITE FILE SHA256 ESSENTIAL WANTED
#
# Finds QEMU's user-mode emulator: Debian's static build, or else one on PATH that is good enough.
# It prints a folder of the user's cache, with that program as NAME, and with the words of WANTED
# that it cannot emulate in `lacks`. It exits with 2 if no QEMU has the words of ESSENTIAL.
set -euo pipefail
here="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"
# shellcheck source=third_party/common.sh
source "$here/../../third_party/common.sh"
emulator="$1" essential="$5"
read -ra wanted <<<"$6"

# examine QEMU
# shellcheck disable=SC2329 # install_once calls it.
examine() {
  mkdir out
  if [[ "$1" == "$cache"/* ]]; then cp "$1" "out/$emulator"; else ln -s "$1" "out/$emulator"; fi
  bash "$here/qemu_probe.sh" "$1" "${wanted[@]}" >out/lacks
}

status=0
debian="$(bash "$here/../../third_party/debian/fetch.sh" "$2" "$3" "$4" "usr/bin/$emulator")" || status=$?
((status == 0 || status == 2)) || exit "$status"
for qemu in "${debian:+$debian/$emulator}" "$(command -v "$emulator")" "$(command -v "$emulator-static")"; do
  [[ -n "$qemu" ]] || continue
  qemu="$(realpath -s "$qemu")"
  folder="$cache/qemu/$emulator-$({ stat -Lc '%n %s %Y' "$qemu" && echo "$6"; } | sha256)"
  install_once "$folder" examine "$qemu"
  missing="$(grep -Fx -e "${essential// /$'\n'}" "$folder/lacks" | tr -d + | paste -sd ' ')" || true
  if [[ -z "$missing" ]]; then
    echo "$folder"
    exit
  fi
  echo "$qemu does not run, or cannot emulate: $missing" >&2
done
echo "There is no usable $emulator on PATH either. Set that mirror, or install qemu-user 7.2 or later," \
  "as on Debian 12, Ubuntu 24.04 and Fedora." >&2
exit 2
