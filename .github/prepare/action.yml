name: Prepare
description: Restores marchkit's downloads and disk cache, and makes sure of an emulator.

inputs:
  cache:
    description: A name for this job's disk cache.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/cache@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
      with:
        path: |
          ~/.cache/marchkit/conda
          ~/.cache/marchkit/debian
        key: downloads-${{ runner.arch }}-${{ inputs.cache == 'ci' }}-${{ hashFiles('third_party/**') }}
    - uses: actions/cache@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
      with:
        path: ~/.cache/marchkit/disk
        key: disk-${{ inputs.cache }}@${{ github.sha }}
        restore-keys: disk-${{ inputs.cache }}@
    - if: env.MARCHKIT_DEBIAN_MIRROR == ''
      shell: bash
      run: sudo apt-get update && sudo apt-get install --yes qemu-user
