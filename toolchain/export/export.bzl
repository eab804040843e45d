"""A program that copies the configuration's toolchain into a folder, for other build systems."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("//toolchain/cpu:architectures.bzl", "HOST")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")
load("//toolchain/support:plan.bzl", "plan_text")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")
load(":flags.bzl", "CXX_RUNTIME_FOLDER", "configuration_files")

visibility("private")

_LINKS = {"ar": "llvm-ar", "llvm-ranlib": "llvm-ar", "nm": "llvm-nm", "ranlib": "llvm-ar", "strip": "llvm-strip"}

def _write(ctx, name, text):
    file = ctx.actions.declare_file("%s.files/%s" % (ctx.label.name, name))
    ctx.actions.write(file, text)
    return file

def _toolchain_export_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    sysroot = ctx.attr._sysroot[SysrootInfo]
    llvm = ctx.file._clang.owner.workspace_root

    files = {"bin/clang": ctx.file._clang, "libexec/ld.lld": ctx.executable.linker}
    files |= {"lib/" + file.basename: file for file in ctx.files._openmp}
    guards = {}
    for key, objects in {"library_guard": ctx.files._library_guard, "program_guard": ctx.files._program_guard}.items():
        for file in objects:
            guards[key] = "lib/" + file.basename
            files[guards[key]] = file
    files |= {path: target.files.to_list()[0] for target, path in ctx.attr.copies.items()}
    runtime = ctx.attr._cxx_runtime[CxxRuntimeInfo]
    places = ({runtime.folder: CXX_RUNTIME_FOLDER} if runtime.folder else {}) | {sysroot.root: "sysroot"}
    for file in toolchain.all_files.to_list():
        for root, folder in (places | {llvm: ""}).items():
            if file.path.startswith(root + "/"):
                files[(folder + file.path.removeprefix(root)).removeprefix("/")] = file
                break
    for path, text in configuration_files(ctx, toolchain, places, ctx.attr._cpu[CpuInfo], guards, runtime).items():
        files[path] = _write(ctx, path, text)
    for template in ctx.files.templates:
        files[template.basename] = ctx.actions.declare_file("%s.files/%s" % (ctx.label.name, template.basename))
        ctx.actions.expand_template(template = template, output = files[template.basename], substitutions = {
            "@ARCHITECTURE@": sysroot.system.architecture.name,
            "@CPU@": ctx.attr._cpu[CpuInfo].cpu,
            "@GLIBC@": sysroot.system.glibc,
            "@HOST@": HOST.name,
        })

    entries = [("compiler", ctx.executable.compiler.short_path)]
    for link, target in _LINKS.items():
        entries += [("link", "bin/" + link), ("to", target)]
    for path, file in files.items():
        entries += [("file", path), ("from", file.short_path)]
    plan = _write(ctx, "plan", plan_text(entries))

    # `bazel run` starts it in the runfiles, where short paths hold.
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(
        script,
        '#!/bin/sh\nexec "%s" "%s" "$@"\n' % (ctx.executable.installer.short_path, plan.short_path),
        is_executable = True,
    )
    return [DefaultInfo(
        executable = script,
        runfiles = ctx.runfiles(files.values() + [plan, ctx.executable.compiler, ctx.executable.installer]),
    )]

toolchain_export = rule(
    implementation = _toolchain_export_impl,
    attrs = {
        # The three programs run where Clang does, whatever the toolchain is for.
        "compiler": attr.label(executable = True, cfg = "exec"),
        "copies": attr.label_keyed_string_dict(allow_files = True, doc = "Files, and their paths in the folder."),
        "installer": attr.label(executable = True, cfg = "exec"),
        "linker": attr.label(executable = True, cfg = "exec"),
        "templates": attr.label_list(allow_files = True),
        "_clang": attr.label(default = "@marchkit_llvm//:bin/clang", allow_single_file = True),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_cxx_runtime": attr.label(default = "//toolchain/runtime/cxx"),
        "_library_guard": attr.label(default = "//toolchain/runtime:guard_for_library"),
        "_openmp": attr.label(default = "@marchkit_llvm//:openmp_library"),
        "_program_guard": attr.label(default = "//toolchain/runtime:guard_for_program"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
    executable = True,
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)
