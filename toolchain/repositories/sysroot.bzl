"""The target's glibc and kernel headers, and the static C++ runtime."""

load("//third_party:clients.bzl", "conda_prefix", "copy", "run")
load("//toolchain/sysroot:table.bzl", "triple")

# libstdc++.so and libgcc_s.so stay behind, so that even -lstdc++ links statically.
_GCC_LIBRARIES = ["libgcc.a", "libgcc_eh.a", "libstdc++.a", "libstdc++exp.a", "libstdc++fs.a"]

def _llvm(repository_ctx, tool, *arguments):
    run(repository_ctx, Label("@marchkit_llvm//:bin/" + tool), *arguments)

def _mend_unwinder(repository_ctx, target, archive):
    """Replaces _Unwind_SetGR, for the reason that its replacement gives."""
    repository_ctx.file("set_gr.c", repository_ctx.read(Label("//toolchain/runtime:unwind_set_gr.c")))
    _llvm(repository_ctx, "clang", "--no-default-config", "--target=" + target, "--sysroot=.", "-O2", "-fPIC", "-c", "set_gr.c")
    _llvm(repository_ctx, "llvm-ar", "x", archive, "unwind-dw2.o")
    _llvm(repository_ctx, "llvm-objcopy", "--redefine-sym=_Unwind_SetGR=marchkit_libgcc_set_gr", "unwind-dw2.o")
    _llvm(repository_ctx, "llvm-ar", "rD", archive, "unwind-dw2.o", "set_gr.o")
    run(repository_ctx, "rm", "unwind-dw2.o", "set_gr.o", "set_gr.c")

def _mend_threads(repository_ctx, archive):
    """Makes std::thread ask for libpthread, which the linker drops if every reference to it is weak."""
    _llvm(repository_ctx, "llvm-ar", "x", archive, "thread.o")
    run(repository_ctx, "mv", "thread.o", "weak.o")
    _llvm(repository_ctx, "ld.lld", "-r", "weak.o", "-o", "thread.o", *["--undefined=pthread_" + name for name in ["create", "detach", "join"]])
    _llvm(repository_ctx, "llvm-ar", "rD", archive, "thread.o")
    run(repository_ctx, "rm", "weak.o", "thread.o")

_CALL_TO_PTHREAD_ONCE = """once_flag::_Prepare_execution __exec(__callable);

      // XXX pthread_once does not reset the flag if an exception is thrown.
      if (int __e = __gthread_once(&__once._M_once, &__once_proxy))
\t__throw_system_error(__e);"""

def _mend_call_once(repository_ctx, headers):
    """Takes std::call_once off pthread_once, for the reason that its replacement gives."""
    repository_ctx.file(headers + "/bits/marchkit_call_once.h", repository_ctx.read(Label("//toolchain/runtime:call_once.h")), executable = False)
    text = repository_ctx.read(headers + "/mutex", watch = "no")
    for old, new in {
        "#include <bits/unique_lock.h>": "#include <bits/unique_lock.h>\n#include <bits/marchkit_call_once.h>",
        _CALL_TO_PTHREAD_ONCE: "::__marchkit::__call_once(&__once._M_once, __callable);",
    }.items():
        if old not in text:
            fail("This libstdc++'s <mutex> lacks the lines that marchkit replaces. Use the version that marchkit locks.")
        text = text.replace(old, new)
    repository_ctx.file(headers + "/mutex", text, executable = False)

def _sysroot_repository_impl(repository_ctx):
    attr = repository_ctx.attr
    target = triple(attr.architecture)
    prefix = conda_prefix(repository_ctx, attr.lock)
    glibc = prefix.get_child(target, "sysroot")
    copy(repository_ctx, [glibc.get_child("usr/include")], "usr")

    # The libraries by soname, and what -l and the driver look for. Locales,
    # character sets and programs, most of the package, are not needed.
    copy(repository_ctx, [path for path in glibc.get_child("lib64").readdir(watch = "no") if ".so." in path.basename], "lib64")
    copy(repository_ctx, [path for path in glibc.get_child("usr/lib64").readdir(watch = "no") if not path.is_dir], "usr/lib64")
    if attr.architecture == "aarch64":
        copy(repository_ctx, [glibc.get_child("lib/ld-linux-aarch64.so.1")], "lib")

    gcc = prefix.get_child("lib/gcc", target).readdir(watch = "no")[0]
    folder = "lib/gcc/%s/%s" % (target, gcc.basename)
    startup = [path for path in gcc.readdir(watch = "no") if path.basename.startswith("crt")]
    copy(repository_ctx, startup + [gcc.get_child(name) for name in _GCC_LIBRARIES + ["include"]], folder)

    # glibc loads this to cancel a thread. On x86-64 the emulator has GCC 4.8.5's.
    if attr.architecture == "aarch64":
        copy(repository_ctx, [gcc.get_child("libgcc_s.so.1")], "lib64")

    # Debug information is four fifths of these archives. It refers to sources
    # that users do not have, and would be copied into every program.
    _llvm(repository_ctx, "llvm-strip", "--strip-debug", *[folder + "/" + name for name in _GCC_LIBRARIES])
    _mend_unwinder(repository_ctx, target, folder + "/libgcc_eh.a")
    _mend_threads(repository_ctx, folder + "/libstdc++.a")
    _mend_call_once(repository_ctx, folder + "/include/c++")

    # Many BUILD files pass -latomic for the sake of other architectures. On
    # these, atomics of up to eight bytes need no library.
    repository_ctx.file(folder + "/libatomic.a", "!<arch>\n", executable = False)

    repository_ctx.template("BUILD.bazel", Label(":sysroot.BUILD"), {"{architecture}": attr.architecture, "{gcc}": folder, "{glibc}": attr.glibc}, executable = False)

sysroot_repository = repository_rule(
    implementation = _sysroot_repository_impl,
    attrs = {
        "architecture": attr.string(mandatory = True),
        "glibc": attr.string(mandatory = True),
        "lock": attr.label(mandatory = True),
    },
)
