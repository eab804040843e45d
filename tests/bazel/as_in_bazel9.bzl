"""Does on Bazel 7 what Bazel 9 does for a test."""

visibility("private")

_TYPE = Label(":test_toolchain_type")

_FoundInfo = provider(doc = "Whether a test would find a toolchain.", fields = ["found"])

seeks_toolchain = rule(
    implementation = lambda ctx: [_FoundInfo(found = ctx.toolchains[_TYPE] != None)],
    toolchains = [config_common.toolchain_type(_TYPE, mandatory = False)],
)

def _resolution_test_impl(ctx):
    found = ctx.attr._seeker[0][_FoundInfo].found
    return [AnalysisTestResultInfo(success = found == ctx.attr.found, message = "A toolchain was found: %s" % found)]

def _resolution_test(platform):
    return rule(
        implementation = _resolution_test_impl,
        attrs = {
            "found": attr.bool(),
            "_seeker": attr.label(default = ":seeker", cfg = analysis_test_transition(settings = {
                "//command_line_option:extra_toolchains": [str(Label(":test_toolchain"))],
                "//command_line_option:platforms": str(Label(platform)),
            })),
        },
        analysis_test = True,
    )

on_haswell_test = _resolution_test("//toolchain/platforms:haswell")
on_arm_test = _resolution_test("//toolchain/platforms:armv8-a")
on_native_test = _resolution_test("//toolchain/platforms:native")
on_child_test = _resolution_test(":child")
on_stranger_test = _resolution_test(":stranger")

def _as_run_under_impl(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.program, is_executable = True)
    return [DefaultInfo(executable = link, runfiles = ctx.attr.program[DefaultInfo].default_runfiles)]

as_run_under = rule(
    doc = "A program, built as Bazel 9 builds the one that a test runs under.",
    implementation = _as_run_under_impl,
    attrs = {"program": attr.label(executable = True, cfg = "exec")},
    executable = True,
)
