#!/usr/bin/env bash
# Writes server.lock and worker.lock again. It needs a host whose apt has a Debian mirror.
set -euo pipefail
here="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"
conda="$here/../../../third_party/conda"
python="$("$conda/install.sh" "$conda/python.lock")/bin/python"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Later releases need a PostgreSQL server.
"$python" -m venv venv
venv/bin/pip download --quiet --only-binary=:all: --dest wheels buildgrid==0.2.53
{
  echo "# Written by tools/dev/remote/lock.sh."
  for wheel in wheels/*.whl; do
    IFS=- read -r name version _ <<<"${wheel##*/}"
    echo "$name==$version --hash=sha256:$(sha256sum <"$wheel" | cut -d ' ' -f 1)"
  done
} >server.lock

# shellcheck source=third_party/common.sh
source "$conda/../common.sh"
# shellcheck source=third_party/debian/mirror.sh
source "$conda/../debian/mirror.sh"
find_mirror "the worker's packages"
echo "deb [trusted=yes arch=amd64] $mirror forky main" >sources.list
mkdir -p lists/partial archives/partial
apt=(apt-get -qq -o APT::Sandbox::User=root -o Debug::NoLocking=1 -o Acquire::Languages=none
  -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$PWD/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$PWD")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends buildbox bash coreutils dash
(cd archives && sha256sum -- *.deb) >worker.lock

mv server.lock worker.lock "$here"
