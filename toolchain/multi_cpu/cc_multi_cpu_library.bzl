"""Compiles the same sources for several CPUs, and chooses among them at run time."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/cpu:architectures.bzl", "by_architecture")
load("//toolchain/cpu:cpu_flags.bzl", "vector_length_problem")
load("//toolchain/cpu:features.bzl", "within")
load("//toolchain/cpu:find_cpus.bzl", "CPUS_ATTRS", "architecture_of", "check_cpu", "cpus_attributes", "find_cpus")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/cpu:transition.bzl", "transition_to")
load("//toolchain/support:plan.bzl", "write_plan")
load(":plan.bzl", "table_entries")

visibility(["//", "//core/..."])

_VariantInfo = provider(
    doc = "What a configuration makes of the attributes.",
    fields = ["copts", "cpu", "srcs", "toolchain"],
)

_HEADERS = ["h", "hh", "hpp", "hxx", "inc", "inl", "H"]

def _variant_impl(ctx):
    copts = [word for copt in ctx.attr.copts for word in ctx.tokenize(ctx.expand_make_variables("copts", copt, {}))]
    for problem in [vector_length_problem(word) for word in copts]:
        if problem:
            fail("%s: %s" % (ctx.label, problem))
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        _VariantInfo(
            copts = copts,
            cpu = ctx.attr._cpu[CpuInfo],
            srcs = ctx.files.srcs,
            toolchain = find_cc_toolchain(ctx),
        ),
    ]

# It compiles nothing itself, so `deps` stay out of the variants' configurations.
_variant = rule(
    implementation = _variant_impl,
    attrs = {
        "copts": attr.string_list(),
        "srcs": attr.label_list(allow_files = True),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
    },
    toolchains = use_cc_toolchain(),
)

_each_cpu = transition_to(lambda attr: attr.cpus)

def _probe(ctx, sources):
    """Returns the probe in the sources' language, since `copts` may suit only that."""
    is_cxx = any([source.extension not in ["c", "s", "S"] for source in sources])
    return ctx.file._probe_cc if is_cxx else ctx.file._probe_c

def _features(ctx, toolchain):
    return cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        # Link-time optimisation could move code between variants, and the one
        # object that they become has no way to name their .dwo files.
        unsupported_features = ctx.disabled_features + ["per_object_debug_info", "thin_lto"],
    )

def _floor_abi_flags(ctx, variant):
    """Returns the flags that keep Eigen's objects in a variant as they are in the floor."""
    floor = ctx.attr.floor[_VariantInfo].cpu
    if variant.cpu.cpu == floor.cpu:
        return []
    vector_bytes = 64 if "avx512f" in floor.features else 32 if "avx" in floor.features else 16
    return ["-DMARCHKIT_FLOOR_VECTOR_BYTES=%d" % vector_bytes, "-include", ctx.file._eigen_abi.path]

def _compile(ctx, suffix, variant):
    name = "%s.%s" % (ctx.label.name, suffix)
    sources = [file for file in variant.srcs if file.extension not in _HEADERS]
    _, outputs = cc_common.compile(
        name = name,
        actions = ctx.actions,
        feature_configuration = _features(ctx, variant.toolchain),
        cc_toolchain = variant.toolchain,
        srcs = sources + ([_probe(ctx, sources)] if ctx.attr.cpus else []),
        private_hdrs = [
            file
            for file in variant.srcs
            if file.extension in _HEADERS
        ] + ctx.files.hdrs + ctx.files._eigen_abi,
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
        # The sections show `combine` what refers to what.
        user_compile_flags = variant.copts + _floor_abi_flags(ctx, variant) + [
            "-fno-lto",
            "-ffunction-sections",
            "-fdata-sections",
        ],
        disallow_nopic_outputs = True,
    )
    return outputs.pic_objects

def _combine(ctx, toolchain):
    floor = ctx.attr.floor[_VariantInfo]
    variants = {floor.cpu.cpu: floor}

    # `combine` decides which variants to keep. This only saves compiling those that it has no use for.
    listed = [ctx.split_attr.variants[cpu][_VariantInfo] for cpu in ctx.attr.cpus]
    for variant in listed:
        if not within(variant.cpu.features, floor.cpu.features):
            variants[variant.cpu.cpu] = variant
    objects = {cpu: _compile(ctx, cpu, variant) for cpu, variant in variants.items()}

    out = ctx.actions.declare_file(ctx.label.name + ".pic.o")
    headers = list(ctx.files.hdrs)
    for dep in ctx.attr.deps:
        headers += dep[CcInfo].compilation_context.direct_public_headers
    entries = [
        ("label", ctx.label),
        ("cpu", [variant.cpu.cpu for variant in listed]),
        ("function", ctx.attr.functions),
        ("header", headers),
    ] + table_entries(floor.cpu, [variant.cpu for variant in listed])
    for cpu, files in objects.items():
        entries += [("variant", cpu), ("object", files)]
    plan = write_plan(ctx, ctx.label.name + ".variants", entries)
    ctx.actions.run(
        executable = ctx.executable._combine,
        arguments = [toolchain.compiler_executable.rpartition("/")[0], plan.path, out.path],
        inputs = [plan] + headers + [file for files in objects.values() for file in files],
        tools = ctx.files._llvm,
        outputs = [out],
        mnemonic = "CpuVariants",
        progress_message = "Combining the CPU variants of %{label}",
    )
    return out

