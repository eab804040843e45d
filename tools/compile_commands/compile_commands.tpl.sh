#!/usr/bin/env bash
# Writes compile_commands.json at the top of the workspace, for the targets named
# or else for //..., and for what they depend on.
set -euo pipefail
convert="$(readlink -f '@CONVERTER@')"
workspace="${BUILD_WORKSPACE_DIRECTORY:?start this with bazel run}"
cd "$BUILD_WORKING_DIRECTORY"

bazel=bazel
if [[ -x "$workspace/tools/bazel" ]]; then bazel="$workspace/tools/bazel"; fi
bazel="${BAZEL:-$bazel}"
command -v "$bazel" >/dev/null || { echo "There is no $bazel. Set BAZEL to the one that you use." >&2 && exit 1; }

# The checks of layering would only name maps that have not been built.
options=(--features=-compiler_param_file --features=-layering_check --host_features=-layering_check)
targets=()
previous=""
for word in "$@"; do
  if [[ "$word" == -* || "$previous" =~ ^(-c|--config|--platforms)$ ]]; then
    options+=("$word")
  else
    targets+=("$word")
  fi
  previous="$word"
done
((${#targets[@]})) || targets=(//...)
quoted="$(printf '"%s" ' "${targets[@]}")"
query="set($quoted)"
# Unlike build, a query's wildcard takes in manual targets, which may fetch much.
if [[ "$quoted" =~ (\.\.\.|:all|:\*)\" ]]; then
  query="($query except attr(tags, '[\[ ]manual[],]', $query))"
fi

scratch="$(mktemp -d "$workspace/.compile_commands.XXXXXX")"
trap 'rm -rf "$scratch"' EXIT
"$bazel" aquery "${options[@]}" --output=jsonproto --noinclude_artifacts \
  "mnemonic('CppCompile|GpuCompile', deps($query))" >"$scratch/actions.json"

# Makes generated sources and headers. An editor is needed most when the build is broken.
"$bazel" build "${options[@]}" --keep_going --show_result=0 --remote_download_outputs=all \
  --output_groups=compilation_prerequisites_INTERNAL_ "${targets[@]}" || true

# Bazel 8's `info` fails if a .bazelrc names a platform in another module.
execroot="$("$bazel" info "${options[@]}" --platforms= execution_root)"
"$convert" "$scratch/actions.json" "$workspace" "$execroot" "$scratch/out"
mv "$scratch/out" "$workspace/compile_commands.json"
echo "Wrote $workspace/compile_commands.json"
