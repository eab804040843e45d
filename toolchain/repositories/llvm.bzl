"""Clang, lld, LLVM's binary tools and run-time libraries."""

load("//third_party:clients.bzl", "conda_prefix", "copy", "run")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "host_of")
load(":dynamic.bzl", "dynamic_names", "loaded_from")
load(":origin.bzl", "ORIGIN_ATTRS", "delete_unpacked", "origin_folder")

visibility("//tools/...")

_LLVM_TOOLS = ["ar", "cov", "cxxfilt", "dwp", "nm", "objcopy", "objdump", "profdata", "readelf", "strip", "symbolizer"]

_PROGRAMS = ["clang", "ld.lld"] + ["llvm-" + name for name in _LLVM_TOOLS]

# Few builds need these, so they have a repository of their own.
_EXTRA_PROGRAMS = ["clang-format", "clang-scan-deps", "clang-tidy"]

_OLDEST_MAJOR = 21

# Everything but glibc that conda-forge's programs of LLVM load, for repositories that hold one of their own.
LLVM_LIBRARIES = [
    "libLLVM.so.{major}.1",
    "libclang-cpp.so.{major}.1",
    "libgcc_s.so.1",
    "libiconv.so.2",
    "libstdc++.so.6",
    "libxml2.so.16",
    "libz.so.1",
    "libzstd.so.1",
]

# Every file costs every compile a link in its sandbox. These are Clang's headers
# for other architectures, systems and languages.
_FOREIGN_HEADERS = tuple((
    "__clang_spirv altivec andes builtins.h hexagon htm hvx larch lasx llvm_ lsx " +
    "msa opencl openmp orc ppc riscv s390 sifive vecintrin velintrin wasm xray yvals zos"
).split(" "))

# The sanitizers that work with an uninstrumented libstdc++, libFuzzer, and profiling.
_RUNTIMES = tuple(["libclang_rt." + name for name in ["asan", "fuzzer", "lsan", "profile", "tsan", "ubsan"]])

def _children(folder, prefixes = ""):
    paths = folder.readdir(watch = "no") if folder.is_dir else []
    return [path for path in paths if path.basename.startswith(prefixes)]

def _resources(prefix, what):
    """Returns the folder of Clang's headers, whose name is LLVM's major version."""
    folders = [path for path in _children(prefix.get_child("lib/clang")) if path.basename.isdigit()]
    if not folders:
        fail("%s has no lib/clang/VERSION. " % what +
             "Name the folder that holds LLVM's bin and lib, with `strip_prefix` if it is in an archive.")
    newest = max(folders, key = lambda path: int(path.basename))
    if int(newest.basename) < _OLDEST_MAJOR:
        fail("%s is LLVM %s, which is too old for the toolchain's flags. Use %d or later." % (
            what,
            newest.basename,
            _OLDEST_MAJOR,
        ))
    return newest

def _programs(prefix, names, major):
    """Returns the paths of those of the programs that there are, by name."""
    paths = {name: [prefix.get_child("bin", name + end) for end in ["", "-" + major]] for name in names}
    return {name: path for name in names for path in paths[name] if path.exists}

def _copy_as(repository_ctx, paths, folder):
    """Copies each path of a dict into the folder, with its key for a name."""
    run(repository_ctx, "mkdir", "-p", folder)
    for name, path in paths.items():
        run(repository_ctx, "cp", "-L", path, folder + "/" + name)

def _copy_resources(repository_ctx, resources):
    folder = "lib/clang/" + resources.basename
    headers = _children(resources.get_child("include"))
    headers = [path for path in headers if not path.basename.startswith(_FOREIGN_HEADERS)]
    copy(repository_ctx, headers, folder + "/include")

    # Clang looks for a triple's folder first, but ours is not theirs. So all get the older kind of name.
    runtimes = {}
    for architecture in ARCHITECTURES:
        for path in _children(resources.get_child("lib/linux"), _RUNTIMES):
            if "-%s." % architecture in path.basename:
                runtimes[path.basename] = path
        for triple in _children(resources.get_child("lib"), architecture + "-"):
            for path in _children(triple, _RUNTIMES):
                stem, _, extension = path.basename.removeprefix("libclang_rt.").partition(".")
                runtimes["libclang_rt.%s-%s.%s" % (stem, architecture, extension)] = path
    _copy_as(repository_ctx, runtimes, folder + "/lib/linux")

    # Their debug information would be copied into every program.
    archives = ["%s/lib/linux/%s" % (folder, name) for name in runtimes if name.endswith(".a")]
    if archives:
        run(repository_ctx, "bin/llvm-strip", "--strip-debug", *archives)

