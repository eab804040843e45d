"""The target's glibc and kernel headers, and the static C++ runtime."""

load("//third_party:clients.bzl", "conda_prefix", "copy", "run")

TRIPLE = "x86_64-conda-linux-gnu"

# libstdc++.so and libgcc_s.so stay behind, so that even -lstdc++ links statically.
_GCC_LIBRARIES = ["libgcc.a", "libgcc_eh.a", "libstdc++.a", "libstdc++exp.a", "libstdc++fs.a"]

def _llvm(repository_ctx, tool, *arguments):
    run(repository_ctx, Label("@marchkit_llvm//:bin/" + tool), *arguments)

def _mend_unwinder(repository_ctx, archive):
    """Replaces _Unwind_SetGR, for the reason that its replacement gives."""
    repository_ctx.file("set_gr.c", repository_ctx.read(Label("//toolchain/runtime:unwind_set_gr.c")))
    _llvm(repository_ctx, "clang", "--no-default-config", "--sysroot=.", "-O2", "-fPIC", "-c", "set_gr.c")
    _llvm(repository_ctx, "llvm-ar", "x", archive, "unwind-dw2.o")
    _llvm(repository_ctx, "llvm-objcopy", "--redefine-sym=_Unwind_SetGR=marchkit_libgcc_set_gr", "unwind-dw2.o")
    _llvm(repository_ctx, "llvm-ar", "rD", archive, "unwind-dw2.o", "set_gr.o")
    run(repository_ctx, "rm", "unwind-dw2.o", "set_gr.o", "set_gr.c")

def _sysroot_repository_impl(repository_ctx):
    prefix = conda_prefix(repository_ctx, repository_ctx.attr.lock)
    glibc = prefix.get_child(TRIPLE, "sysroot")
    copy(repository_ctx, [glibc.get_child("usr/include")], "usr")

    # The libraries by soname, and what -l and the driver look for. Locales,
    # character sets and programs, most of the package, are not needed.
    copy(repository_ctx, [path for path in glibc.get_child("lib64").readdir(watch = "no") if ".so." in path.basename], "lib64")
    copy(repository_ctx, [path for path in glibc.get_child("usr/lib64").readdir(watch = "no") if not path.is_dir], "usr/lib64")

    gcc = prefix.get_child("lib/gcc", TRIPLE).readdir(watch = "no")[0]
    folder = "lib/gcc/%s/%s" % (TRIPLE, gcc.basename)
    startup = [path for path in gcc.readdir(watch = "no") if path.basename.startswith("crt")]
    copy(repository_ctx, startup + [gcc.get_child(name) for name in _GCC_LIBRARIES + ["include"]], folder)

    # Debug information is four fifths of these archives. It refers to sources
    # that users do not have, and would be copied into every program.
    _llvm(repository_ctx, "llvm-strip", "--strip-debug", *[folder + "/" + name for name in _GCC_LIBRARIES])
    _mend_unwinder(repository_ctx, folder + "/libgcc_eh.a")

    # Many BUILD files pass -latomic for the sake of other architectures. On
    # x86-64, atomics of up to eight bytes need no library.
    repository_ctx.file(folder + "/libatomic.a", "!<arch>\n", executable = False)

    repository_ctx.template("BUILD.bazel", Label(":sysroot.BUILD"), {"{gcc}": folder}, executable = False)

sysroot_repository = repository_rule(
    implementation = _sysroot_repository_impl,
    attrs = {"lock": attr.label(mandatory = True)},
)
