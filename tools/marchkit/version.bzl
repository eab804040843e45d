"""marchkit's version, and a header that tells the program what it is built for."""

load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")

visibility(["//python/...", "//tests/bazel", "//tools/..."])

# MODULE.bazel cannot load this, so it repeats it.
VERSION = "0.1.0"

def _version_header_impl(ctx):
    cpu = ctx.attr._cpu[CpuInfo]
    macros = {"CPU": cpu.cpu, "FLAGS": " ".join(cpu.flags), "VERSION": VERSION}
    ctx.actions.write(
        ctx.outputs.out,
        "".join(["#define MARCHKIT_BUILD_%s %s\n" % (name, json.encode(text)) for name, text in macros.items()]),
    )

version_header = rule(
    implementation = _version_header_impl,
    attrs = {
        "out": attr.output(mandatory = True),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
    },
)
