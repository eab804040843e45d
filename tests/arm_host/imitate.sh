#!/usr/bin/env bash
# Usage: imitate.sh COMMAND...
#
# Runs a command in the root of a scratch copy of the checkout, on an x86-64 machine that passes for an Arm host. It
# changes that copy. The rest happens in namespaces of its own, which need Linux 6.7.
#
# `uname` and Bazel say aarch64, so whatever marchkit builds for the host, or takes from Debian, is Arm code. The kernel
# runs that with QEMU. The packages from conda-forge, Bazel and Clang among them, stay those for x86-64.
set -euo pipefail

if [[ "$1" != --inside ]]; then
  exec unshare --user --map-root-user --mount "$BASH" "$0" --inside "$@"
fi
shift
[[ ! -e .git ]] || { echo "imitate.sh: run this in a copy of the checkout without .git." >&2 && exit 2; }

pin() { sed -n "s/^ *$1 \"\\(.*\\)\",\\?$/\\1/p" tools/emulate/qemu.bzl; }
file="$(pin '_FILE =')"
qemu="$(third_party/debian/fetch.sh "$(pin '_SUITE =')" "${file/\{\}/amd64}" "$(pin '"amd64":')" usr/bin/qemu-aarch64)"
glibc="$(third_party/debian/fetch.sh trixie libc6-arm64-cross_2.41-11cross1_all.deb \
  82cd3a0c6754d36cb5a7acbd9fa64c38080a681608c41165736dc88438acfc71 usr/aarch64-linux-gnu/lib)"

scratch="$(mktemp -d)"
mount -t tmpfs none "$scratch"
mkdir -p "$scratch"/{bin,binfmt,lib/aarch64-linux-gnu}
cp -R "$glibc/." "$scratch/lib/aarch64-linux-gnu"
ln -s aarch64-linux-gnu/ld-linux-aarch64.so.1 "$scratch/lib"
mount -t overlay none -o "lowerdir=$scratch/lib:/usr/lib" /usr/lib

# The start of a little-endian, 64-bit ELF program or library for Arm, and which of its bits count.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
mount -t binfmt_misc none "$scratch/binfmt"
echo ":arm:M::$magic:$mask:$qemu/qemu-aarch64:PF" >"$scratch/binfmt/register"

printf '#!/bin/sh\n%q "$@" | sed s/x86_64/aarch64/g\n' "$(command -v uname)" >"$scratch/bin/uname"
chmod +x "$scratch/bin/uname"
grep -qs os.arch user.bazelrc || echo 'startup --host_jvm_args=-Dos.arch=aarch64' >>user.bazelrc

mkdir -p third_party/conda/linux-aarch64
while read -r name _; do
  [[ "$name" == "#" ]] || cp -n "third_party/conda/$name.lock" third_party/conda/linux-aarch64
done <third_party/conda/host_locks.txt

PATH="$scratch/bin:$PATH" "$@"
