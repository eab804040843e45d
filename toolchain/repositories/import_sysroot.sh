#!/usr/bin/env bash
# Usage: import_sysroot.sh ROOT ARCHITECTURE GLIBC LOADER KERNEL_HEADERS
#
# Copies the headers and libraries of a Linux system's tree into the current folder, laid out as
# marchkit's own sysroots are: usr/include, usr/lib64 for the linker, and lib64 for the loader.
set -euo pipefail
shopt -s nullglob dotglob
readonly root="${1%/}" architecture="$2" glibc="$3" loader="$4" kernel_headers="$5"
readonly multiarch="$architecture-linux-gnu"

die() {
  printf 'Your sysroot %s\n' "$*" >&2
  exit 1
}

# Sets `real` to what a path from the root stands for. The tree's links never lead out of it.
resolve() {
  local rest="$1" part target links=0
  real=""
  while [[ -n "$rest" ]]; do
    part="${rest%%/*}"
    rest="${rest:${#part}+1}"
    if [[ "$part" == .. ]]; then
      real="${real%/*}"
    elif [[ -L "$root$real/$part" ]]; then
      ((++links < 40)) || return 1
      target="$(readlink "$root$real/$part")"
      # Bazel puts an archive's folder before its absolute links.
      [[ "$target" != "$root"/* ]] || target="${target#"$root"}"
      [[ "$target" != /* ]] || real=""
      rest="$target/$rest"
    elif [[ -n "$part" && "$part" != . ]]; then
      real+="/$part"
    fi
  done
  [[ -e "$root$real" ]]
}

# copy_tree FROM TO [ANCESTORS]
copy_tree() {
  local real folder link
  resolve "$1" || return 0
  folder="$real"
  if [[ ! -d "$root$folder" ]]; then
    cp -f "$root$folder" "$2"
  elif [[ "${3-}" != *"<$folder>"* ]]; then
    mkdir -p "$2"
    (cd "$root$folder" && find . -type f -print0 | tar --null --files-from=- -cf -) | tar -xf - -C "$2" --no-same-owner
    while IFS= read -r -d '' link; do
      mkdir -p "$(dirname "$2/$link")"
      copy_tree "$folder/$link" "$2/$link" "${3-}<$folder>"
    done < <(find "$root$folder" -type l -printf '%P\0')
  fi
}

copy_headers() {
  copy_tree usr/include usr/include
  [[ -e usr/include/features.h ]] ||
    die "has no usr/include/features.h. Name the folder that holds its usr, with \`strip_prefix\` if it is" \
      "in an archive, and see that it has glibc's files for development. Unpack a package first."
  chmod -R u+w usr/include
  # Debian keeps an architecture's headers apart. The C++ library is marchkit's.
  [[ ! -d "usr/include/$multiarch" ]] || cp -R "usr/include/$multiarch/." usr/include
  rm -rf usr/include/*-linux-gnu usr/include/c++
  local found
  found="2.$(sed -n 's/^# *define[[:space:]]*__GLIBC_MINOR__[[:space:]]*\([0-9]*\).*/\1/p' usr/include/features.h)"
  [[ "$found" != 2. ]] || die "has another C library than glibc, which marchkit needs."
  [[ "$found" == "$glibc" ]] || die "has glibc $found, not $glibc. Correct its \`glibc\`."
}

kernel_version() {
  [[ ! -e "$1/linux/version.h" ]] || sed -n 's/^#define LINUX_VERSION_CODE //p' "$1/linux/version.h"
}

# The overlay needs headers as new as marchkit's. They describe older kernels too.
update_kernel_headers() {
  local theirs
  theirs="$(kernel_version usr/include)"
  ((${theirs:-0} >= $(kernel_version "$kernel_headers"))) ||
    cp -RL "$kernel_headers"/{asm,asm-generic,linux} usr/include
}

copy_libraries() {
  local folder path name to real folders=(usr/lib lib)
  # Beside these, plain lib holds another architecture's libraries, or none.
  for folder in usr/lib64 "usr/lib/$multiarch"; do
    if resolve "$folder/crti.o"; then folders=("$folder" "${folder#usr/}"); fi
  done
  mkdir -p lib64 usr/lib64
  for folder in "${folders[@]}"; do
    resolve "$folder" || continue
    for path in "$root$real"/{*.so.*,*.so,*.a,*.o}; do
      name="${path##*/}"
      to="usr/lib64/$name"
      [[ "$name" != *.so.* ]] || to="lib64/$name"
      if [[ ! -e "$to" ]] && resolve "$folder/$name" && [[ -f "$root$real" ]]; then cp "$root$real" "$to"; fi
    done
  done
  chmod -R u+w lib64 usr/lib64
  [[ -e usr/lib64/crti.o && -e usr/lib64/libc.so && -e "lib64/${loader##*/}" ]] ||
    die "has no crti.o, libc.so and ${loader##*/} for $architecture. Correct its \`architecture\`, or add" \
      "glibc's files for development to it."
  [[ -e "$loader" ]] || install -D "lib64/${loader##*/}" "$loader"
}

# Some of the files are linker scripts, which name others by their old paths. The linker finds a bare name.
mend_scripts() {
  grep -lIZE '^[[:space:]]*(GROUP|INPUT)' usr/lib64/*.{so,a} |
    xargs -0r sed -i -E 's#([ (])/[^ ()*]*/#\1#g'
}

copy_headers
update_kernel_headers
copy_libraries
mend_scripts
