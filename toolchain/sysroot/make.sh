#!/usr/bin/env bash
# Usage: make.sh PACKAGES LLVM_BIN RECIPE
#
# Makes a sysroot in the current folder, from the installed lock in PACKAGES. Both Bazel and
# `marchkit toolchain` run this. The recipe, from recipe.bzl, is a list of calls of these functions.
set -euo pipefail
export LC_ALL=C
readonly packages="$1" bin="$2" overlay="${BASH_SOURCE[0]%/*}/overlay"
flags=() objects=()

# copy_into FOLDER SOURCE...
copy_into() {
  mkdir -p "$1"
  cp -RL "${@:2}" "$1"
}

# take_glibc TRIPLE LIBRARY_FOLDER LOADER
#
# Takes the libraries by soname, and what -l and the driver look for. Locales, character
# sets and programs, most of the package, are not needed.
take_glibc() {
  local from="$packages/$1/sysroot" file files=()
  copy_into usr "$from/usr/include"
  copy_into "$2" "$from/$2"/*.so.*
  for file in "$from/usr/$2"/*; do
    [[ -d "$file" ]] || files+=("$file")
  done
  copy_into "usr/$2" "${files[@]}"
  [[ -e "$3" ]] || copy_into "${3%/*}" "$from/$3"
}

# take_cxx_runtime FOLDER
take_cxx_runtime() {
  local from="$packages/$1" archives=(libgcc.a libgcc_eh.a libstdc++.a libstdc++exp.a libstdc++fs.a)
  copy_into "$1" "$from"/{crt*,include} "${archives[@]/#/"$from/"}"
  # These get a folder of their own, so that by default even -lstdc++ links statically.
  copy_into shared "$from"/{libgcc_s.so.1,libstdc++.so.6}
  # Debug information is four fifths of these libraries. It refers to sources that users
  # do not have, and would be copied into every program.
  "$bin/llvm-strip" --strip-debug "${archives[@]/#/$1/}" shared/*
}

# take_unwinder FOLDER LIBRARY_FOLDER
take_unwinder() {
  [[ -e "$2/libgcc_s.so.1" ]] || copy_into "$2" "$packages/$1/libgcc_s.so.1"
}

# set_flags FLAG...
set_flags() {
  flags=("$@")
}

# compile PATTERN...
#
# Compiles the sources side by side, and sets `objects` for the functions below.
compile() {
  local pattern source compiler compilers=() status=0
  objects=()
  for pattern in "$@"; do
    for source in "$overlay"/$pattern; do
      "$bin/clang" "${flags[@]}" -c "$source" &
      compilers+=("$!")
      source="${source##*/}"
      objects+=("${source%.*}.o")
    done
  done
  for compiler in ${compilers[@]+"${compilers[@]}"}; do
    wait "$compiler" || status=$?
  done
  return "$status"
}

# copy PATH SOURCE
copy() {
  # An existing file may be a copy of a link to a library.
  rm -rf "$1"
  mkdir -p "${1%/*}"
  if [[ "$2" == /* ]]; then cp -RL ".$2" "$1"; else cp -RL "$overlay/$2" "$1"; fi
  chmod -R u+w,a-x,a+X "$1"
}

# apply_hunk FILE LINE OLD NEW
#
# Replaces the first OLD from about that line on. An earlier patch may have moved it a little.
apply_hunk() {
  local start=$(($2 > 20 ? $2 - 20 : 1)) head text before
  IFS= read -rd '' head < <(head -n $((start - 1)) "$1") || true
  IFS= read -rd '' text < <(tail -n "+$start" "$1") || true
  if [[ "$text" != *"$3"* ]]; then
    printf 'A patch does not fit %s, which lacks these lines near line %s:\n%s' "$1" "$2" "$3" >&2
    exit 1
  fi
  before="${text%%"$3"*}"
  printf %s "$head$before$4${text:${#before}+${#3}}" >"$1"
}

# apply_patches FOLDER PATTERN
#
# The host need not have `patch`.
apply_patches() {
  local patch line file="" number=0 old="" new=""
  for patch in "$overlay"/$2; do
    while IFS= read -r line; do
      if [[ "$line" == @@* || "$line" == "--- a/"* ]]; then
        [[ -z "$old" ]] || apply_hunk "$1/$file" "$number" "$old" "$new"
        old="" new=""
        if [[ "$line" =~ \+([0-9]+), ]]; then number="${BASH_REMATCH[1]}"; fi
      elif [[ "$line" == "+++ b/"* ]]; then
        file="${line#+++ b/}"
      else
        [[ "$line" == +* ]] || old+="${line:1}"$'\n'
        [[ "$line" == -* ]] || new+="${line:1}"$'\n'
      fi
    done < <(sed -n '/^--- a\//,$p' "$patch" && echo @@)
  done
}

# run_sed PATH SCRIPT
run_sed() {
  sed -i -f "$overlay/$2" "$1"
}

# replace PATH
replace() {
  mv "${objects[0]}" "$1"
}

# add ARCHIVE [OLD_SUFFIX]
add() {
  (($# == 1)) || "$bin/llvm-ar" dD "$1" "${objects[@]/%.o/$2}"
  "$bin/llvm-ar" rcD "$1" "${objects[@]}"
  rm "${objects[@]}"
}

# edit ARCHIVE MEMBER [OLD=NEW]...
edit() {
  local archive="$1" member="$2"
  shift 2
  "$bin/llvm-ar" x "$archive" "$member"
  (($# == 0)) || "$bin/llvm-objcopy" "$member" "${@/#/--redefine-sym=}"
  # Of two weak definitions the first wins.
  ((${#objects[@]} == 0)) || "$bin/ld.lld" -r -o "$member" "${objects[@]}" "$member"
  "$bin/llvm-ar" rD "$archive" "$member"
  rm "$member" ${objects[@]+"${objects[@]}"}
}

# shellcheck source=/dev/null
source "$3"
