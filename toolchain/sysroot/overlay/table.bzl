"""Every change to the vendors' headers and libraries. The files that a change names give its reason.

A change's first argument is a path in the sysroot, where {gcc} is the C++ runtime's folder.
Its sources are paths in this folder, or patterns of the form FOLDER/*.EXTENSION. In them,
{architecture} is the architecture's name.
"""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("//toolchain/sysroot:table.bzl", "version_numbers")

visibility("//toolchain/...")

_COMMON_FLAGS = ["-O2", "-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-fno-ident"]

def compile_flags(architecture):
    """Returns the flags for every source of the overlay."""
    first_version = '-DMARCHKIT_FIRST_VERSION="GLIBC_%s"' % architecture.first_glibc
    return _COMMON_FLAGS + architecture.branch_protection + [first_version]

def _change(kind, path, architectures = ARCHITECTURES, before = None, for_own = True, flags = [], **fields):
    """Describes a change. `before` is the first glibc that does without it, and `for_own` includes own sysroots."""
    where = {"architectures": architectures, "before": before, "for_own": for_own}
    return struct(kind = kind, path = path, flags = flags, **(where | fields))

def _copy(path, source, **where):
    """Copies a file or folder. A source that begins with / is in the sysroot."""
    return _change("copy", path, source = source, **where)

def _patch(folder, sources, **where):
    """Applies unified diffs, whose paths are below `folder`."""
    return _change("patch", folder, sources = sources, **where)

def _sed(path, source, **where):
    """Runs a script of sed's over a file."""
    return _change("sed", path, source = source, **where)

def _replace(path, source, **where):
    """Compiles a source to an object file."""
    return _change("replace", path, sources = [source], **where)

def _add(archive, sources, old_suffix = None, **where):
    """Compiles sources to members, which replace any of the same name, or with `old_suffix` for .o."""
    return _change("add", archive, sources = sources, old_suffix = old_suffix, **where)

def _edit(archive, member, renames = {}, sources = [], **where):
    """Renames symbols of a member, and joins sources to it, so that a link takes both or neither."""
    return _change("edit", archive, member = member, renames = renames, sources = sources, **where)

_CXX = "{gcc}/libstdc++.a"
_UNWINDER = "{gcc}/libgcc_eh.a"
_SEPARATE_LIBPTHREAD = {"before": "2.34"}
_NO_THREAD_EXIT = {"before": "2.18"}

# These rely on how marchkit's own copy of glibc 2.17 was built.
_OLDEST = {"before": "2.18", "for_own": False}
_OLDEST_X86 = _OLDEST | {"architectures": ["x86_64"]}

# Clang searches usr/local/include after libstdc++'s headers and its own, and before glibc's.
_HEADERS = [
    _copy("usr/local/include", "include"),
    _patch("{gcc}/include/c++", ["patches/libstdc++/*.patch"]),
]

_UNWINDING = [
    _edit(
        _UNWINDER,
        "unwind-dw2.o",
        renames = {
            name: "marchkit_own" + name
            for name in [
                "_Unwind_ForcedUnwind",
                "_Unwind_RaiseException",
                "_Unwind_Resume",
                "_Unwind_Resume_or_Rethrow",
                "_Unwind_SetGR",
            ]
        },
        sources = ["runtime/needs_threads.c"],
    ),
    _add(_UNWINDER, ["runtime/unwind_entries.c", "runtime/unwind_set_gr.c"]),
    _edit(_UNWINDER, "unwind-dw2.o", sources = ["runtime/once.c"], flags = ["-fexceptions"], **_SEPARATE_LIBPTHREAD),
    _edit(
        "usr/lib64/libpthread.a",
        "libpthread.o",
        renames = {"pthread_once": "marchkit_own_pthread_once"},
        for_own = False,
        **_SEPARATE_LIBPTHREAD
    ),
    _copy("{gcc}/libgcc_s.a", "files/libgcc_s.ld"),
]

_PROCESS_WIDE = ["runtime/error_categories.c", "runtime/exceptions_in_flight.c"]

