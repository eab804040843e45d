#!/usr/bin/env bash
# Usage: boot.sh EXPORTER FILE...
#
# Boots Linux on an emulated Skylake-X with these programs and libraries. It runs
# guest.sh, whose verdict comes back over the serial port.
set -euo pipefail
# shellcheck source=tests/avx512/machine.sh
source tests/avx512/machine.sh

machine="$cache/bochs/$(sha256 <tests/avx512/machine.sh)"
install_once "$machine" assemble_machine "$1"
shift
bsdtar="$(bash third_party/conda/install.sh third_party/conda/archiver.lock)/bin/bsdtar"

mkdir -p "$TEST_TMPDIR"/{disc,root/{bin,lib64}}
for file; do
  [[ "$file" == *.so.* ]] && folder=lib64 || folder=bin
  cp -f "$file" "$TEST_TMPDIR/root/$folder"
done
cd "$TEST_TMPDIR"
cp "$machine/busybox" root/bin
cp "$machine"/{isolinux.bin,ldlinux.c32,vmlinuz} disc
"$bsdtar" --create --format newc --file disc/initrd -C root .

# Linux turns AVX off if Bochs gives it the wrong size for XSAVEC. The last two save time.
cat >disc/isolinux.cfg <<END
default linux
label linux
kernel vmlinuz
append initrd=initrd console=ttyS0,115200 quiet clearcpuid=xsavec,xsaves mitigations=off \
cryptomgr.notests rdinit=/bin/busybox -- sh /bin/guest.sh
END
"$bsdtar" --create --format iso9660 --file disc.iso -C disc \
  --options boot=isolinux.bin,boot-type=no-emulation,boot-load-size=4,boot-info-table .

cat >bochsrc <<END
cpu: model=corei7_skylake_x, ips=50000000, reset_on_triple_fault=0
memory: guest=256, host=256
romimage: file="$machine/BIOS-bochs-latest", options=fastboot
vgaromimage: file="$machine/vgabios.bin"
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
speaker: enabled=0
panic: action=fatal
END
touch serial.txt
# It exits with 1 when the guest powers off, and it ignores SIGTERM.
timeout --signal=KILL 1800 "$machine/bochs" -q -f bochsrc </dev/null >bochs.log 2>&1 || true
cat serial.txt
grep -q '^guest: 0 failed' serial.txt || {
  tail bochs.log
  exit 1
}
