"""Clang, lld and LLVM's binary tools, with the libraries that they load."""

load("//third_party:clients.bzl", "conda_prefix", "copy", "run")

_LLVM_TOOLS = ["ar", "cov", "dwp", "nm", "objcopy", "objdump", "profdata", "readelf", "strip"]

# Everything that the tools load but glibc, by soname. There is no lib*.so among
# them, so a user's link cannot pick up a library that was meant for the host.
LLVM_LIBRARIES = [
    "libLLVM.so.{major}.1",
    "libclang-cpp.so.{major}.1",
    "libgcc_s.so.1",
    "libiconv.so.2",
    "libstdc++.so.6",
    "libxml2.so.16",
    "libz.so.1",
    "libzstd.so.1",
]

# Every file costs every compile a link in its sandbox. These are Clang's headers
# for other architectures, other systems and GPUs.
_FOREIGN_HEADERS = tuple((
    "__clang_ altivec amdgpu andes arm builtins.h cuda gpu hexagon htm hvx larch lasx llvm_ lsx " +
    "msa nvptx opencl openmp ppc riscv s390 sifive vecintrin velintrin wasm yvals zos"
).split(" "))

def _is_useful_header(path):
    # omp.h is a link into a package that the lock does not hold.
    return path.exists and not path.basename.startswith(_FOREIGN_HEADERS)

def _llvm_repository_impl(repository_ctx):
    prefix = conda_prefix(repository_ctx, repository_ctx.attr.lock)
    resources = prefix.get_child("lib/clang").readdir(watch = "no")[0]
    major = resources.basename
    copy(repository_ctx, [prefix.get_child("lib", name.format(major = major)) for name in LLVM_LIBRARIES], "lib")
    headers = [path for path in resources.get_child("include").readdir(watch = "no") if _is_useful_header(path)]
    copy(repository_ctx, headers, "lib/clang/%s/include" % major)
    copy(repository_ctx, [prefix.get_child("bin/ld.lld")], "bin")
    for tool in ["clang"] + ["llvm-" + name for name in _LLVM_TOOLS]:
        run(repository_ctx, "cp", prefix.get_child("bin/%s-%s" % (tool, major)), "bin/" + tool)
    repository_ctx.template("BUILD.bazel", Label(":llvm.BUILD"), {"{major}": major}, executable = False)

llvm_repository = repository_rule(
    implementation = _llvm_repository_impl,
    attrs = {"lock": attr.label(mandatory = True)},
)
