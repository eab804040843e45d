"""Turns the toolchain's own command lines into the files that an export's compilers read.

They are templates over the CPU and the system, so one *flavour* is needed for each C++ runtime,
with and without the polyfills.

Clang reads bin/clang.cfg or bin/clang++.cfg. The programs in driver/ read libexec/settings,
a plan (see toolchain/support/plan.h) in whose values <ROOT> is the export's folder:

  KIND_before, KIND_after   a word for the linker, to go before or after the user's
  KIND_guard                the guard's object file, if the CPU has one
  architecture, emulation   the architecture's names for people and for the linker
  cpu, cpu_flag             the CPU's name, and a flag that selects it
  branch_protection         the architecture's flags for that
  cxx_runtime               static, shared or system
  feature                   a name that follows -m
  feature_macro             the macro of an instruction set that Clang may use unasked
  glibc, multiarch          glibc's version, and Debian's name for the architecture's folders
  ignored_flag              a flag that the compilers drop once; only `marchkit wheel` adds these

KIND is `program` or `library`.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/flags:cxx_runtime.bzl", "BUILD_TREE")
load("//toolchain/flags:sanitizers.bzl", "SANITIZERS")
load("//toolchain/flags:target.bzl", "BAZEL_ONLY_FLAGS")
load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")
load(":contents.bzl", "CXX_RUNTIME_FOLDER", "configuration", "runtime_steps", "settings")
load(":steps.bzl", "variables", "write")

visibility("//tools/export")

FlavourInfo = provider(
    doc = "The part of an export that depends on neither the CPU nor the system.",
    fields = {"name": "The C++ runtime's kind, with -polyfills if it has those.", "steps": "The installer's steps."},
)

_LEFT_OUT = [
    BUILD_TREE,
    # The other build system chooses optimisation, instrumentation and warnings.
    "dbg",
    "fastbuild",
    "layering_check",
    "marchkit_strict_warnings",
    "opt",
    "thin_lto",
    "treat_warnings_as_errors",
    # driver/linker.cc chooses between the program's and the library's.
    "cpu_guard",
    # Debuggers need to know in which of its many folders it compiled, and projects parse __DATE__.
    # Clang takes the date from SOURCE_DATE_EPOCH.
    "marchkit_reproducible",
] + SANITIZERS.keys()

# nvcc refuses a Clang that is newer than itself. include/features.h mends what that breaks, or says why it cannot.
_FOR_NVCC = ["-D__NV_NO_HOST_COMPILER_CHECK=1", "-isystem<CFGDIR>/../include"]

# Clang puts a flag marked with $ after the user's, and only when it links. This one shows our linker that place.
_FOR_LINKER = ["--ld-path=<CFGDIR>/../libexec/ld.lld", "$-Wl,--marchkit-runtime"]

_USER_FLAGS = "<USER>"

def _moved(ctx, text, root):
    """Puts the export's folders in the place of Bazel's, and a variable in that of the triple."""
    sysroot, runtime = ctx.attr._sysroot[SysrootInfo], ctx.attr._cxx_runtime[CxxRuntimeInfo]
    if runtime.folder:
        text = text.replace(runtime.folder, root + "/" + CXX_RUNTIME_FOLDER)
    return text.replace(sysroot.root, root + "/sysroot").replace(sysroot.system.triple, "@TRIPLE@")

def _configuration(ctx, flags):
    of_cpu = ctx.attr._cpu[CpuInfo].flags
    flags = [_moved(ctx, flag, "<CFGDIR>/..") for flag in flags]
    at = flags.index(of_cpu[0])
    return configuration(flags[:at]) + "@CPU_FLAGS@" + configuration(flags[at + len(of_cpu):])

def _split_link(kind, flags):
    """Returns the flags that are Clang's, and the linker's words as settings."""
    for_clang = []
    entries = []
    key = kind + "_before"
    for flag in flags:
        if flag == _USER_FLAGS:
            key = kind + "_after"
        elif flag.startswith("-Wl,"):
            entries += [(key, word) for word in flag.split(",")[1:]]
        elif flag.startswith("-l") or not flag.startswith("-"):
            entries.append((key, flag))
        else:
            for_clang.append(flag)
    return for_clang, entries

def _flavour_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    runtime = ctx.attr._cxx_runtime[CxxRuntimeInfo]
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, unsupported_features = _LEFT_OUT)
    compile = cc_common.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        use_pic = True,
    )
    link = cc_common.create_link_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        must_keep_debug = True,
        user_link_flags = [_USER_FLAGS],
    )

    def command(action, values):
        flags = cc_common.get_memory_inefficient_command_line(
            feature_configuration = features,
            action_name = action,
            variables = values,
        )
        return [flag for flag in flags if flag not in BAZEL_ONLY_FLAGS]

    cxx = command(ACTION_NAMES.cpp_compile, compile)

    # setuptools gives C++ sources to cc, so it has libstdc++'s macros too.
    c = command(ACTION_NAMES.c_compile, compile)
    c += [flag for flag in cxx if flag.startswith("-D") and flag not in c]

    linking, for_programs = _split_link(
        "program",
        [flag for flag in command(ACTION_NAMES.cpp_link_executable, link) if flag not in c],
    )
    _, for_libraries = _split_link(
        "library",
        [flag for flag in command(ACTION_NAMES.cpp_link_dynamic_library, link) if flag not in c],
    )
    entries = for_programs + for_libraries + [("cxx_runtime", runtime.kind)]
    if runtime.shipped:
        # For the programs that a build runs. It comes after the places where the runtime is shipped.
        entries += [(kind + "_after", "-rpath=" + runtime.folder) for kind in ["library", "program"]]
    shared = _FOR_NVCC + linking + _FOR_LINKER
    has_polyfills = ctx.attr._polyfills[config_common.FeatureFlagInfo].value == "1"
    return [FlavourInfo(
        name = runtime.kind + ("-polyfills" if has_polyfills else ""),
        steps = (
            variables(POLYFILLS = "ON" if has_polyfills else "OFF") +
            write("new/bin/clang++.cfg", _configuration(ctx, cxx + shared)) +
            write("new/bin/clang.cfg", _configuration(ctx, c + shared)) +
            settings([(key, _moved(ctx, value, "<ROOT>")) for key, value in entries]) +
            runtime_steps(runtime.kind, ctx.attr._cpu[CpuInfo].architecture)
        ),
    )]

flavour = rule(
    implementation = _flavour_impl,
    attrs = {
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_cxx_runtime": attr.label(default = "//toolchain/runtime/cxx"),
        "_polyfills": attr.label(default = "//toolchain/settings:polyfills"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)
