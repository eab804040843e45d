"""The targets of a repository of conda-forge's libraries."""

load("@rules_cc//cc:cc_import.bzl", "cc_import")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load(":reachable.bzl", "reachable")
load(":shipping.bzl", "shipping")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def _shared_library(soname, library, constraints):
    shipping(
        name = "shipping." + soname,
        libraries = ["lib/" + soname],
        needs_cxx_runtime = library["needs_cxx_runtime"],
    )
    cc_import(
        name = "import." + soname,
        shared_library = "lib/" + soname,
        # Other build systems look for this name.
        interface_library = library["link"] and "lib/" + library["link"],
        target_compatible_with = constraints,
        deps = [
            "licenses." + library["package"],
            "shipping." + soname,
            Label(":find_in_release"),
        ],
    )

def _package(name, packages, needs, constraints):
    package = packages[name]
    shipping(name = "licenses." + name, texts = native.glob(["licenses/%s/**" % name], allow_empty = True))
    cc_library(
        name = "headers." + name,
        textual_hdrs = package["headers"],
        includes = package["includes"],
        deps = ["licenses." + name] if package["headers"] else [],
    )
    for archive in package["archives"]:
        cc_import(name = "import." + archive, static_library = "lib/" + archive, deps = ["licenses." + name])

    parts = [packages[part] for part in package["parts"]]
    links = {short: file for part in parts for short, file in part["links"].items()}

    # layering_check lets a source include only the headers of its direct dependencies.
    common = {
        "target_compatible_with": constraints,
        "textual_hdrs": {header: None for part in parts for header in part["headers"]}.keys(),
        "visibility": ["//visibility:public"],
    }
    headers = ["headers." + other for other in [name] + package["uses"]]

    # An archive does not say what it needs.
    beneath = [":" + other for other in package["uses"]] if package["archives"] else []
    targets = {name + "/" + short: [file] for short, file in links.items()}
    targets[name] = links.values()
    for target, files in targets.items():
        # Bazel keeps shared libraries apart, so an output has to name all that it loads.
        imports = ["import." + file for file in reachable(needs, files)]
        cc_library(name = target, deps = headers + imports + beneath, **common)

# buildifier: disable=unnamed-macro
def library_targets(description):
    """Defines a cc_library for each package, and one for each of its libraries.

    Args:
      description: What repository.bzl found, as JSON.
    """
    found = json.decode(description)
    constraints = [ARCHITECTURES[found["architecture"]].constraint]
    for soname, library in found["libraries"].items():
        _shared_library(soname, library, constraints)
    needs = {soname: library["needs"] for soname, library in found["libraries"].items()}
    for name in found["packages"]:
        _package(name, found["packages"], needs, constraints)
