#!/bin/sh
echo "marchkit: the chosen LLVM @MAJOR@ has no @NAME@ that runs." >&2
echo "  Fix: give marchkit's llvm a tools_lock, which lock_llvm.sh --tools writes, or use an LLVM that has it." >&2
exit 1
