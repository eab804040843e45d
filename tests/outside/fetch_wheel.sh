#!/usr/bin/env bash
# Usage: fetch_wheel.sh FILE SHA256
#
# Downloads the wheel named FILE into the user's cache, unless it is there, and prints the folder.
# That holds the wheel, and its contents in `files`. The `python` on PATH needs pip.
set -euo pipefail
# shellcheck source=third_party/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../third_party/common.sh"

readonly file="$1" expected="$2"
IFS=- read -r name version python abi platforms <<<"${file%.whl}"

download() {
  echo "$name==$version --hash=sha256:$expected" >pin
  python -m pip download --quiet --disable-pip-version-check --no-cache-dir --no-deps --only-binary=:all: \
    --ignore-requires-python --python-version "${python##*[a-z]}" --abi "$abi" --platform "${platforms%%.*}" \
    --require-hashes --requirement pin --dest out >&2 ||
    die "pip could not fetch $file; its reason is above." \
      "check the network, or set PIP_INDEX_URL to a mirror that has it."
  python -m zipfile --extract "out/$file" out/files
}

folder="$cache/wheels/$name-$expected"
install_once "$folder" download
echo "$folder"
