"""The CPU of the machines that run tests."""

load("//toolchain/cpu:features.bzl", "is_emulated", "within")
load("//toolchain/cpu:find_cpus.bzl", "known_cpu")
load("//toolchain/cpu:host.bzl", "HOST")
load("//toolchain/cpu:names.bzl", "squash")
load("//toolchain/cpu:table.bzl", "CPUS", "cpus_of", "find_cpu")

visibility("private")

_WorkerInfo = provider(doc = "The CPU that runs tests.", fields = ["features"])

def _worker_cpu_flag_impl(ctx):
    text = ctx.build_setting_value
    if squash(text) in ["", "native"]:
        return [_WorkerInfo(features = ctx.attr.host_features)]
    if not find_cpu(text, among = cpus_of(HOST)):
        fail("--@marchkit//tools/matrix:worker_cpu=%r names no CPU. Use native or one of: %s." % (
            text,
            ", ".join(cpus_of(HOST)),
        ))
    return [_WorkerInfo(features = CPUS[find_cpu(text)].features)]

worker_cpu_flag = rule(
    implementation = _worker_cpu_flag_impl,
    attrs = {"host_features": attr.string_list()},
    build_setting = config.string(flag = True),
)

def _worker_runs_impl(ctx):
    present = ctx.attr._worker[_WorkerInfo].features
    return [config_common.FeatureFlagInfo(value = str(within(CPUS[ctx.attr.cpu].features, present)))]

worker_runs = rule(
    doc = "Whether the worker has a CPU's features, in a form that a config_setting can match.",
    implementation = _worker_runs_impl,
    attrs = {
        "cpu": attr.string(mandatory = True),
        "_worker": attr.label(default = ":worker_cpu"),
    },
)

def _own_cpu_runs_on_impl(ctx):
    cpu = known_cpu(ctx, ctx.attr.cpu)

    # The cell of an unknown CPU must not be skipped, since it is the one to refuse the name.
    if cpu and is_emulated(cpu.architecture, cpu.features):
        place = "qemu"
    elif not cpu or within(cpu.features, ctx.attr._worker[_WorkerInfo].features):
        place = "worker"
    else:
        place = "nowhere"
    return [config_common.FeatureFlagInfo(value = place)]

own_cpu_runs_on = rule(
    doc = "Where the cells of a project's own CPU run, for a config_setting: `qemu`, `worker` or `nowhere`.",
    implementation = _own_cpu_runs_on_impl,
    attrs = {
        "cpu": attr.string(mandatory = True),
        "own_cpus": attr.label(mandatory = True),
        "_worker": attr.label(default = ":worker_cpu"),
    },
)
