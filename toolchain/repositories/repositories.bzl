"""The repositories of the toolchain."""

load(":llvm.bzl", "llvm_repository")
load(":probed_cpu.bzl", "probed_cpu")
load(":sysroot.bzl", "sysroot_repository")

def toolchain_repositories():
    """Defines the repositories. Each is fetched only when a build needs it."""
    llvm_repository(name = "marchkit_llvm", lock = Label("//third_party:conda/llvm.lock"))
    sysroot_repository(name = "marchkit_sysroot", lock = Label("//third_party:conda/sysroot.lock"))
    probed_cpu(name = "marchkit_env_cpu", origin = "env")
    probed_cpu(name = "marchkit_native_cpu", origin = "native")
