"""A repository with a cc_library for each conda-forge package of a lock."""

load("//third_party:clients.bzl", "conda_prefix", "run")
load("//toolchain/cpu:architectures.bzl", "UNNAMED")
load("//toolchain/repositories:dynamic.bzl", "dynamic_names", "loaded_from")
load(":reachable.bzl", "reachable")

visibility("//")

_READELF = Label("@marchkit_llvm//:bin/llvm-readelf")

# These are the toolchain's, or the system's.
_CXX_RUNTIME = "libstdc++.so.6"
_RUNTIMES = [_CXX_RUNTIME, "libgcc_s.so.1"]

# Their libraries are only ever loaded by other packages'.
_RUNTIME_PACKAGES = ["_openmp_mutex", "libgcc", "libgcc-ng", "libstdcxx", "libstdcxx-ng"]

def _records(repository_ctx, prefix):
    files = [path for path in prefix.get_child("conda-meta").readdir(watch = "no") if path.basename.endswith(".json")]
    records = [json.decode(repository_ctx.read(file, watch = "no")) for file in sorted(files, key = str)]
    return {record["name"]: record for record in records}

def _pkg_config_flags(repository_ctx, prefix, record):
    """Returns the words of `Cflags` and `Libs` in a package's files for pkg-config."""
    words = []
    for file in record["files"]:
        if not file.endswith(".pc") or not prefix.get_child(file).exists:
            continue
        variables = {}
        for line in repository_ctx.read(prefix.get_child(file), watch = "no").splitlines():
            for name, value in variables.items():
                line = line.replace("${%s}" % name, value)
            if line.lower().startswith(("cflags:", "libs:")):
                words += line.partition(":")[2].split(" ")
            elif "=" in line:
                variables[line.partition("=")[0].strip()] = line.partition("=")[2].strip()
    return words

def _after(start, words):
    return {word.removeprefix(start).rstrip("/"): None for word in words if word.startswith(start)}.keys()

def _dependencies(records, name):
    wanted = [spec.partition(" ")[0] for spec in records[name].get("depends", [])]

    # X11's packages do not depend on the headers that their own include.
    wanted += ["xorg-xorgproto"] if name.startswith("xorg-") else []
    return [other for other in wanted if other in records and other not in _RUNTIME_PACKAGES]

def _soname(repository_ctx, path):
    """Returns the name under which a link's library is loaded. The file may be a linker script that names it."""
    if not path.exists:
        return None
    dynamic = dynamic_names(repository_ctx, _READELF, path)
    if dynamic:
        return dynamic.soname or path.basename
    words = repository_ctx.read(path, watch = "no").replace("(", " ").replace(")", " ").split(" ")
    return ([word.rpartition("/")[2] for word in words if ".so." in word] or [None])[0]

def _links(repository_ctx, prefix, record):
    """For each name that -l takes, returns the soname of the package's shared library, or else its archive."""
    if record["name"] in _RUNTIME_PACKAGES:
        return {}
    names = _after("lib/lib", [file for file in record["files"] if file.count("/") == 1])
    links = {name.removesuffix(".a"): "lib" + name for name in names if name.endswith(".a")}
    for name in [name for name in names if name.endswith(".so")]:
        soname = _soname(repository_ctx, prefix.get_child("lib/lib" + name))
        if soname and prefix.get_child("lib", soname).exists:
            links[name.removesuffix(".so")] = soname
    return links

def _is_file(prefix, path):
    return prefix.get_child(path).exists and not prefix.get_child(path).is_dir

