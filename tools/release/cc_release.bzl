"""An audited, reproducible archive of programs, libraries and headers."""

load("//toolchain/cpu:architectures.bzl", "by_architecture")
load("//toolchain/cpu:features.bzl", "mask", "rank")
load("//toolchain/cpu:find_cpus.bzl", "CPUS_ATTRS", "architecture_of", "check_cpu", "cpus_attributes", "find_cpus")
load("//toolchain/cpu:table.bzl", "CPUS")
load("//toolchain/support:plan.bzl", "files_in", "write_plan")
load(":archiver.bzl", "ARCHIVER_ATTRS")
load(":build_facts.bzl", "BuildFactsInfo")
load(":contents.bzl", "files_of", "headers")
load(":licenses.bzl", "licenses", "linked", "packaged_libraries")
load(":toolchain_facts.bzl", "ToolchainFactsInfo")
load(":transitions.bzl", "each_cpu", "shared")

visibility(["//", "//tools/..."])

ReleaseInfo = provider(
    doc = "What an archive is made of.",
    fields = {
        "runfiles": "A list of the runfiles in which those find the shared libraries that they load.",
        "unstripped": "The programs and libraries that its oldest CPU runs.",
    },
)

def _files(ctx, attribute, targets):
    return [file for target in targets for file in files_of(ctx, attribute, target)]

def _check(ctx, architecture):
    for cpu in ctx.attr.cpus:
        check_cpu(ctx, cpu, ctx.split_attr._facts[cpu][BuildFactsInfo].cpu.cpu)
    if ctx.attr.cpus and not ctx.attr.binaries:
        fail("%s: `cpus` applies to `binaries`, and there are none. " % ctx.label +
             "For a library, use cc_multi_cpu_library.")
    if ctx.attr.cpus and architecture_of(ctx.attr.cpus[0]).name != architecture.name:
        fail((
            "{0}: `cpus` would make this release for {1}, and the build is for {2}. " +
            "Add a CPU of that architecture, or give it a release without `cpus`."
        ).format(ctx.label, architecture_of(ctx.attr.cpus[0]).title, architecture.title))
    if not (ctx.attr.binaries or ctx.attr.libraries or ctx.attr.hdrs or ctx.attr.files):
        fail("%s holds nothing. Give it `binaries`, `libraries`, `hdrs` or `files`." % ctx.label)
    for file in ctx.files.binaries if ctx.attr.cpus else []:
        if file.is_source:
            fail("%s: %s is prebuilt, so it cannot be built for each of `cpus`. " % (ctx.label, file.short_path) +
                 "Give it a release of its own.")

def _builds(ctx):
    """Returns each configuration's facts and its programs, the shared one first and then by rank."""
    facts = ctx.attr._shared_facts[0][BuildFactsInfo]
    if not ctx.attr.cpus:
        return [(facts, _files(ctx, "binaries", ctx.attr.binaries))]
    builds = [
        (ctx.split_attr._facts[cpu][BuildFactsInfo], _files(ctx, "binaries", ctx.split_attr.binaries[cpu]))
        for cpu in ctx.attr.cpus
    ]
    return [(facts, [])] + sorted(builds, key = lambda build: rank(build[0].cpu.architecture, build[0].cpu.features))

def _entries(ctx, toolchain, builds):
    """Returns the plan's entries. main.cc describes them."""
    texts, unlicensed = licenses(ctx, ctx.attr.binaries + ctx.attr.libraries, toolchain.license_files)
    entries = [
        ("label", ctx.label),
        ("name", ctx.label.name),
        ("objcopy", builds[0][0].toolchain.objcopy_executable),
        ("bsdtar", ctx.file._bsdtar),
        ("abi", ctx.attr.abi or toolchain.abi),
        ("gpu", ctx.attr.gpus),
        ("allow", ctx.attr.allow),
        ("allow_file", ctx.files.allow_files),
        ("provided", ctx.attr.provided),
        ("trust_dispatch", ["yes"] if ctx.attr.trust_dispatch else []),
        ("trust_unchecked", ["yes"] if ctx.attr.trust_unchecked else []),
        ("macros", builds[0][0].macros),
        ("library", _files(ctx, "libraries", ctx.attr.libraries)),
        ("runtime", toolchain.shipped),
        ("packaged", packaged_libraries(ctx.attr.binaries + ctx.attr.libraries)),
        ("unlicensed", unlicensed),
        ("launcher", ctx.files.launcher),
    ]
    for key, placed in {"header": headers(ctx), "license": texts}.items():
        for path, file in placed:
            entries += [(key, file), ("as", path)]
    for target, folder in ctx.attr.files.items():
        for file in files_of(ctx, "files", target):
            entries += [("other", file), ("folder", folder)]
    for facts, programs in builds:
        entries += [
            ("build", facts.cpu.cpu),
            ("needs", None if facts.cpu.cpu in CPUS else mask(facts.cpu.architecture, facts.cpu.features)),
            ("audit_cpu", facts.audit_cpu),
            ("compile_flag", facts.compile_flags),
            ("link_flag", facts.link_flags),
            ("program", programs),
        ]
    return entries

