#!/bin/sh
# Usage: ranks_here.sh MPIEXEC RANKS PROGRAM ARGUMENT...
#
# Starts ranks on this machine, over shared memory, as any user and on any number of
# cores. Each MPI ignores the variables of the other.
set -eu
mpiexec="$1"
ranks="$2"
shift 2

# Open MPI does not start without a home, and Bazel gives tests none.
export HOME="${HOME:-${TEST_TMPDIR:-/}}"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^ofi,openib,tcp,uct,usnic
# Jobs that run side by side would be bound to the same cores. Version 4, then 5.
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none

export HYDRA_LAUNCHER=fork HYDRA_IFACE=lo UCX_TLS=self,sm FI_SOCKETS_IFACE=lo FI_TCP_IFACE=lo

# Every GoogleTest rank would try to remove this one file. mpiexec reports a rank that exits early.
unset TEST_PREMATURE_EXIT_FILE

# A rank that spins while it waits keeps the others from their work.
if [ "$ranks" -gt "$(nproc)" ]; then
  export OMPI_MCA_mpi_yield_when_idle=1 MPIR_CVAR_ENABLE_HEAVY_YIELD=1
fi
exec "$mpiexec" -host "127.0.0.1:$ranks" -n "$ranks" "$@"
