"""What Clang needs of CUDA and of ROCm: headers, device libraries, two programs and a runtime."""

load("//third_party:clients.bzl", "DEBIAN_ATTRS", "conda_prefix", "copy", "copy_from_debian", "run")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "host_of")
load(":llvm.bzl", "LLVM_LIBRARIES")

visibility("private")

def _host(repository_ctx):
    """Returns the name of the host's architecture, which the packages are for."""
    host = host_of(repository_ctx)
    if "gpu" not in host.native_parts:
        offered = " or ".join([row.title for row in ARCHITECTURES.values() if "gpu" in row.native_parts])
        fail("marchkit has no GPU compilers for %s hosts. Build on %s, or drop `gpus`." % (host.title, offered))
    return host.name

def _cuda_repository_impl(repository_ctx):
    host = _host(repository_ctx)
    prefix = conda_prefix(repository_ctx, repository_ctx.attr.lock)
    target = prefix.get_child("targets/%s-linux" % host)
    copy(repository_ctx, [prefix.get_child("bin", name) for name in ["fatbinary", "ptxas"]], "bin")
    copy(repository_ctx, [prefix.get_child("nvvm/libdevice")], "nvvm")
    copy(repository_ctx, [target.get_child("include"), prefix.get_child("LICENSE")], ".")
    copy(repository_ctx, [target.get_child("lib/libcudart_static.a")], "lib")

    # Clang includes this header of cuRAND in every source, only to adapt it in case it is used.
    repository_ctx.file("include/curand_mtgp32_kernel.h", "", executable = False)
    repository_ctx.symlink(Label(":cuda.BUILD"), "BUILD.bazel")

cuda_repository = repository_rule(
    implementation = _cuda_repository_impl,
    attrs = {"lock": attr.label(mandatory = True)},
)

def _list_functions(repository_ctx, library):
    """Writes the list of the HIP runtime's functions that hip_loader.c in toolchain/runtime reads."""
    symbols = run(repository_ctx, Label("@marchkit_llvm//:bin/llvm-nm"), "--dynamic", "--defined-only", library)
    names = [line.split(" ")[2].partition("@")[0] for line in symbols.splitlines() if " T " in line]
    text = "".join(["HIP_FUNCTION(%s)\n" % name for name in names if "hip" in name and "hiprtc" not in name])
    repository_ctx.file("hip_functions.inc", text, executable = False)

def _hip_repository_impl(repository_ctx):
    host = _host(repository_ctx)
    problem = copy_from_debian(repository_ctx)
    if problem:
        fail("\nHIP's headers are missing:\n" + problem)
    run(repository_ctx, "mv", "share/doc/libamdhip64-dev/copyright", "LICENSE")
    for folder in ["lib", "share"]:
        repository_ctx.delete(folder)
    prefix = conda_prefix(repository_ctx, repository_ctx.attr.lock)
    copy(repository_ctx, [prefix.get_child("lib/amdgcn/bitcode")], "lib")

    # The bundler has its own copy of LLVM, since the user may choose another for the compiler.
    copy(repository_ctx, [prefix.get_child("bin/clang-offload-bundler")], "bin")
    copy(repository_ctx, [prefix.get_child("lib", name.format(major = 21)) for name in LLVM_LIBRARIES], "lib")

    _list_functions(repository_ctx, prefix.get_child("lib/libamdhip64.so"))
    repository_ctx.symlink(Label("//toolchain/runtime:%s/hip_loader.c" % host), "hip_loader.c")
    repository_ctx.symlink(Label(":hip.BUILD"), "BUILD.bazel")

hip_repository = repository_rule(
    implementation = _hip_repository_impl,
    attrs = DEBIAN_ATTRS | {"lock": attr.label(mandatory = True)},
)
