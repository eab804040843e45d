#!/usr/bin/env bash
# Runs a rank with a MARCHKIT_CPU of its own.
cpus=(x86-64 sandybridge ivybridge haswell)
MARCHKIT_CPU="${cpus[${OMPI_COMM_WORLD_RANK:-$PMI_RANK}]}" exec "$@"