def _packages(repository_ctx, prefix, records):
    own = {name: _links(repository_ctx, prefix, record) for name, record in records.items()}
    everyones = {short: file for links in own.values() for short, file in links.items()}
    dependencies = {name: _dependencies(records, name) for name in records}

    # One project is often split into packages, such as glib and libglib.
    same_version = {
        name: [other for other in others if records[other]["version"] == records[name]["version"]]
        for name, others in dependencies.items()
    }

    # These name folders such as include/freetype2, and libraries, which may be another package's.
    flags = {name: _pkg_config_flags(repository_ctx, prefix, record) for name, record in records.items()}
    folders = {name: _after("-I/marchkit/", ["-I/marchkit/include"] + words) for name, words in flags.items()}
    of_headers = tuple({path + "/": None for paths in folders.values() for path in paths})
    return {
        name: {
            "archives": [file for file in own[name].values() if file.endswith(".a")],
            "headers": [file for file in record["files"] if file.startswith(of_headers) and _is_file(prefix, file)],
            "includes": [path for path in folders[name] if prefix.get_child(path).is_dir],
            "links": own[name] | {short: everyones[short] for short in _after("-l", flags[name]) if short in everyones},
            "parts": reachable(same_version, [name]),
            "uses": reachable(dependencies, [name])[1:],
        }
        for name, record in records.items()
    }

def _libraries(repository_ctx, prefix, records, packages):
    """Describes the shared libraries that a link can name, and those that they load."""
    links = {
        soname: "lib%s.so" % short
        for package in packages.values()
        for short, soname in package["links"].items()
        if not soname.endswith(".a")
    }
    folder = prefix.get_child("lib")
    if not links:
        return {}
    dynamic = {soname: dynamic_names(repository_ctx, _READELF, folder.get_child(soname)) for soname in links}
    dynamic |= loaded_from(repository_ctx, _READELF, [folder.get_child(soname) for soname in links], folder)
    dynamic = {soname: names for soname, names in dynamic.items() if names and soname not in _RUNTIMES}
    owners = {file: name for name, record in records.items() for file in record["files"]}
    return {
        soname: {
            "link": links.get(soname) if links.get(soname) != soname else None,
            "needs": [name for name in names.needs if name in dynamic and name != soname],
            "needs_cxx_runtime": _CXX_RUNTIME in names.needs,
            "package": owners["lib/" + soname],
        }
        for soname, names in dynamic.items()
    }

def _copy(repository_ctx, prefix, files):
    """Copies files to the same paths in the repository, as many at once as a command line holds."""
    for start in range(0, len(files), 1000):
        command = ["cp", "-L", "--parents", "-t", repository_ctx.path(".")] + files[start:start + 1000]
        result = repository_ctx.execute(command, working_directory = str(prefix))
        if result.return_code:
            fail(result.stderr)

def _architecture(repository_ctx):
    for line in repository_ctx.read(repository_ctx.attr.lock).lower().splitlines():
        if line.strip().startswith("platform") and "linux-aarch64" in line:
            return "aarch64"
    return UNNAMED.name

def _libraries_impl(repository_ctx):
    # Bazel starts this function again when it first meets another repository's file.
    repository_ctx.path(_READELF)
    prefix = conda_prefix(repository_ctx, repository_ctx.attr.lock)
    records = _records(repository_ctx, prefix)
    packages = _packages(repository_ctx, prefix, records)
    libraries = _libraries(repository_ctx, prefix, records, packages)

    files = ["lib/" + soname for soname in libraries]
    for package in packages.values():
        files += package["headers"] + ["lib/" + archive for archive in package["archives"]]
    _copy(repository_ctx, prefix, {file: None for file in files}.keys())
    for soname, library in libraries.items():
        if library["link"]:
            run(repository_ctx, "ln", "-f", "lib/" + soname, "lib/" + library["link"])
    run(repository_ctx, "cp", "-R", prefix.get_child("conda-meta/licenses"), "licenses")

    found = {"architecture": _architecture(repository_ctx), "libraries": libraries, "packages": packages}
    repository_ctx.file("BUILD.bazel", executable = False, legacy_utf8 = False, content = "\n".join([
        'load(%r, "library_targets")' % str(Label(":targets.bzl")),
        "library_targets(%r)\n" % json.encode(found),
    ]))

marchkit_libraries = repository_rule(
    doc = "docs/extending.md describes its targets.",
    implementation = _libraries_impl,
    attrs = {"lock": attr.label(mandatory = True, doc = "What //toolchain:lock_libraries wrote.")},
)