def _library_impl(ctx):
    for cpu in ctx.attr.cpus:
        check_cpu(ctx, cpu, ctx.split_attr.variants[cpu][_VariantInfo].cpu.cpu)
    toolchain = find_cc_toolchain(ctx)
    features = _features(ctx, toolchain)
    floor = ctx.attr.floor[_VariantInfo]

    # For an architecture that `cpus` does not name, it is a plain library.
    objects = depset([_combine(ctx, toolchain)] if ctx.attr.cpus else _compile(ctx, floor.cpu.cpu, floor))
    deps = [dep[CcInfo] for dep in ctx.attr.deps]
    linking_context, outputs = cc_common.create_linking_context_from_compilation_outputs(
        name = ctx.label.name,
        actions = ctx.actions,
        feature_configuration = features,
        cc_toolchain = toolchain,
        compilation_outputs = cc_common.create_compilation_outputs(objects = objects, pic_objects = objects),
        linking_contexts = [info.linking_context for info in deps + [ctx.attr._dispatch[CcInfo]]],
        alwayslink = ctx.attr.alwayslink,
        disallow_dynamic_library = True,
    )
    headers, _ = cc_common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        feature_configuration = features,
        cc_toolchain = toolchain,
        public_hdrs = ctx.files.hdrs,
        compilation_contexts = [info.compilation_context for info in deps],
    )
    library = outputs.library_to_link
    return [
        DefaultInfo(
            files = depset([library.pic_static_library or library.static_library]),
            runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps]),
        ),
        CcInfo(
            compilation_context = headers,
            linking_context = linking_context,
        ),
        coverage_common.instrumented_files_info(
            ctx,
            source_attributes = ["floor", "hdrs", "variants"],
            dependency_attributes = ["deps"],
        ),
    ]

_cc_multi_cpu_library = rule(
    implementation = _library_impl,
    attrs = CPUS_ATTRS | {
        "alwayslink": attr.bool(),
        "cpus": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "floor": attr.label(),
        "functions": attr.string_list(),
        "hdrs": attr.label_list(allow_files = True),
        "variants": attr.label(cfg = _each_cpu),
        "_combine": attr.label(default = ":combine_tool", executable = True, cfg = "exec"),
        "_dispatch": attr.label(default = "//toolchain/runtime:dispatch"),
        "_eigen_abi": attr.label(default = ":eigen_abi.h", allow_single_file = True),
        "_llvm": attr.label(default = "@marchkit_llvm//:tools"),
        "_probe_c": attr.label(default = ":marchkit_features.c", allow_single_file = True),
        "_probe_cc": attr.label(default = ":marchkit_features.cc", allow_single_file = True),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = use_cc_toolchain(),
)

def cc_multi_cpu_library(name, srcs, functions, cpus, hdrs = [], deps = [], copts = [], **kwargs):
    """A library with a variant for each CPU. docs/multi_cpu.md has the rules.

    Args:
      name: The target's name.
      srcs: Sources and private headers. A select() sees the variant's CPU.
      functions: The C names that callers use. Each goes to the chosen variant.
      cpus: CPUs, from least to most capable. A build takes those of its own architecture.
      hdrs: Public headers.
      deps: Libraries, which are built once, for the configuration's CPU.
      copts: Compiler flags. A select() sees the variant's CPU.
      **kwargs: `alwayslink`, and common attributes.
    """
    label = native.package_relative_label(name)
    if type(functions) != "list" or type(cpus) != "list":
        fail("%s: `functions` and `cpus` must be lists of names, without select()." % label)
    functions = {function.strip(): None for function in functions}.keys()
    if not functions or not cpus:
        fail("%s: `functions` and `cpus` must each name at least one." % label)

    # Of a CPU that is named twice, the later place counts.
    cpus = reversed(find_cpus(label, reversed(cpus)))

    variant = name + ".variant"
    _variant(
        name = variant,
        srcs = srcs,
        copts = copts,
        testonly = kwargs.get("testonly"),
        tags = ["manual"],
        visibility = ["//visibility:private"],
    )
    _cc_multi_cpu_library(
        name = name,
        floor = variant,
        variants = variant,
        cpus = by_architecture(lambda row: [cpu for cpu in cpus if architecture_of(cpu).name == row.name]),
        functions = functions,
        hdrs = hdrs,
        deps = deps,
        **(cpus_attributes(cpus) | kwargs)
    )
