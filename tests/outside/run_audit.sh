#!/usr/bin/env bash
# Usage: run_audit.sh MARCHKIT TEST
#
# Runs a test of the auditor with the pinned Python, and with auditwheel and pyelftools at hand.
set -euo pipefail
PATH="$(third_party/conda/install.sh third_party/conda/python.lock)/bin:$PATH"
MARCHKIT="$(realpath "$1")"
export MARCHKIT PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1 PYTHONPATH=""
while read -r hash file; do
  PYTHONPATH+="${PYTHONPATH:+:}$(tests/outside/fetch_wheel.sh "$file" "$hash")/files"
done < <(grep -v '^#' tests/outside/auditwheel.lock)
exec python "$2"
