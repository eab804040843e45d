"""The repositories of the tools. A build that only compiles needs none of them."""

load("//third_party:conda_files.bzl", "conda_files")
load("//third_party/ccl:repository.bzl", "ccl_repository")
load("//third_party/mpi:repositories.bzl", "mpi_repositories")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("//toolchain/repositories:llvm.bzl", "LLVM_LIBRARIES")
load("//tools/emulate:qemu_repository.bzl", "qemu_repository")

visibility("//")

def tool_repositories():
    """Defines the repositories. Each is fetched only when a build needs it."""
    conda_files(
        name = "marchkit_archiver",
        lock = Label("//third_party:conda/archiver.lock"),
        files = ["bin/bsdtar"] + ["lib/lib" + name for name in [
            "archive.so.13",
            "bz2.so.1.0",
            "crypto.so.3",
            "iconv.so.2",
            "lz4.so.1",
            "lzma.so.5",
            "lzo2.so.2",
            "xml2.so.16",
            "z.so.1",
            "zstd.so.1",
        ]],
    )

    # Every release carries these.
    conda_files(
        name = "marchkit_gcc_license",
        lock = Label("//third_party:conda/archiver.lock"),
        files = ["share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION"],
    )
    conda_files(
        name = "marchkit_glibc_license",
        lock = Label("//third_party:conda/sysroot-x86_64-2.17.lock"),
        files = [
            "x86_64-conda-linux-gnu/sysroot/usr/share/doc/glibc-2.17/" + name
            for name in ["COPYING.LIB", "LICENSES"]
        ],
    )

    # Every export carries this.
    conda_files(
        name = "marchkit_llvm_license",
        lock = Label("//third_party:conda/llvm_license.lock"),
        files = ["conda-meta/licenses/llvm-openmp/openmp/LICENSE.TXT"],
    )

    # It is newer than the compiler because it then skips system headers, which is much faster.
    conda_files(
        name = "marchkit_clang_tidy",
        lock = Label("//third_party:conda/lint.lock"),
        files = ["bin/clang-tidy", "lib/clang/22/include"] + [
            "lib/" + name.format(major = 22)
            for name in LLVM_LIBRARIES
        ],
    )

    # It moves the notes of the auditor's test files.
    conda_files(
        name = "marchkit_patchelf",
        lock = Label("//third_party:conda/patchelf.lock"),
        files = ["bin/patchelf"],
    )

    # A peer in //core/benchmarks:peers.
    conda_files(
        name = "marchkit_eigen",
        lock = Label("//third_party:conda/eigen.lock"),
        files = ["include/eigen3/Eigen"],
        build_file = Label("//third_party:overlays/eigen.BUILD"),
    )

    # For //python and examples/python.
    conda_files(
        name = "marchkit_python_headers",
        lock = Label("//third_party:conda/python.lock"),
        files = ["include/python3.13"],
        build_file = Label("//third_party:overlays/python.BUILD"),
    )
    conda_files(
        name = "marchkit_dlpack",
        lock = Label("//third_party:conda/dlpack.lock"),
        files = ["include/dlpack"],
        build_file = Label("//third_party:overlays/dlpack.BUILD"),
    )
    for architecture in ARCHITECTURES:
        qemu_repository(name = "marchkit_qemu_" + architecture, architecture = architecture)
    mpi_repositories()
    ccl_repository(name = "marchkit_ccl")
