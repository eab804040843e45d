#!/usr/bin/env bash
# Usage: tools/dev/source_archive.sh FOLDER
#
# Writes the archive of the last commit that a registry points at into FOLDER, and prints its path.
# Its bytes depend on the commit alone: not on the time, the user, git's settings or the host's gzip.
set -euo pipefail
root="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
# shellcheck source=third_party/common.sh
source "$root/third_party/common.sh"

(($# == 1)) || die "expected one folder." "run tools/dev/source_archive.sh FOLDER"
folder="$(realpath -m "$1")"
cd "$root"
git diff --quiet HEAD -- || die "the checkout differs from its last commit, which is what gets packed." \
  "commit or stash the changes."
version="$(sed -n 's/^    version = "\(.*\)",$/\1/p' MODULE.bazel)"
bsdtar="$(third_party/conda/install.sh third_party/conda/archiver.lock)/bin/bsdtar"

archive="$folder/marchkit-$version-source.tar.gz"
mkdir -p "$folder"
GIT_ATTR_NOSYSTEM=1 git -c core.attributesFile=/dev/null -c core.autocrlf=false -c core.eol=lf -c tar.umask=022 \
  archive --format=tar --prefix="marchkit-$version/" HEAD |
  "$bsdtar" --create --file "$archive" --format=ustar --gzip --options='gzip:!timestamp' @-
echo "$archive"
