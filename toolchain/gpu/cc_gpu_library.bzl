"""A library of CUDA and HIP sources."""

load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("//toolchain/cpu:parts.bzl", "needs_part")
load(":objects.bzl", "gpu_objects")

visibility(["//", "//core/...", "//tests/..."])

# The attributes that say how a header is found, and those that every kind of rule has.
_FOR_HEADERS = ["defines", "include_prefix", "includes", "strip_include_prefix", "textual_hdrs"]
_COMMON = [
    "compatible_with",
    "exec_compatible_with",
    "exec_properties",
    "features",
    "restricted_to",
    "tags",
    "testonly",
]

# The attributes that say how a source is compiled, besides `copts`.
_FOR_SOURCES = ["additional_compiler_inputs", "cxxopts", "local_defines", "toolchains"]

def _runtime(language):
    return select({
        Label("//toolchain/gpu:" + language): [Label("@marchkit_%s//:runtime" % language)],
        "//conditions:default": [],
    })

def _needs(setting, constraint):
    return select({Label(setting): [], "//conditions:default": [Label("//toolchain/gpu/internal:" + constraint)]})

# A value of target_compatible_with. Bazel's error names the constraint, so its name is the fix.
NEEDS_GPUS = _needs("//toolchain/gpu/internal:any", "set_the_flag_toolchain_gpus")

def _is_only_hip(srcs):
    extensions = [str(src).rpartition(".")[2] for src in srcs] if type(srcs) == "list" else []
    return "hip" in extensions and "cu" not in extensions

def cc_gpu_library(name, srcs = [], hdrs = [], deps = [], copts = [], **kwargs):
    """A cc_library whose .cu and .hip sources are compiled for //toolchain:gpus. docs/gpu.md has the rules.

    Args:
      name: The target's name.
      srcs: CUDA (.cu) and HIP (.hip) sources, and whatever cc_library takes.
      hdrs: Public headers.
      deps: C, C++ and GPU libraries.
      copts: Flags for every source.
      **kwargs: The other attributes of cc_library.
    """
    needs = _needs("//toolchain/gpu:hip", "add_an_amd_gpu_to_toolchain_gpus") if _is_only_hip(srcs) else NEEDS_GPUS
    kwargs["target_compatible_with"] = (kwargs.get("target_compatible_with") or []) + needs + needs_part("gpu")
    private = {
        key: kwargs[key]
        for key in _COMMON + ["target_compatible_with"]
        if key in kwargs
    } | {"visibility": ["//visibility:private"]}
    deps = deps + _runtime("cuda") + _runtime("hip") + [Label("//toolchain/gpu/internal:licenses")]

    cc_library(
        name = name + ".headers",
        hdrs = hdrs,
        deps = deps + kwargs.get("implementation_deps", []),
        **(private | {key: kwargs[key] for key in _FOR_HEADERS if key in kwargs})
    )
    gpu_objects(
        name = name + ".objects",
        srcs = srcs,
        copts = copts,
        deps = [name + ".headers"],
        library = str(native.package_relative_label(name)),
        **(private | {key: kwargs[key] for key in _FOR_SOURCES if key in kwargs})
    )
    cc_library(
        name = name,
        srcs = [name + ".objects"],
        hdrs = hdrs,
        # Coverage follows only this edge to the GPU's sources.
        deps = deps + [name + ".objects"],
        # The host's sources have no use for flags such as -Xarch_device.
        copts = ["--start-no-unused-arguments"] + copts + ["--end-no-unused-arguments"],
        **kwargs
    )
