"""How a configuration compiles and links, for a release's manifest."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//tools/audit:cpu_limit.bzl", "cpu_limit")

visibility("private")

BuildFactsInfo = provider(
    doc = "How a configuration builds.",
    fields = {
        "audit_cpu": "Its CPU, as `marchkit audit --cpu` takes it.",
        "compile_flags": "Its flags for a C++ source.",
        "cpu": "Its CpuInfo.",
        "link_flags": "Its flags for linking a program.",
        "macros": "A file of the compiler's and the libraries' macros.",
        "toolchain": "Its CcToolchainInfo.",
    },
)

def _command_lines(ctx, toolchain):
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = [
            name
            for name in ctx.features
            if name not in ["layering_check", "marchkit_strict_warnings"]
        ],
        unsupported_features = ctx.disabled_features,
    )
    common = {"cc_toolchain": toolchain, "feature_configuration": features}
    cpp = ctx.fragments.cpp
    variables = {
        ACTION_NAMES.cpp_compile: cc_common.create_compile_variables(
            user_compile_flags = cpp.copts + cpp.cxxopts,
            **common
        ),
        ACTION_NAMES.cpp_link_executable: cc_common.create_link_variables(user_link_flags = cpp.linkopts, **common),
    }
    return [
        cc_common.get_memory_inefficient_command_line(
            feature_configuration = features,
            action_name = action,
            variables = values,
        )
        for action, values in variables.items()
    ]

def _without_paths(ctx, toolchain, flags):
    """Drops what names Bazel's own folders, which means nothing to a reader."""
    folders = [toolchain.sysroot, ctx.bin_dir.path.partition("/")[0] + "/"]
    return [flag for flag in flags if not any([folder in flag for folder in folders if folder])]

def _build_facts_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    compile_flags, link_flags = _command_lines(ctx, toolchain)
    macros = ctx.actions.declare_file(ctx.label.name + ".macros")
    ctx.actions.run(
        executable = toolchain.compiler_executable,
        arguments = compile_flags + ["-w", "-dM", "-E", "-xc++", ctx.file._versions.path, "-o", macros.path],
        inputs = [ctx.file._versions],
        tools = toolchain.all_files,
        outputs = [macros],
        mnemonic = "ToolchainVersions",
    )
    cpu = ctx.attr._cpu[CpuInfo]
    return [BuildFactsInfo(
        audit_cpu = cpu_limit(cpu),
        compile_flags = _without_paths(ctx, toolchain, compile_flags),
        cpu = cpu,
        link_flags = _without_paths(ctx, toolchain, link_flags),
        macros = macros,
        toolchain = toolchain,
    )]

build_facts = rule(
    implementation = _build_facts_impl,
    attrs = {
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_versions": attr.label(default = ":versions.in", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)
