"""All that a release has to know of the toolchain, beyond what cc_toolchain tells.

The versions are not here: build_facts.bzl asks the compiler for them.
"""

load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

visibility(["//python/...", "//tools/export"])

ToolchainFactsInfo = provider(
    doc = "Facts about the configuration's toolchain.",
    fields = {
        "abi": "The name for `marchkit audit --abi` that its outputs stay within.",
        "architecture": "What it builds for, a value of ARCHITECTURES.",
        "license_files": "For each runtime that it links in, by name, the licence files.",
        "shipped": "The shared libraries that have to go with its outputs.",
    },
)

def _toolchain_facts_impl(ctx):
    return [ToolchainFactsInfo(
        abi = ctx.attr._sysroot[SysrootInfo].system.abi,
        architecture = ctx.attr._sysroot[SysrootInfo].system.architecture,
        license_files = {
            # libstdc++ and libgcc.
            "gcc": ctx.files._gcc_license,
            # The start files and libc_nonshared.a.
            "glibc": ctx.files._glibc_license,
        },
        shipped = ctx.attr._cxx_runtime[CxxRuntimeInfo].shipped,
    )]

toolchain_facts = rule(
    implementation = _toolchain_facts_impl,
    attrs = {
        "_cxx_runtime": attr.label(default = "//toolchain/runtime/cxx"),
        "_gcc_license": attr.label(default = "@marchkit_gcc_license//:files"),
        "_glibc_license": attr.label(default = "@marchkit_glibc_license//:files"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
)
