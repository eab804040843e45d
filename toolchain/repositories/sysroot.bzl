"""The target's glibc and kernel headers, and the C++ runtime."""

load("//third_party:clients.bzl", "conda_prefix", "copy", "run")
load("//toolchain/sysroot:table.bzl", "describe_system")
load(":origin.bzl", "ORIGIN_ATTRS", "delete_unpacked", "origin_folder")
load(":overlay.bzl", "apply_overlay")

visibility("private")

_GCC_LIBRARIES = ["libgcc.a", "libgcc_eh.a", "libstdc++.a", "libstdc++exp.a", "libstdc++fs.a"]

# These get a folder of their own, so that by default even -lstdc++ links statically.
_SHARED_LIBRARIES = ["libgcc_s.so.1", "libstdc++.so.6"]

def _copy_pinned_glibc(repository_ctx, system, glibc):
    copy(repository_ctx, [glibc.get_child("usr/include")], "usr")

    # The libraries by soname, and what -l and the driver look for. Locales,
    # character sets and programs, most of the package, are not needed.
    libraries = system.library_folder
    by_soname = [path for path in glibc.get_child(libraries).readdir(watch = "no") if ".so." in path.basename]
    for_links = [path for path in glibc.get_child("usr", libraries).readdir(watch = "no") if not path.is_dir]
    copy(repository_ctx, by_soname, libraries)
    copy(repository_ctx, for_links, "usr/" + libraries)
    if not repository_ctx.path(system.loader).exists:
        copy(repository_ctx, [glibc.get_child(system.loader)], system.loader.rpartition("/")[0])

def _copy_own_glibc(repository_ctx, system, pinned):
    root = origin_folder(repository_ctx, "Your sysroot")
    repository_ctx.report_progress("Copying your sysroot")
    script = Label(":import_sysroot.sh")
    repository_ctx.watch(script)
    headers = pinned.get_child("usr/include")
    run(repository_ctx, "bash", script, root, system.architecture.name, system.glibc, system.loader, headers)
    delete_unpacked(repository_ctx)

def _sysroot_repository_impl(repository_ctx):
    attr = repository_ctx.attr
    system = describe_system(attr.architecture, attr.glibc, is_own = bool(attr.path or attr.urls))
    target = system.triple
    prefix = conda_prefix(repository_ctx, attr.lock)
    copy_glibc = _copy_own_glibc if system.is_own else _copy_pinned_glibc
    copy_glibc(repository_ctx, system, prefix.get_child(target, "sysroot"))

    gcc = prefix.get_child("lib/gcc", target).readdir(watch = "no")[0]
    folder = "lib/gcc/%s/%s" % (target, gcc.basename)
    startup = [path for path in gcc.readdir(watch = "no") if path.basename.startswith("crt")]
    copy(repository_ctx, startup + [gcc.get_child(name) for name in _GCC_LIBRARIES + ["include"]], folder)
    copy(repository_ctx, [gcc.get_child(name) for name in _SHARED_LIBRARIES], "shared")

    # glibc loads this to cancel a thread. Where there is GCC 4.8.5's, the emulator takes that.
    unwinder = repository_ctx.path(system.library_folder + "/libgcc_s.so.1")
    if "system_runtime" not in system.architecture.parts and not unwinder.exists:
        copy(repository_ctx, [gcc.get_child(unwinder.basename)], system.library_folder)

    # Debug information is four fifths of these libraries. It refers to sources
    # that users do not have, and would be copied into every program.
    runtime = [folder + "/" + name for name in _GCC_LIBRARIES] + ["shared/" + name for name in _SHARED_LIBRARIES]
    run(repository_ctx, Label("@marchkit_llvm//:bin/llvm-strip"), "--strip-debug", *runtime)
    apply_overlay(repository_ctx, system, folder)

    substitutions = {"{gcc}": folder, "{system}": system.name}
    repository_ctx.template("BUILD.bazel", Label(":sysroot.BUILD"), substitutions, executable = False)

sysroot_repository = repository_rule(
    doc = "The C++ runtime comes from the lock. So does glibc, unless ORIGIN_ATTRS name a project's own.",
    implementation = _sysroot_repository_impl,
    attrs = ORIGIN_ATTRS | {
        "architecture": attr.string(mandatory = True),
        "glibc": attr.string(mandatory = True),
        "lock": attr.label(mandatory = True),
    },
)
