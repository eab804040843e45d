"""What -lstdc++ means under cxx_runtime=system: GCC 4.8.5's library, and a vetted part of the new one.

A member of libstdc++.a is vetted if what it adds keeps no state that the host has too.
Left out for that reason are the locale and its facets for the new strings, the
ios_base::failure that an old library never throws, the default memory resource, and
the time zone database. tests/toolchain/plugin runs what is in on both runtimes.
"""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/support:plan.bzl", "write_plan")
load(":info.bzl", "COMMON_FLAGS", "CxxRuntimeInfo")

visibility("//toolchain/export")

# The vetted sources. subset.cc finds their members, and fails if a new libstdc++ has none for one.
_SOURCES = " ".join([
    # The language.
    "assert_fail bad_array_new eh_aux_runtime eh_catch eh_ptr eh_throw fundamental_type_info limits",
    "del_opa del_opant del_ops del_opsa del_opva del_opvant del_opvs del_opvsa new_opa new_opant new_opva new_opvant",
    # Exceptions.
    "cow-stdexcept cow-system_error cxx11-stdexcept functexcept ios_errcat regex snprintf_lite sso_string system_error",
    # Strings and numbers.
    "cow-string-inst cow-wstring-inst misc-inst string-inst wstring-inst",
    "floating_from_chars floating_to_chars random",
    # Streams.
    "basic_file cow-sstream-inst ctype fstream-inst ios ios-inst iostream-inst istream istream-inst istream-string",
    "locale-inst ostream-inst sstream-inst streambuf-inst string-io-inst",
    "wlocale-inst wstring-io-inst",
    # Threads.
    "condition_variable futex future shared_ptr thread",
    # Files.
    "cow-fs_dir cow-fs_ops cow-fs_path fs_dir fs_ops fs_path",
]).split(" ")

# Prefixes of symbols that the old library has, but that do not serve the new headers.
_KEPT = [
    # Its layout changed.
    "_ZNSt13random_device",
    "_ZNKSt13random_device",
    # The old one does not count its exception, so uncaught_exceptions() would drift.
    "_ZSt17rethrow_exception",
    # These use the error_category from before GCC 5, whose vtable differs.
    "_ZNKSt10error_code",
    "_ZNKSt12future_error",
    "_ZNSt6thread4join",
    "_ZNSt6thread6detach",
    "_ZTVSt12future_error",
    # The old version is noexcept, so a thread could not be cancelled in it.
    "_ZNSt18condition_variable4wait",
    # The old ones ignore ios::noreplace, and would truncate the file.
    "_ZNSt12__basic_fileIcE4open",
] + [
    "_ZNSt%sI%sSt11char_traitsI%sEE%s" % (stream, char, char, member)
    for stream in ["13basic_filebuf", "13basic_fstream", "14basic_ofstream"]
    for char in ["c", "w"]
    for member in ["4open", "C1EPKc", "C2EPKc"]
]

# Prefixes of symbols that the members must not supply.
_WITHHELD = [
    # The locks behind atomic_load of a shared_ptr would not be the host's.
    "_ZNSt10_Sp_locker",
    # It calls a virtual function that the old facet lacks.
    "_ZNKSt8time_get",
    # bridge.cc has these.
    "_ZSt20__throw_future_error",
    "_ZSt20__throw_system_error",
]

# bridge_new.cc uses these only where the host has none.
_RENAMES = [
    "del_opa.o _ZdlPvSt11align_val_t=marchkit_own_aligned_delete",
    "new_opa.o _ZnwmSt11align_val_t=marchkit_own_aligned_new",
]

# The part of subset.cc's plan that names no file.
SUBSET_RULES = [("kept", _KEPT), ("rename", _RENAMES), ("source", _SOURCES), ("withheld", _WITHHELD)]

_SUBSET = "libstdc++_subset.a"

MADE_BY_SUBSET = [_SUBSET, "missing.a", "own.o"]

# With libgcc.a ahead of it, libgcc_s supplies only the unwinder, which is as old as GCC 4.2.
SCRIPTS = {
    "libgcc_s.so": "INPUT(-lgcc libgcc_s.so.1)",
    "libstdc++.so": "INPUT(own.o bridge.a %s -lgcc AS_NEEDED(libstdc++.so.6 libgcc_s.so.1) missing.a)" % _SUBSET,
}

_FLAG = str(Label("//toolchain:cxx_runtime"))

# The bridge cannot be built by a toolchain that needs it.
_static = transition(implementation = lambda _settings, _attr: {_FLAG: "static"}, inputs = [], outputs = [_FLAG])

def _system_runtime_impl(ctx):
    library = ctx.attr._bridge[0][CcInfo].linking_context.linker_inputs.to_list()[0].libraries[0]
    linked = {
        file.basename: file
        for file in ctx.files._old
    } | {"bridge.a": library.pic_static_library or library.static_library}
    files = {
        name: ctx.actions.declare_file(ctx.label.name + "/" + name)
        for name in linked.keys() + SCRIPTS.keys() + MADE_BY_SUBSET
    }
    for name, file in linked.items():
        ctx.actions.symlink(output = files[name], target_file = file)
    for name, text in SCRIPTS.items():
        ctx.actions.write(files[name], text + "\n")

    new = [file for file in ctx.files._new if file.basename == "libstdc++.so.6"][0]
    inputs = {"archive": ctx.file._archive, "bridge": linked["bridge.a"], "new": new, "old": linked["libstdc++.so.6"]}
    plan = write_plan(ctx, ctx.label.name + ".plan", inputs.items() + SUBSET_RULES + [("bin", ctx.file._nm.dirname)])
    ctx.actions.run(
        executable = ctx.executable._subset,
        arguments = [plan.path] + [files[name].path for name in MADE_BY_SUBSET],
        inputs = [plan] + inputs.values(),
        tools = ctx.files._llvm,
        outputs = [files[name] for name in MADE_BY_SUBSET],
        mnemonic = "CxxRuntimeSubset",
    )
    return [
        DefaultInfo(files = depset(files.values())),
        CxxRuntimeInfo(
            build_tree_flags = [],
            # The subset's unused code refers to what is missing.
            flags = COMMON_FLAGS + ["-Wl,--gc-sections,--exclude-libs=" + _SUBSET],
            folder = files[_SUBSET].dirname,
            kind = "system",
            late_flags = [],
            # A newer library has more than the one that is linked: functions that call the program's
            # operator new and delete, and those that a library from another compiler needs.
            program_flags = [
                "-Wl,--export-dynamic-symbol=" + glob
                for glob in ["_Zn[aw]m*", "_Zd[al]Pv*"]
            ] + ["-Wl,--allow-shlib-undefined"],
            shipped = [],
        ),
    ]

system_runtime = rule(
    implementation = _system_runtime_impl,
    attrs = {
        "_archive": attr.label(default = "//toolchain/sysroot:cxx_archive", allow_single_file = True),
        "_bridge": attr.label(default = ":bridge", cfg = _static),
        "_llvm": attr.label(default = "@marchkit_llvm//:tools"),
        "_new": attr.label(default = "//toolchain/sysroot:shared_cxx_runtime"),
        "_nm": attr.label(default = "@marchkit_llvm//:bin/llvm-nm", allow_single_file = True),
        "_old": attr.label(default = "@marchkit_old_runtime//:files"),
        "_subset": attr.label(default = ":subset_tool", executable = True, cfg = "exec"),
    },
)
