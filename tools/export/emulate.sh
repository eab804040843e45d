#!/usr/bin/env bash
# bin/emulate of an export. QEMU is not part of the export, and is fetched when this first runs.
set -euo pipefail
folder="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../libexec/emulator"
mapfile -t arguments <"$folder/qemu"
# The runner says so if it needs a QEMU and there is none.
qemu="$(bash "$folder/tools/emulate/find_qemu.sh" "${arguments[@]}" </dev/null)" || (($? == 2)) || exit 125
exec "$folder/runner" "$folder" "$folder/plan" "--qemu=$qemu" "$@"
