"""The target's glibc and kernel headers, and the C++ runtime."""

load("//third_party:clients.bzl", "conda_prefix", "run")
load("//toolchain/sysroot:recipe.bzl", "recipe")
load("//toolchain/sysroot:table.bzl", "describe_system")
load(":origin.bzl", "ORIGIN_ATTRS", "delete_unpacked", "origin_folder")

visibility("private")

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
    if system.is_own:
        _copy_own_glibc(repository_ctx, system, prefix.get_child(target, "sysroot"))
    folder = "lib/gcc/%s/%s" % (target, prefix.get_child("lib/gcc", target).readdir(watch = "no")[0].basename)
    script = repository_ctx.path(Label("//toolchain/sysroot:make.sh"))
    llvm = repository_ctx.path(Label("@marchkit_llvm//:bin/clang"))
    repository_ctx.watch(script)
    repository_ctx.watch(llvm)
    repository_ctx.watch_tree(script.dirname.get_child("overlay"))
    repository_ctx.file("recipe", recipe(system, folder))
    run(repository_ctx, "bash", script, prefix, llvm.dirname, "./recipe")
    repository_ctx.delete("recipe")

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
