#!/usr/bin/env bash
# Usage: run.sh WHEEL TEST
#
# Installs the wheel into a fresh virtual environment, and runs a test file with that, CMake, Meson
# and Ninja on PATH. pip then sees only the pinned packages.
set -euo pipefail
# shellcheck source=third_party/common.sh
source third_party/common.sh
bin="$(third_party/conda/install.sh third_party/conda/build_systems.lock)/bin"
lock="$PWD/tests/pip/requirements.lock"

download() {
  "$bin/python" -m pip download --quiet --no-cache-dir --require-hashes --requirement "$lock" --dest out
}

export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONPYCACHEPREFIX="$TEST_TMPDIR/bytecode"
packages="$cache/wheels/requirements-$(sha256 <"$lock")"
install_once "$packages" download
export PIP_NO_INDEX=1 PIP_FIND_LINKS="$packages" TMPDIR="$TEST_TMPDIR"
environment="$TEST_TMPDIR/an environment"
"$bin/python" -m venv --without-pip "$environment"
"$bin/python" -m pip --python "$environment/bin/python" install --quiet --no-compile "$1" setuptools
# The package's script names a Python at a prefix that does not exist.
sed "1c#!$bin/python" "$bin/meson" | install /dev/stdin "$environment/bin/meson"
PATH="$environment/bin:$bin:$PATH" exec python "$2" --verbose
