#!/usr/bin/env bash
# Usage: make_seeds.sh GPU_TOOLS FOLDER SOURCE
#
# Writes the fuzzer's first inputs: GPU code in each container and compression, code that dispatches, and packages.
set -euo pipefail
repositories="$PWD/external"
# shellcheck source=tests/tools/audit/gpu_tools.sh
source "$1"
out="$PWD/$2"
seed="$PWD/$3"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
cd "$work"

fatbin plain plain sm_80 compute_80 --compress=false --ident=plain.cu
fatbin lz4 lz4 sm_90a compute_90a --compress-all --compress-mode=speed
fatbin zstd zstd sm_100 compute_100 --compress-all --compress-mode=size
fatbin empty "" sm_75
MORE='.section __nv_relfatbin,"a"; .incbin "lz4"; .section .nvFatBinSegment,"aw"; .long 0, 2; .quad first, 0' \
  embed cuda.o .nv_fatbin plain zstd empty
ld.lld -shared cuda.o -o "$out/seed_cuda.so"

bundle plain plain gfx90a:xnack-
bundle zstd zstd gfx9-4-generic gfx1100 -compress
embed "$out/seed_hip.o" .hip_fatbin zstd plain
ld.lld -shared "$out/seed_hip.o" -o hip.so
llvm-objcopy --strip-sections hip.so "$out/seed_bare.so"
cp sm_90a.cubin "$out/seed.cubin"

wheel "$out/seed_deflated.whl" compression=deflate cuda.o hip.so
wheel "$out/seed_large.whl" compression=store,zip64 cuda.o plain

# One with each kind of dispatch, a switch and data among its code, and packages that hold it.
clang --target=x86_64-linux-gnu -O1 -fPIC -shared -nostdlib -fuse-ld=lld -s "$seed" -o "$out/seed_dispatch.so"
clang --target=aarch64-linux-gnu -O1 -fPIC -shared -nostdlib -fuse-ld=lld -s -xc - -o "$out/seed_arm.so" <<'END'
long getauxval(long), flag, words[8];
static int wide(int x) {
  __asm__ volatile("adr x1, 1f; ldr x1, [x1]; b 2f; 1: .quad -2; 2: .inst 0x4e809400");
  return x;
}
static int plain(int x) {
  switch (x) { case 1: flag++; case 2: words[1]++; case 3: words[x]++; case 5: x++; }
  return x;
}
static void* resolve(void) { flag = getauxval(16); return flag ? wide : plain; }
int chosen(int) __attribute__((ifunc("resolve")));
int branch(int x) { return flag & 1 ? wide(x) : chosen(x); }
END
cp "$out/seed_dispatch.so" .
for suffix in tar tar.gz tar.xz tar.zst; do bsdtar -caf "$out/seed.$suffix" seed_dispatch.so; done
echo 2.0 >debian-binary
cp "$out/seed.tar.gz" data.tar.gz
llvm-ar rc "$out/seed.deb" debian-binary data.tar.gz
