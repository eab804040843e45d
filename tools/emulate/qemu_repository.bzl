"""QEMU's user-mode emulator, if there is a usable one."""

load("//third_party:clients.bzl", "copy_fetched")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "host_of")
load(":qemu.bzl", "find_qemu_arguments")

visibility("//tools/...")

def _qemu_repository_impl(repository_ctx):
    repository_ctx.symlink(Label(":qemu.BUILD"), "BUILD.bazel")
    repository_ctx.report_progress("Finding QEMU")
    arguments = find_qemu_arguments(ARCHITECTURES[repository_ctx.attr.architecture], host_of(repository_ctx))
    problems = copy_fetched(repository_ctx, Label(":find_qemu.sh"), arguments)
    if problems:
        # buildifier: disable=print
        print("\n" + problems + "Then run `bazel shutdown`. Until then, tests that need QEMU are skipped.")

qemu_repository = repository_rule(
    implementation = _qemu_repository_impl,
    attrs = {"architecture": attr.string(mandatory = True)},
    environ = ["MARCHKIT_DEBIAN_MIRROR"],
    # Every new Bazel server looks again, in case QEMU has been installed since.
    local = True,
)
