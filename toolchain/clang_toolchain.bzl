"""Gives each kind of action the toolchain's files that it reads, and no others."""

load("@bazel_skylib//rules:write_file.bzl", "write_file")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "by_architecture")
load(":config.bzl", "toolchain_config")
load(":module_map.bzl", "system_module_map")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

# Only a GPU source is given these.
def _gpu_headers(resources):
    return [resources + "/include/" + name for name in ["__clang_*", "amdgpu*", "cuda_wrappers/**", "gpu*", "nvptx*"]]

def _builtin_headers(resources):
    """Returns Clang's own headers, less those that only another architecture needs."""

    def patterns(architecture):
        return [resources + "/include/" + pattern for pattern in architecture.builtin_headers]

    special = [pattern for architecture in ARCHITECTURES.values() for pattern in patterns(architecture)]
    common = native.glob([resources + "/include/**"], exclude = special + _gpu_headers(resources))
    return common + by_architecture(lambda architecture: native.glob(patterns(architecture), allow_empty = True))

def _symbol_check(name):
    """Defines a script that takes an archive, and a file to write if no two members define one symbol."""
    folder = native.package_relative_label(name).workspace_root + "/bin"
    write_file(name = name, out = name + ".sh", is_executable = True, content = [
        "#!/bin/sh -e",
        """[ -z "$('%s/llvm-ar' t "$1")" ] || '%s/ld.lld' -r --whole-archive "$1" -o /dev/null""" % (folder, folder),
        ': >"$2"',
    ])

def _with_modules(value, otherwise):
    return select({":with_modules": value, "//conditions:default": otherwise})

def clang_toolchain(name, resources, knows_modules):
    """Defines the cc_toolchain, in the root package of the LLVM repository.

    Args:
      name: The cc_toolchain's name.
      resources: The folder of Clang's own headers and run-time libraries.
      knows_modules: Whether this Bazel has --experimental_cpp_modules.
    """

    # Only a build with modules fetches their scanner.
    native.config_setting(
        name = "with_modules",
        values = {"experimental_cpp_modules": "true"} if knows_modules else {"define": "marchkit_never=1"},
    )
    scanner = Label("@marchkit_llvm_tools//:bin/clang-scan-deps")
    scanner_files = _with_modules([scanner, Label("@marchkit_llvm_tools//:libraries")], [])
    _symbol_check(name = "symbol_check")
    headers = [Label("//toolchain/sysroot:headers")] + _builtin_headers(resources)
    native.filegroup(name = "headers", srcs = headers + select({
        Label("//toolchain/settings:with_polyfills"): [Label("//toolchain/sysroot:polyfill_headers")],
        "//conditions:default": [],
    }))
    runtimes = {name: native.glob([resources + "/lib/*/*-%s.*" % name], allow_empty = True) for name in ARCHITECTURES}
    files = {
        "ar_files": ["bin/llvm-ar"],
        "compiler_files": ["bin/clang", ":headers"] + scanner_files,
        "coverage_files": ["bin/llvm-cov", "bin/llvm-profdata"],
        "dwp_files": ["bin/llvm-dwp"],
        "linker_files": by_architecture(lambda architecture: runtimes[architecture.name]) + [
            "bin/clang",
            "bin/ld.lld",
            Label("//toolchain/runtime:find_symbolizer"),
            Label("//toolchain/runtime:guard_for_library"),
            Label("//toolchain/runtime:guard_for_program"),
            Label("//toolchain/runtime/cxx"),
            Label("//toolchain/sysroot:link_files"),
        ],
        "objcopy_files": ["bin/llvm-objcopy"],
        "strip_files": ["bin/llvm-strip"],
    }
    for kind, srcs in files.items():
        native.filegroup(name = kind, srcs = srcs + [":libraries"])
    native.filegroup(name = "all_files", srcs = files.keys() + [":symbol_check", ":tools"])
    native.filegroup(
        name = "gpu_compiler_files",
        srcs = native.glob(_gpu_headers(resources)) + [":compiler_files", "bin/llvm-objcopy", "gpu/lld"],
    )

    system_module_map(name = "module_map", headers = ":headers")
    toolchain_config(
        name = "config",
        has_runtimes = by_architecture(lambda architecture: bool(runtimes[architecture.name])),
        resources = resources,
        scanner = _with_modules(scanner, None),
        symbol_check = ":symbol_check",
        # Bazel's coverage script runs the tool called gcov for either format.
        gcov = select({
            Label("//toolchain/settings:llvm_coverage"): "llvm-profdata",
            "//conditions:default": "llvm-cov",
        }),
    )
    cc_toolchain(
        name = name,
        toolchain_config = ":config",
        all_files = ":all_files",
        as_files = ":compiler_files",
        module_map = ":module_map",
        supports_header_parsing = True,
        supports_param_files = True,
        # The sysroot and the guard are the target's. From Bazel 8 that goes without saying.
        exec_transition_for_inputs = False,
        **{kind: ":" + kind for kind in files}
    )