_CXX_RUNTIME = [
    _add("{gcc}/libgcc.a", ["runtime/loaded.c", "runtime/pytorch_threads.c"]),
    _edit(
        _CXX,
        "atexit_thread.o",
        renames = {"__cxa_thread_atexit": "marchkit_own_thread_atexit"},
        sources = ["runtime/thread_exit.c"],
        **_NO_THREAD_EXIT
    ),
    _edit(_CXX, "eh_alloc.o", sources = ["runtime/free_pool.c"]),
    _edit(_CXX, "thread.o", sources = ["runtime/starts_threads.c"]),
    _edit(_CXX, "tzdb.o", sources = ["runtime/zoneinfo.c"]),
    _edit(
        _CXX,
        "eh_globals.o",
        renames = {
            "__cxa_get_globals": "marchkit_own_exceptions",
            "__cxa_get_globals_fast": "marchkit_own_exceptions_fast",
        },
    ),
    _edit(_CXX, "future.o", renames = {"_ZSt15future_categoryv": "marchkit_own_future_category"}),
    _edit(_CXX, "ios_errcat.o", renames = {"_ZSt17iostream_categoryv": "marchkit_own_iostream_category"}),
    _edit(_CXX, "system_error.o", renames = {
        "_ZNSt3_V215system_categoryEv": "marchkit_own_system_category",
        "_ZNSt3_V216generic_categoryEv": "marchkit_own_generic_category",
    }),
    _add(_CXX, _PROCESS_WIDE + ["runtime/future_category.c"]),
    # The linker hides all that it takes from libstdc++.a, so programs take them from here.
    _add("{gcc}/libmarchkit_program.a", _PROCESS_WIDE),
    _add("{gcc}/libatomic.a", ["atomic/*.c", "atomic/{architecture}/wide.c"]),
]

_DYNAMIC_CXX_RUNTIME = [
    _add("{gcc}/libmarchkit_dynamic.a", ["runtime/zoneinfo.c"], flags = ["-fvisibility=default"]),
    _add("{gcc}/libmarchkit_dynamic.a", ["runtime/once.c"], flags = ["-fexceptions"], **_SEPARATE_LIBPTHREAD),
    _add(
        "{gcc}/libmarchkit_dynamic.a",
        ["runtime/thread_exit.c"],
        flags = ["-DMARCHKIT_DYNAMIC_RUNTIME"],
        **_NO_THREAD_EXIT
    ),
    _copy("shared/libgcc_s.so", "files/shared_libgcc_s.ld"),
    _copy("shared/libstdc++.so", "files/shared_libstdc++.ld"),
    _sed("shared/libgcc_s.so.1", "files/own_folder.sed"),
    _sed("shared/libstdc++.so.6", "files/own_folder.sed"),
]

_C_LIBRARY = [
    _copy("usr/lib64/marchkit_ctors.ld", "files/ctors.ld"),
    _copy("usr/include/crypt.h", "files/crypt.h", **_OLDEST),
    _copy("usr/lib64/libcrypt.so", "files/libcrypt.ld", **_OLDEST),
    # That libcrypt needs it, and the emulator has only lib64.
    _copy("lib64/libfreebl3.so", "/usr/lib64/libfreebl3.so", **_OLDEST),
    _add("usr/lib64/libm_nonshared.a", ["math/*.c"], **_OLDEST),
    _copy("usr/lib64/libm.so", "files/libm.ld", **_OLDEST),
    _add("usr/lib64/libc.a", ["static/*.c"], **_OLDEST_X86),
]

_START_FILES = [
    _replace("usr/lib64/%s.o" % name, "start/{architecture}/%s.S" % name, **_OLDEST_X86)
    for name in ["crt1", "crti", "crtn"]
] + [
    _copy("usr/lib64/Scrt1.o", "/usr/lib64/crt1.o", **_OLDEST_X86),
    _add("usr/lib64/libpthread_nonshared.a", ["start/pthread_atfork.c"], old_suffix = ".oS", **_OLDEST_X86),
    _add(
        "usr/lib64/libc_nonshared.a",
        [
            "start/%s.c" % name
            for name in ["at_quick_exit", "atexit", "elf-init", "mknod", "mknodat"] +
                        ["fstat", "fstat64", "fstatat", "fstatat64", "lstat", "lstat64", "stat", "stat64"]
        ],
        old_suffix = ".oS",
        **_OLDEST_X86
    ),
]

_POLYFILLS = [
    _copy("polyfills/include", "polyfills/include"),
    _add("polyfills/libmarchkit_polyfills.a", ["polyfills/*.c"]),
]

_CHANGES = _HEADERS + _UNWINDING + _CXX_RUNTIME + _DYNAMIC_CXX_RUNTIME + _C_LIBRARY + _START_FILES + _POLYFILLS

def changes_for(system):
    """Returns the changes that a system's row gets, in order."""
    return [
        change
        for change in _CHANGES
        if system.architecture.name in change.architectures
        if change.for_own or not system.is_own
        if not change.before or version_numbers(system.glibc) < version_numbers(change.before)
    ]
