#!/usr/bin/env bash
# Usage: tools/dev/local_registry.sh FOLDER >> .bazelrc
#
# Makes a Bazel registry in FOLDER that holds the last commit, from the files in .bcr, and prints the option
# that uses it. That option replaces Bazel's default, so add a --registry for the other modules after it.
set -euo pipefail
root="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
# shellcheck source=third_party/common.sh
source "$root/third_party/common.sh"

(($# == 1)) || die "expected one folder." "run tools/dev/local_registry.sh FOLDER >> .bazelrc"
folder="$(realpath -m "$1")"
[[ ! -e "$folder" ]] || die "$folder exists." "name a new folder."
[[ "$folder" =~ ^[[:alnum:]/._+-]+$ ]] || die "$folder cannot be part of a URL as it is." \
  "name a folder of letters, digits and ._+-"
archive="$("$root/tools/dev/source_archive.sh" "$folder")"
version="$(basename "$archive" -source.tar.gz)"
version="${version#marchkit-}"
integrity="sha256-$(printf %b "$(sha256 <"$archive" | sed 's/../\\x&/g')" | base64)"

module="$folder/modules/marchkit"
mkdir -p "$module/$version"
echo '{}' >"$folder/bazel_registry.json"
cp "$root/MODULE.bazel" "$root/.bcr/presubmit.yml" "$module/$version"
sed "s|\"versions\": \[\]|\"versions\": [\"$version\"]|" "$root/.bcr/metadata.template.json" >"$module/metadata.json"
sed -e "s|https://.*/{TAG}|file://$folder|" -e "s|{VERSION}|$version|" \
  -e "s|\"integrity\": \"\"|\"integrity\": \"$integrity\"|" "$root/.bcr/source.template.json" \
  >"$module/$version/source.json"
echo "common --registry=file://$folder"
