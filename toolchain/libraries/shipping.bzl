"""What has to go into a release with a library of conda-forge's."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")

visibility(["//toolchain/...", "//tools/..."])

ShippingInfo = provider(
    doc = "What a release needs of a package.",
    fields = {
        "libraries": "Shared libraries, each named by its soname.",
        "texts": "A list of (path among a release's licences, file).",
    },
)

def _runtime_flags(ctx):
    kind = ctx.attr._cxx_runtime[CxxRuntimeInfo].kind
    if kind == "static":
        fail((
            "%s needs a shared C++ runtime, and this build links its own statically. Build with " +
            "--@marchkit//toolchain:cxx_runtime=shared. A tool that runs during the build cannot use this library."
        ) % ctx.files.libraries[0].basename)

    # So that the library finds the toolchain's runtime loaded, even in a program in C.
    return ["-Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state"] if kind == "shared" else []

def _shipping_impl(ctx):
    flags = _runtime_flags(ctx) if ctx.attr.needs_cxx_runtime else []
    inputs = [cc_common.create_linker_input(owner = ctx.label, user_link_flags = flags)] if flags else []
    return [
        CcInfo(linking_context = cc_common.create_linking_context(linker_inputs = depset(inputs))),
        ShippingInfo(
            libraries = ctx.files.libraries,
            texts = [(file.owner.name.removeprefix("licenses/"), file) for file in ctx.files.texts],
        ),
    ]

shipping = rule(
    doc = "Goes in the `deps` of what it describes, where cc_release finds it.",
    implementation = _shipping_impl,
    attrs = {
        "libraries": attr.label_list(allow_files = True),
        "needs_cxx_runtime": attr.bool(),
        "texts": attr.label_list(allow_files = True, doc = "Licences, as licenses/PACKAGE/NAME."),
        "_cxx_runtime": attr.label(default = "//toolchain/runtime/cxx"),
    },
    provides = [CcInfo],
)
