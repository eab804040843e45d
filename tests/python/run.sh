#!/usr/bin/env bash
# Usage: run.sh LOCK WHEEL TEST [EXTENSION]
#
# Installs the wheel with pip, and runs a test file with the packages of the lock, which is conda's or
# pip's. EXTENSION takes the place of the wheel's own. If $ISOLATE is set, that program starts Python.
set -euo pipefail
# shellcheck source=third_party/common.sh
source third_party/common.sh
python="$(third_party/conda/install.sh third_party/conda/python.lock)/bin/python"
install=("$python" -m pip install --quiet --no-compile --no-cache-dir --root-user-action=ignore --no-deps)
export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1 WHEEL="$2"
site="$TEST_TMPDIR/site"
"${install[@]}" --no-index --target "$site" "$WHEEL"
if (($# > 3)); then cp "$4" "$site/marchkit_ml/_native.abi3.so"; fi

if [[ "$1" == */conda/* ]]; then
  python="$(third_party/conda/install.sh "$1")/bin/python"
else
  packages="$cache/wheels/$(basename "$1" .lock)-$(sha256 <"$1")"
  install_once "$packages" "${install[@]}" --compile --require-hashes --requirement "$PWD/$1" --target out
  site+=":$packages"
fi
PYTHONPATH="$site" exec ${ISOLATE:+"$ISOLATE"} "$python" "$3"
