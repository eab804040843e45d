#!/bin/sh
# Usage: pinned_mpiexec.sh MPIEXEC ARGUMENT...
#
# Open MPI looks for its files where it was installed, unless it is told where they are now.
set -eu
mpiexec="$(readlink -f "$1")"
shift
prefix="${mpiexec%/bin/mpiexec}"
OPAL_PREFIX="$prefix" PMIX_PREFIX="$prefix" PRTE_PREFIX="$prefix" exec "$mpiexec" "$@"