def _copy_openmp(repository_ctx, libraries):
    # LLVM's own releases keep run-time libraries in a folder that is named for their triple.
    for folder in [libraries] + _children(libraries, host_of(repository_ctx).name + "-"):
        names = dynamic_names(repository_ctx, "bin/llvm-readelf", folder.get_child("libomp.so"))
        if names and names.soname == "libomp.so":
            copy(repository_ctx, [folder.get_child("libomp.so")], "openmp")

def _knows_modules():
    # A Bazel that was built from source has no version.
    return not native.bazel_version.startswith("7.")

def _llvm_repository_impl(repository_ctx):
    lock = repository_ctx.attr.lock
    prefix = conda_prefix(repository_ctx, lock) if lock else origin_folder(repository_ctx, "Your LLVM")
    if lock and not (prefix.get_child("bin/ld.lld").exists and prefix.get_child("lib/libomp.so").exists):
        fail("%s does not lock all of LLVM. Write it with marchkit's third_party/conda/lock_llvm.sh." % lock)
    what = str(lock or "Your LLVM at %s" % (repository_ctx.attr.path or repository_ctx.attr.urls[0]))
    resources = _resources(prefix, what)
    programs = _programs(prefix, _PROGRAMS, resources.basename)
    if len(programs) < len(_PROGRAMS):
        missing = ", ".join(["bin/" + name for name in _PROGRAMS if name not in programs])
        fail("%s lacks %s. Use one that has Clang, lld and LLVM's tools." % (what, missing))
    if not lock and not str(prefix).startswith(str(repository_ctx.path("."))):
        repository_ctx.watch(programs["clang"])
    extra = {} if lock else _programs(prefix, _EXTRA_PROGRAMS, resources.basename)
    _copy_as(repository_ctx, programs, "bin")
    _copy_as(repository_ctx, extra, "extra")

    # HIP links each GPU's code while it compiles, and looks for the linker under this name.
    _copy_as(repository_ctx, {"lld": programs["ld.lld"]}, "gpu")

    # These have only their sonames, so a user's link cannot pick up a library that was meant for the host.
    libraries = prefix.get_child("lib")
    loaded = loaded_from(repository_ctx, programs["llvm-readelf"], (programs | extra).values(), libraries)
    _copy_as(repository_ctx, {name: libraries.get_child(name) for name in loaded}, "lib")
    for name in programs:
        result = repository_ctx.execute(["bin/" + name, "--version"])
        if result.return_code:
            fail("%s has a %s that does not run here: %sInstall what it lacks, or use another LLVM." % (
                what,
                name,
                result.stderr,
            ))
    _copy_resources(repository_ctx, resources)
    _copy_openmp(repository_ctx, libraries)
    delete_unpacked(repository_ctx)
    substitutions = {"\"{knows_modules}\"": str(_knows_modules()), "{major}": resources.basename}
    repository_ctx.template("BUILD.bazel", Label(":llvm.BUILD"), substitutions, executable = False)

llvm_repository = repository_rule(
    doc = "From a lock, or else from ORIGIN_ATTRS.",
    implementation = _llvm_repository_impl,
    attrs = ORIGIN_ATTRS | {"lock": attr.label()},
)

def _llvm_tools_repository_impl(repository_ctx):
    attr = repository_ctx.attr
    llvm = repository_ctx.path(Label("@marchkit_llvm//:bin/clang")).dirname.dirname
    repository_ctx.watch(Label("@marchkit_llvm//:bin/clang"))
    major = _resources(llvm, "LLVM").basename
    if attr.lock:
        programs = _programs(conda_prefix(repository_ctx, attr.lock), _EXTRA_PROGRAMS, major)
    else:
        programs = {path.basename: path for path in _children(llvm.get_child("extra"))}
    _copy_as(repository_ctx, programs, "bin")

    # The programs look there for their libraries, and for Clang's headers.
    repository_ctx.symlink(llvm.get_child("lib"), "lib")
    for name in _EXTRA_PROGRAMS:
        if name not in programs or repository_ctx.execute(["bin/" + name, "--version"]).return_code:
            repository_ctx.delete("bin/" + name)
            repository_ctx.template("bin/" + name, Label(":missing_tool.sh"), {"@NAME@": name, "@MAJOR@": major})
    repository_ctx.symlink(Label(":llvm_tools.BUILD"), "BUILD.bazel")

llvm_tools_repository = repository_rule(
    doc = "clang-tidy and the like, from a lock or else from @marchkit_llvm. A missing one says so when it runs.",
    implementation = _llvm_tools_repository_impl,
    attrs = {"lock": attr.label()},
)
