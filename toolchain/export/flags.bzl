"""Turns the toolchain's own command lines into the files that an export's compilers read.

Clang reads bin/clang.cfg or bin/clang++.cfg. The programs in driver/ read libexec/settings,
a plan (see toolchain/support/plan.h) in whose values <ROOT> is the export's folder:

  KIND_before, KIND_after   a word for the linker, to go before or after the user's
  KIND_guard                the guard's object file, if the CPU has one
  architecture, emulation   the architecture's names for people and for the linker
  cpu, cpu_flag             the CPU's name, and a flag that selects it
  cxx_runtime               static, shared or system
  feature                   a name that follows -m
  feature_macro             the macro of an instruction set that Clang may use unasked

KIND is `program` or `library`.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//toolchain/cpu:features.bzl", "emitted", "macro")
load("//toolchain/flags:cxx_runtime.bzl", "BUILD_TREE")
load("//toolchain/flags:sanitizers.bzl", "SANITIZERS")
load("//toolchain/flags:target.bzl", "BAZEL_ONLY_FLAGS")
load("//toolchain/support:plan.bzl", "plan_text")

visibility("private")

CXX_RUNTIME_FOLDER = "lib/cxx"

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

def _moved(text, places, root):
    for path, place in places.items():
        text = text.replace(path, root + "/" + place)
    return text

def _configuration(flags, places):
    flags = [_moved(flag, places, "<CFGDIR>/..") for flag in flags]
    return "".join(['"%s"\n' % flag.replace("\\", "\\\\").replace('"', '\\"') for flag in flags])

def _split_link(kind, flags):
    """Returns the flags that are Clang's, and the linker's words as settings."""
    for_clang = []
    settings = []
    key = kind + "_before"
    for flag in flags:
        if flag == _USER_FLAGS:
            key = kind + "_after"
        elif flag.startswith("-Wl,"):
            settings += [(key, word) for word in flag.split(",")[1:]]
        elif flag.startswith("-l") or not flag.startswith("-"):
            settings.append((key, flag))
        else:
            for_clang.append(flag)
    return for_clang, settings

def _cpu_settings(cpu):
    architecture = cpu.architecture
    macros = [macro(architecture, name) for name in emitted(architecture, architecture.features)]
    return (
        [("architecture", architecture.title), ("emulation", architecture.emulation), ("cpu", cpu.cpu)] +
        [("cpu_flag", flag) for flag in cpu.flags] +
        [("feature", name) for name in architecture.features] +
        [("feature_macro", name) for name in macros + architecture.other_macros]
    )

def configuration_files(ctx, toolchain, places, cpu, guards, runtime):
    """Writes out the flags for cc, for c++ and for the linker.

    Args:
      ctx: The rule's context.
      toolchain: The C++ toolchain.
      places: For Bazel's folders of the toolchain, their paths in the export.
      cpu: Its CpuInfo.
      guards: The guards' paths in the folder, by their keys in the settings.
      runtime: The CxxRuntimeInfo.

    Returns:
      The text of each file, by its path in the folder.
    """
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

    def command(action, variables):
        flags = cc_common.get_memory_inefficient_command_line(
            feature_configuration = features,
            action_name = action,
            variables = variables,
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
    settings = for_programs + for_libraries + [
        (key, "<ROOT>/" + path)
        for key, path in guards.items()
    ] + _cpu_settings(cpu)
    settings.append(("cxx_runtime", runtime.kind))
    if runtime.shipped:
        # For the programs that a build runs. It comes after the places where the runtime is shipped.
        settings += [(kind + "_after", "-rpath=" + runtime.folder) for kind in ["library", "program"]]
    shared = _FOR_NVCC + linking + _FOR_LINKER
    return {
        "bin/clang++.cfg": _configuration(cxx + shared, places),
        "bin/clang.cfg": _configuration(c + shared, places),
        "libexec/settings": plan_text([(key, _moved(value, places, "<ROOT>")) for key, value in settings]),
    }
