"""A reproducible wheel: of extensions for CPython's stable ABI, or of the kit."""

load("//toolchain/sysroot:info.bzl", "SysrootInfo")
load("//toolchain/sysroot:table.bzl", "BASELINE_GLIBC")
load("//tools/export:kit.bzl", "KitInfo")
load("//tools/marchkit:version.bzl", "VERSION")
load("//tools/release:archiver.bzl", "ARCHIVER_ATTRS")
load("//tools/release:toolchain_facts.bzl", "ToolchainFactsInfo")

visibility("//python")

# The arguments are the output, its path in the wheel, and then a path and a file for each member.
_RECORD = """set -euo pipefail
exec >"$1"
own="$2"
while shift 2 && (($#)); do
  bytes="$(sha256sum <"$2" | cut -c -64 | sed 's/../\\\\x&/g')"
  echo "$1,sha256=$(printf "$bytes" | base64 | tr +/ -_ | tr -d =),$(wc -c <"$2")"
done
echo "$own,,"
"""

_KIT = "marchkit/kit/"

def _declare(ctx, name):
    return ctx.actions.declare_file("%s.parts/%s" % (ctx.label.name, name))

def _licenses(ctx):
    """Returns each licence by its path below licenses/."""
    runtimes = ctx.attr._toolchain_facts[ToolchainFactsInfo].license_files
    named = {}
    for file in ctx.files.license_files:
        repository = file.owner.repo_name
        folder = "" if repository == ctx.label.repo_name else repository.rpartition("marchkit_")[2] + "/"
        named[folder + file.basename] = file
    return named | {"%s/%s" % (name, file.basename): file for name, files in runtimes.items() for file in files}

def _metadata(ctx, licenses):
    out = _declare(ctx, "METADATA")
    ctx.actions.expand_template(template = ctx.file.metadata, output = out, substitutions = {
        "{license_files}": "\n".join(["License-File: " + path for path in licenses]),
        "{name}": ctx.attr.distribution,
        "{python}": ctx.attr.python,
        "{version}": VERSION,
    })
    return out

def _record(ctx, own_path, members):
    out = _declare(ctx, "RECORD")
    ctx.actions.run_shell(
        command = _RECORD,
        arguments = [out.path, own_path] + [word for path, file in members.items() for word in [path, file.path]],
        inputs = members.values(),
        outputs = [out],
        mnemonic = "WheelRecord",
        use_default_shell_env = True,
    )
    return out

def _zip(ctx, name, members, programs):
    # An mtree file gives every attribute, so none comes from the file system.
    lines = ["#mtree", "/set type=file mode=644 uid=0 gid=0 time=946684800 nlink=1"]
    for path, file in members.items():
        lines.append("%s contents=%s%s" % (path, file.path, " mode=755" if path in programs else ""))
    mtree = _declare(ctx, "mtree")
    ctx.actions.write(mtree, "\n".join(lines) + "\n")
    out = ctx.actions.declare_file(name)
    ctx.actions.run(
        executable = ctx.file._bsdtar,
        arguments = ["--create", "--format=zip", "--file", out.path, "@" + mtree.path],
        # A zip file holds local times.
        env = {"TZ": "UTC0"},
        inputs = members.values() + [mtree],
        tools = ctx.files._archiver,
        outputs = [out],
        mnemonic = "Wheel",
    )
    return out

def _wheel_impl(ctx):
    system = ctx.attr._sysroot[SysrootInfo].system
    tag = "%s-manylinux_%s_%s" % (
        "py3-none" if ctx.attr.kit else "cp%s-abi3" % ctx.attr.python.replace(".", ""),
        # The kit's programs are built as tools, which the configuration's glibc does not concern.
        (BASELINE_GLIBC if ctx.attr.kit else system.glibc).replace(".", "_"),
        system.architecture.name,
    )
    stem = "%s-%s" % (ctx.attr.distribution.replace("-", "_"), VERSION)
    info = stem + ".dist-info/"
    description = _declare(ctx, "WHEEL")
    ctx.actions.write(description, "Wheel-Version: 1.0\nGenerator: marchkit\nRoot-Is-Purelib: false\nTag: %s\n" % tag)

    licenses = _licenses(ctx)
    members = {file.owner.name: file for file in ctx.files.srcs}
    members |= {path: target.files.to_list()[0] for target, path in ctx.attr.extensions.items()}
    kit = ctx.attr.kit[KitInfo].files if ctx.attr.kit else {}
    members |= {_KIT + path: file for path, file in kit.items()}
    members |= {info + "entry_points.txt": file for file in ctx.files.entry_points}
    members |= {info + "licenses/" + path: file for path, file in licenses.items()}
    members |= {info + "METADATA": _metadata(ctx, licenses), info + "WHEEL": description}
    members[info + "RECORD"] = _record(ctx, info + "RECORD", members)
    programs = [_KIT + path for path in kit if path.startswith("bin/")]
    return [DefaultInfo(files = depset([_zip(ctx, "%s-%s.whl" % (stem, tag), members, programs)]))]

wheel = rule(
    implementation = _wheel_impl,
    attrs = ARCHIVER_ATTRS | {
        "distribution": attr.string(mandatory = True),
        "entry_points": attr.label(allow_single_file = True),
        "extensions": attr.label_keyed_string_dict(doc = "Shared libraries, and the path of each in the wheel."),
        "kit": attr.label(providers = [KitInfo]),
        "license_files": attr.label_list(allow_files = True, doc = "Those of the toolchain's runtimes are added."),
        "metadata": attr.label(mandatory = True, allow_single_file = True, doc = "The template of METADATA."),
        "python": attr.string(mandatory = True, doc = "The oldest version, such as 3.11."),
        "srcs": attr.label_list(allow_files = True, doc = "Each keeps the path that it has in its Bazel package."),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
        "_toolchain_facts": attr.label(default = "//tools/release:toolchain_facts"),
    },
)
