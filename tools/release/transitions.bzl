"""The configurations that a release's files are built in."""

load("//toolchain/cpu:find_cpus.bzl", "architecture_of")
load("//toolchain/cpu:transition.bzl", "transition_to")
load("//toolchain/flags:cxx_runtime.bzl", "BUILD_TREE")

visibility("private")

_OPTIONS = {
    name: "//command_line_option:" + name
    for name in ["compilation_mode", "copt", "features", "fission", "linkopt"]
} | {"cxx_runtime": str(Label("//toolchain:cxx_runtime"))}

_FIND_LIBRARIES = "-Wl,-rpath,$ORIGIN/../lib"

def _for_release(settings, attr):
    """Adds only the options that are missing. A build that has them all shares its files with the release."""
    old = {name: settings[option] for name, option in _OPTIONS.items()}
    is_debug = str(old["compilation_mode"]) == "dbg"

    # fastbuild is Bazel's default, and nobody means to ship it.
    new = old | {"compilation_mode": "dbg" if is_debug else "opt", "fission": "no"}
    if not is_debug and "-g" not in old["copt"]:
        # First, so that the user's own -g0 or -g1 wins.
        new["copt"] = ["-g"] + old["copt"]
    if old["cxx_runtime"] != "static":
        new["features"] = old["features"] + ["-" + BUILD_TREE]
    if attr.libraries and _FIND_LIBRARIES not in old["linkopt"]:
        new["linkopt"] = old["linkopt"] + [_FIND_LIBRARIES]
    return {_OPTIONS[name]: value for name, value in new.items()}

def _baseline(attr):
    return architecture_of(attr.cpus[0]).baseline if attr.cpus else None

# For programs: each of `cpus`, or else the configuration's own CPU.
each_cpu = transition_to(lambda attr: attr.cpus, _OPTIONS.values(), _for_release)

# For what all the builds share: the baseline, or without `cpus` the configuration's own CPU.
shared = transition_to(_baseline, _OPTIONS.values(), _for_release)
