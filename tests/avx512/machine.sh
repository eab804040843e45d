# shellcheck shell=bash
# Installs the parts of an emulated PC with AVX-512, which QEMU lacks: Bochs, a
# BIOS, a boot loader, Linux and a shell.

# shellcheck source=third_party/common.sh
source third_party/common.sh
readonly top="$PWD" fetch="$PWD/third_party/debian/fetch.sh"

# Debian's own build of Bochs needs GTK, and carries a debugger that slows it.
# Version 2.7 will not do: it rounds ties to f16 away from zero.
build_bochs() {
  cp -R "$(bash "$fetch" trixie bochs_3.0+dfsg.orig.tar.xz \
    78f6c73d4a6472d5130a87ab9dc306d02c7c71ed8e25b3a8ef642e2a7acd282b bochs-3.0)" source
  (
    cd source &&
      sh configure CC="$PWD/../toolchain/bin/cc" CXX="$PWD/../toolchain/bin/c++" \
        CFLAGS=-O2 CXXFLAGS="-O2 -std=gnu++14" --with-nogui --disable-plugins --disable-docbook \
        --disable-readline --enable-x86-64 --enable-avx --enable-evex --enable-pci --enable-cdrom \
        --enable-repeat-speedups --enable-fast-function-calls &&
      make -j "$(nproc)" bochs
  ) >log 2>&1 || die "Bochs did not build: $(tail log)" "see its message."
  mv source/bochs out/
}

# take SUITE FILE SHA256 MEMBER
take() {
  local folder
  folder="$(bash "$fetch" "$@")"
  cp "$folder/${4##*/}" out/
}

# assemble_machine EXPORTER
assemble_machine() {
  mkdir out
  take trixie bochsbios_3.0+dfsg-1_all.deb \
    13f8f4bdd9bb5c07378b7e39042cb631ebdd41d00b0f1a3091caab17ca946a5b usr/share/bochs/BIOS-bochs-latest
  take trixie vgabios_0.8a+ds-2_all.deb \
    921cca705c76139df423782979c3e4fe93a246ae3adc143ba17a321decf3544b usr/share/vgabios/vgabios.bin
  take bookworm isolinux_3%3a6.04~git20190206.bf6db5b4+dfsg1-3_all.deb \
    cb14af88adc2c3844976cd2de61571d2af94d2fb65c277fe4acf3dc8a5d25aae usr/lib/ISOLINUX/isolinux.bin
  take bookworm syslinux-common_3%3a6.04~git20190206.bf6db5b4+dfsg1-3_all.deb \
    f7e4ead7fdfe5cb6117d8d2485d75e53570a8cf680c81a432f92c1774f878875 usr/lib/syslinux/modules/bios/ldlinux.c32
  take bookworm busybox-static_1%3a1.35.0-4+deb12u1+b1_amd64.deb \
    3d3fdbe91d4660c873e14b092c213fe81c1da6362daa236eb25d0171eb108744 bin/busybox
  take bookworm linux-image-6.1.0-50-cloud-amd64_6.1.176-1_amd64.deb \
    efe19f605b6f54a8352e68d85a629abb2d30b72a085faef603a9152590baa791 boot/vmlinuz-6.1.0-50-cloud-amd64
  mv out/vmlinuz-* out/vmlinuz
  local toolchain="$PWD/toolchain"
  (cd "$top" && "$1" "$toolchain")
  build_bochs
}
