"""A project's own CPUs, as the targets of @marchkit_cpus describe them."""

load(":architectures.bzl", "ARCHITECTURES")
load(":names.bzl", "squash")
load(":target_cpu.bzl", "CpuInfo")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

OwnCpusInfo = provider(doc = "A project's own CPUs.", fields = {"cpus": "The CpuInfo of each, by its squashed name."})

def _own_cpus_impl(ctx):
    cpus = {
        squash(name): CpuInfo(
            architecture = ARCHITECTURES[ctx.attr.architectures[name]],
            cpu = name,
            features = features,
            flags = ctx.attr.flags[name],
        )
        for name, features in ctx.attr.required_features.items()
    }
    return [OwnCpusInfo(cpus = cpus)] + ([cpus[squash(ctx.attr.of_platform)]] if ctx.attr.of_platform else [])

own_cpus = rule(
    doc = "All of them, and the CpuInfo of the one that the platform names.",
    implementation = _own_cpus_impl,
    attrs = {
        "architectures": attr.string_dict(),
        "flags": attr.string_list_dict(),
        "of_platform": attr.string(),
        "required_features": attr.string_list_dict(),
    },
)
