"""Shows, by analysis alone, what each part of a target sees under a platform."""

load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")

visibility("//tests/toolchain/cpu/...")

_SeenInfo = provider(doc = "What witnesses saw.", fields = ["seen"])

def _witness_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".c")
    ctx.actions.write(out, "", is_executable = True)
    seen = struct(words = " ".join([ctx.attr._cpu[CpuInfo].flags[0]] + ctx.attr.words), folder = ctx.bin_dir.path)
    return [DefaultInfo(executable = out), _SeenInfo(seen = [seen])]

witness = rule(
    doc = "Stands for a source or a program. It records its -march, its `words` and its configuration.",
    implementation = _witness_impl,
    attrs = {
        "words": attr.string_list(),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
    },
    executable = True,
)

_FOLLOWED = ["binaries", "srcs", "target", "test", "tools", "variants"]

def _seen_impl(target, ctx):
    if _SeenInfo in target:
        return []
    values = [getattr(ctx.rule.attr, name, None) or [] for name in _FOLLOWED]
    parts = [part for value in values for part in (value if type(value) == "list" else [value])]
    return [_SeenInfo(seen = [seen for part in parts if _SeenInfo in part for seen in part[_SeenInfo].seen])]

_seen = aspect(implementation = _seen_impl, attr_aspects = _FOLLOWED)

_to_platform = transition(
    implementation = lambda _settings, attr: {"//command_line_option:platforms": [attr.platform]},
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

def _on_platform_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(out, "")
    return [DefaultInfo(executable = out)]

on_platform = rule(
    doc = "Has a target analysed under a platform, as a user's command line or transition would.",
    implementation = _on_platform_impl,
    attrs = {"platform": attr.string(), "target": attr.label(cfg = _to_platform)},
    executable = True,
)

def _witnesses_test_impl(ctx):
    seen = {each: None for target in ctx.attr.targets for each in target[_SeenInfo].seen}
    words = sorted([each.words for each in seen])
    return [AnalysisTestResultInfo(success = words == sorted(ctx.attr.expected), message = "Seen: %r" % seen.keys())]

_witnesses_test = rule(
    implementation = _witnesses_test_impl,
    attrs = {"expected": attr.string_list(), "targets": attr.label_list(aspects = [_seen])},
    analysis_test = True,
)

def witnesses_test(name, targets, platforms, expected):
    """Checks what the witnesses below some targets saw.

    Args:
      name: The test's name.
      targets: The targets.
      platforms: Absolute labels. Each target is analysed under each.
      expected: The -march and the words of each configuration that holds a witness.
    """
    pairs = [(target, platform) for target in targets for platform in platforms]
    parts = ["%s.%d" % (name, index) for index in range(len(pairs))]
    for part, (target, platform) in zip(parts, pairs):
        on_platform(name = part, platform = platform, target = target, tags = ["manual"])
    _witnesses_test(name = name, size = "small", targets = parts, expected = expected)