def _runfiles(ctx, code):
    infos = [target[DefaultInfo] for target in ctx.attr.binaries + ctx.attr.libraries]
    return [info.default_runfiles for info in infos if any([file in code for file in info.files.to_list()])]

def _cc_release_impl(ctx):
    toolchain = ctx.attr._toolchain_facts[ToolchainFactsInfo]
    _check(ctx, toolchain.architecture)
    builds = _builds(ctx)
    entries = _entries(ctx, toolchain, builds)
    plan = write_plan(ctx, ctx.label.name + ".parts/plan", entries)
    contents = files_in(entries)

    def step(mnemonic, message, command, suffix, arguments, inputs):
        out = ctx.actions.declare_file(ctx.label.name + suffix)
        ctx.actions.run(
            executable = ctx.executable._engine,
            arguments = [command] + [file.path for file in arguments + [out]],
            inputs = arguments + inputs,
            tools = [builds[0][0].toolchain.all_files] + ctx.files._archiver,
            outputs = [out],
            mnemonic = mnemonic,
            progress_message = message + " %{label}",
            # For sha256sum.
            use_default_shell_env = True,
        )
        return out

    manifest = step("ReleaseAudit", "Auditing", "certify", ".parts/manifest.json", [plan], contents)
    release = step("Archive", "Packing", "pack", ".tar.gz", [plan, manifest], contents)

    # Waiting for the manifest lets the auditor explain a file of the wrong kind.
    debug = step("Archive", "Packing the symbols of", "pack-debug", ".debug.tar.gz", [plan], contents + [manifest])
    sums = step("Checksums", "Summing", "sum", ".sha256", [release, debug], [])

    code = ctx.files.launcher + _files(ctx, "libraries", ctx.attr.libraries)
    code += [program for _, programs in builds[:2] for program in programs]
    return [
        DefaultInfo(files = depset([release])),
        OutputGroupInfo(debug = depset([debug]), checksums = depset([sums]), manifest = depset([manifest])),
        ReleaseInfo(unstripped = code + (toolchain.shipped if code else []), runfiles = _runfiles(ctx, code)),
    ]

_cc_release = rule(
    implementation = _cc_release_impl,
    attrs = ARCHIVER_ATTRS | CPUS_ATTRS | {
        "abi": attr.string(),
        "allow": attr.string_list(),
        "allow_files": attr.label_list(allow_files = True),
        "binaries": attr.label_list(allow_files = True, cfg = each_cpu, aspects = [linked]),
        "cpus": attr.string_list(),
        "files": attr.label_keyed_string_dict(allow_files = True),
        "gpus": attr.string_list(),
        "hdrs": attr.label_list(allow_files = True),
        "launcher": attr.label(allow_single_file = True, cfg = shared),
        "libraries": attr.label_list(allow_files = True, cfg = shared, aspects = [linked]),
        "license_files": attr.label_list(allow_files = True),
        "provided": attr.string_list(),
        "trust_dispatch": attr.bool(),
        "trust_unchecked": attr.bool(),
        "_engine": attr.label(default = ":release_tool", executable = True, cfg = "exec"),
        "_facts": attr.label(default = ":build_facts", cfg = each_cpu),
        "_own_license": attr.label(default = "//:LICENSE", allow_single_file = True),
        "_shared_facts": attr.label(default = ":build_facts", cfg = shared),
        "_toolchain_facts": attr.label(default = ":toolchain_facts"),
    },
)

def cc_release(name, binaries = [], libraries = [], hdrs = [], cpus = [], abi = None, allow = [], gpus = [], **kwargs):
    """Makes `<name>.tar.gz`. docs/releases.md has the rules.

    Args:
      name: The name of the target, of the archive and of the folder in it.
      binaries: Programs, for bin/.
      libraries: Shared or static libraries, for lib/.
      hdrs: Headers, for include/.
      cpus: CPUs to build each program for, behind a launcher. By default the configuration's, with none.
      abi: As for `marchkit audit --abi`. By default the build's own.
      allow: Patterns of functions that may use more than their CPU has, and of modules that may lack `gpus`.
      gpus: GPUs that all the GPU code has to run on, as for `marchkit audit --gpu`.
      **kwargs: `allow_files`, `files`, `license_files`, `provided`, `trust_dispatch`, `trust_unchecked`,
        and common attributes.
    """
    label = native.package_relative_label(name)
    cpus = find_cpus(label, cpus)

    def own(architecture):
        # Without any, the rule explains.
        return [cpu for cpu in cpus if architecture_of(cpu).name == architecture.name] or cpus

    _cc_release(
        name = name,
        abi = abi,
        allow = allow,
        binaries = binaries,
        cpus = by_architecture(own),
        gpus = gpus,
        hdrs = hdrs,
        launcher = Label("//toolchain/runtime/launcher") if cpus else None,
        libraries = libraries,
        **(cpus_attributes(cpus) | kwargs)
    )
