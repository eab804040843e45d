"""`marchkit audit` as a Bazel test."""

load("@bazel_skylib//lib:shell.bzl", "shell")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")
load("//tools/release:cc_release.bzl", "ReleaseInfo")
load(":cpu_limit.bzl", "cpu_limit")

visibility("//")

def _audited_files(ctx, target):
    files = target[ReleaseInfo].unstripped if ReleaseInfo in target else target[DefaultInfo].files.to_list()
    if not files:
        fail("%s: %s builds no file to audit. Name a program or library that uses it." % (ctx.label, target.label))
    return files

def _underlinked(target):
    """Returns the shared library that cc_library makes beside its archive, which names no dependency."""
    files = target[DefaultInfo].files.to_list()
    archives = [file for file in files if file.extension in ["a", "lo"]]
    stems = [file.basename.removesuffix("." + file.extension).removesuffix(".pic") for file in archives]
    return [file for file in files if not file.is_source and file.basename.removesuffix(".so") in stems]

def _portability_test_impl(ctx):
    files = [file for target in ctx.attr.targets for file in _audited_files(ctx, target)]
    sysroot = ctx.attr._sysroot[SysrootInfo]

    # An archive that is built with the polyfills leaves them for its link.
    has_objects = any([file.extension in ["a", "lo", "o"] for file in files])
    if has_objects and ctx.attr._polyfills[config_common.FeatureFlagInfo].value == "1":
        files += [file for file in ctx.files._link_files if file.basename == "libmarchkit_polyfills.a"]
    command = [ctx.executable._marchkit.short_path, "audit", "--abi=" + (ctx.attr.abi or sysroot.system.abi)]
    command.append("--cpu=" + (ctx.attr.cpu or cpu_limit(ctx.attr._cpu[CpuInfo])))
    command += ["--gpu=" + gpu for gpu in ctx.attr.gpus]
    command += ["--allow=" + pattern for pattern in ctx.attr.allow]
    command += ["--allow-file=" + file.short_path for file in ctx.files.allow_files]
    command += ["--provided=" + pattern for pattern in ctx.attr.provided]
    command += ["--trust-dispatch"] if ctx.attr.trust_dispatch else []
    command += ["--trust-unchecked"] if ctx.attr.trust_unchecked else []
    command += ["--underlinked=./" + file.short_path for target in ctx.attr.targets for file in _underlinked(target)]
    command += ["./" + file.short_path for file in files]
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        script,
        '#!/bin/sh\nexec %s "$@"\n' % " ".join([shell.quote(word) for word in command]),
        is_executable = True,
    )

    # The targets' runfiles hold the shared libraries that they load.
    runfiles = ctx.runfiles(files + ctx.files.allow_files + [ctx.executable._marchkit])
    for target in ctx.attr.targets:
        theirs = target[ReleaseInfo].runfiles if ReleaseInfo in target else [target[DefaultInfo].default_runfiles]
        runfiles = runfiles.merge_all(theirs)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

portability_test = rule(
    doc = "Fails when a target needs more than a CPU and an ABI offer, or has no code for a GPU.",
    implementation = _portability_test_impl,
    attrs = {
        "abi": attr.string(doc = "As for `--abi`. By default the build's own."),
        "allow": attr.string_list(
            doc = "Patterns of functions that may use more than `cpu`, and of modules that may lack `gpus`.",
        ),
        "allow_files": attr.label_list(allow_files = True, doc = "Files of such patterns."),
        "cpu": attr.string(doc = "As for `--cpu`. By default the build's own."),
        "gpus": attr.string_list(doc = "As for `--gpu`. By default GPU code is reported, and not judged."),
        "provided": attr.string_list(doc = "Patterns of the libraries and symbols that the host process supplies."),
        "targets": attr.label_list(
            mandatory = True,
            allow_empty = False,
            allow_files = True,
            doc = "Programs, libraries or prebuilt files.",
        ),
        "trust_dispatch": attr.bool(doc = "As `--trust-dispatch`."),
        "trust_unchecked": attr.bool(doc = "As `--trust-unchecked`."),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_link_files": attr.label(default = "//toolchain/sysroot:link_files"),
        # Built for the baseline, so that it audits code that this machine cannot run.
        "_marchkit": attr.label(default = "//tools/marchkit:marchkit_tool", executable = True, cfg = "exec"),
        "_polyfills": attr.label(default = "//toolchain/settings:polyfills"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
    test = True,
)
