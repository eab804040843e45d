#!/bin/sh
echo "marchkit: the chosen LLVM @MAJOR@ has no @NAME@ that runs." >&2
echo "  Fix: give llvm a tools_lock, from @marchkit//toolchain:lock_llvm --tools, or use an LLVM with it." >&2
exit 1
