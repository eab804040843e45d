"""A shared library that exports and needs only what it declares."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/cpu:parts.bzl", "if_offered", "offered_for")
load("//toolchain/flags:cxx_runtime.bzl", "DYNAMIC_RUNTIME", "STATIC_RUNTIME", "dynamic_runtime_flags")
load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")
load("//toolchain/support:plan.bzl", "files_in", "write_plan")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

visibility("//")

_CXX11_ABI = str(Label("//toolchain:cxx11_abi"))

def _string_abi_impl(settings, attr):
    return {_CXX11_ABI: attr.string_abi == "new" if attr.string_abi else settings[_CXX11_ABI]}

_string_abi = transition(implementation = _string_abi_impl, inputs = [_CXX11_ABI], outputs = [_CXX11_ABI])

def _archive(library):
    return library.pic_static_library or library.static_library

def _linker_inputs(ctx, toolchain, features):
    """Lists what to link. Direct dependencies go in whole, for the sake of their initialisers."""
    direct = [dep.label for dep in ctx.attr.deps]
    contexts = [dep[CcInfo].linking_context for dep in ctx.attr.deps]
    inputs = []
    for input in depset(transitive = [context.linker_inputs for context in contexts], order = "topological").to_list():
        if input.owner in direct:
            libraries = [
                cc_common.create_library_to_link(
                    actions = ctx.actions,
                    cc_toolchain = toolchain,
                    feature_configuration = features,
                    pic_static_library = _archive(library),
                    alwayslink = True,
                ) if _archive(library) and not library.alwayslink else library
                for library in input.libraries
            ]
            input = cc_common.create_linker_input(
                owner = input.owner,
                libraries = depset(libraries),
                user_link_flags = input.user_link_flags,
                additional_inputs = depset(input.additional_inputs),
            )
        inputs.append(input)
    return inputs

def _run_interface(ctx, command, outputs, entries):
    """Runs interface.cc on a plan of these entries."""
    plan = write_plan(ctx, "%s.%s_plan" % (ctx.label.name, command), entries)
    ctx.actions.run(
        executable = ctx.executable._interface,
        arguments = [command, plan.path] + [file.path for file in outputs],
        inputs = [plan] + files_in(entries),
        tools = ctx.files._llvm,
        outputs = outputs,
        mnemonic = "LibraryInterface",
        progress_message = {"check": "Checking", "prepare": "Listing"}[command] + " the symbols of %{label}",
    )

def _impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    sysroot = ctx.attr._sysroot[SysrootInfo]
    if ctx.attr.cxx_runtime == "system" and not ctx.attr.system_runtime:
        fail('%s: cxx_runtime = "system" is only for %s. Use "static" for %s.' % (
            ctx.label,
            offered_for("system_runtime"),
            sysroot.system.architecture.title,
        ))

    # A runtime that the target names takes the place of the build's.
    replaced = {"": [], "static": [DYNAMIC_RUNTIME], "system": [DYNAMIC_RUNTIME, STATIC_RUNTIME]}[ctx.attr.cxx_runtime]
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        # Bazel's ThinLTO cannot follow archives that go in whole. lld then does it by itself.
        unsupported_features = ctx.disabled_features + ["thin_lto"] + replaced,
    )
    inputs = _linker_inputs(ctx, toolchain, features)
    libraries = [library for input in inputs for library in input.libraries]
    shared = [library.dynamic_library for library in libraries if not _archive(library) and library.dynamic_library]

    out = ctx.outputs.library
    words = [
        ("bin", ctx.file._nm.dirname),
        ("label", ctx.label),
        ("export", ctx.attr.exports),
        ("undefined", ctx.attr.undefined),
        ("cxx_runtime", ctx.attr.cxx_runtime or ctx.attr._cxx_runtime[config_common.FeatureFlagInfo].value),
        ("glibc", sysroot.system.glibc),
        ("soname", out.basename),
    ]
    if cc_common.is_enabled(feature_configuration = features, feature_name = "marchkit_sanitizer"):
        words.append(("sanitized", "yes"))

    script = ctx.actions.declare_file(ctx.label.name + ".exports.ld")
    flags = ctx.actions.declare_file(ctx.label.name + ".link_flags")
    archives = [_archive(library) for library in libraries if _archive(library)]
    _run_interface(ctx, "prepare", [script, flags], words + [("archive", archives)])

    runtime_flags = [
        flag
        for runtime in ctx.attr.system_runtime
        for flag in dynamic_runtime_flags(sysroot, runtime[CxxRuntimeInfo])
    ]
    linked = cc_common.link(
        name = ctx.label.name + ".unchecked",
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = features,
        linking_contexts = [cc_common.create_linking_context(linker_inputs = depset(inputs))],
        output_type = "dynamic_library",
        user_link_flags = ["@" + flags.path] + runtime_flags,
        additional_inputs = [script, flags] + ctx.files.system_runtime,
    ).library_to_link
    linked = linked.resolved_symlink_dynamic_library or linked.dynamic_library

    # What Bazel links against has to find its own libraries in the build tree. What ships must not look there.
    for_links = [ctx.actions.declare_file("%s.for_links/%s" % (ctx.label.name, out.basename))] if shared else []
    _run_interface(ctx, "check", [out] + for_links, words + [("linked", linked), ("shared", shared)])

    library = cc_common.create_library_to_link(
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = features,
        dynamic_library = (for_links + [out])[0],
    )

    # A program that opens the library from its runfiles finds the others through $ORIGIN.
    folder = out.short_path.removesuffix(out.basename)
    folder = folder.removeprefix("../") if folder.startswith("../") else ctx.workspace_name + "/" + folder
    beside = {folder + file.basename: file for file in shared}
    return [
        DefaultInfo(
            files = depset([out]),
            runfiles = ctx.runfiles([out, library.dynamic_library] + shared, root_symlinks = beside).merge_all([
                dep[DefaultInfo].default_runfiles
                for dep in ctx.attr.deps
            ]),
        ),
        CcInfo(
            compilation_context = cc_common.merge_cc_infos(direct_cc_infos = [
                dep[CcInfo]
                for dep in ctx.attr.deps
            ]).compilation_context,
            linking_context = cc_common.create_linking_context(linker_inputs = depset([cc_common.create_linker_input(
                owner = ctx.label,
                libraries = depset([library]),
            )])),
        ),
    ]

_cc_portable_shared_library = rule(
    implementation = _impl,
    attrs = {
        "cxx_runtime": attr.string(),
        "deps": attr.label_list(providers = [CcInfo], cfg = _string_abi, allow_empty = False),
        "exports": attr.string_list(),
        "library": attr.output(),
        "string_abi": attr.string(),
        "system_runtime": attr.label_list(cfg = _string_abi),
        "undefined": attr.string_list(),
        "_cxx_runtime": attr.label(default = "//toolchain/settings:cxx_runtime"),
        "_interface": attr.label(default = ":interface_tool", executable = True, cfg = "exec"),
        "_llvm": attr.label(default = "@marchkit_llvm//:tools"),
        "_nm": attr.label(default = "@marchkit_llvm//:bin/llvm-nm", allow_single_file = True),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
    fragments = ["cpp"],
    provides = [CcInfo],
    toolchains = use_cc_toolchain(),
)

def _patterns(label, attribute, patterns):
    if type(patterns) == "string":
        fail("%s: `%s` must be a list, such as [%r]." % (label, attribute, patterns))
    return patterns

def cc_portable_shared_library(name, deps, exports, undefined = [], cxx_runtime = None, cxx11_abi = None, **kwargs):
    """Builds `lib<name>.so`. docs/plugins.md has the rules.

    Args:
      name: The target's name.
      deps: Libraries. Those named here are linked whole, and their dependencies as needed.
      exports: Globs over the C and qualified C++ names to export.
      undefined: The same for what the host provides.
      cxx_runtime: "static", or "system" to share C++ objects with the host. By default the build's.
      cxx11_abi: True or False, to build `deps` for that string ABI rather than the build's.
      **kwargs: Common attributes.
    """
    label = native.package_relative_label(name)
    runtime = "" if cxx_runtime == None else str(cxx_runtime).strip().lower()
    if runtime == "shared":
        fail((
            '%s: cxx_runtime = "shared" is for a whole build. ' +
            "Leave the attribute out, and pass --@marchkit//toolchain:cxx_runtime=shared."
        ) % label)
    if cxx_runtime != None and runtime not in ["static", "system"]:
        fail((
            '%s: cxx_runtime = %r is neither "static" nor "system". ' +
            "It takes no select(): define a target for each."
        ) % (label, cxx_runtime))
    if cxx11_abi not in [None, True, False, 0, 1]:
        fail((
            "%s: cxx11_abi = %r must be True or False, without quotes. " +
            "Leave it out to follow the build."
        ) % (label, cxx11_abi))
    folder, slash, base = name.rpartition("/")
    _cc_portable_shared_library(
        name = name,
        deps = deps,
        exports = _patterns(label, "exports", exports),
        undefined = _patterns(label, "undefined", undefined),
        library = "%s%slib%s.so" % (folder, slash, base),
        string_abi = "" if cxx11_abi == None else "new" if cxx11_abi else "old",
        cxx_runtime = runtime,
        system_runtime = if_offered(
            "system_runtime",
            [Label("//toolchain/runtime/cxx:system")] if runtime == "system" else [],
        ),
        **kwargs
    )
