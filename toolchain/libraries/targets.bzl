"""The targets of a repository of conda-forge's libraries."""

load("@rules_cc//cc:cc_import.bzl", "cc_import")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load(":shipping.bzl", "shipping")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def _shared_library(soname, library, constraints):
    shipping(
        name = "shipping." + soname,
        libraries = ["lib/" + soname],
        needs_cxx_runtime = library["needs_cxx_runtime"],
    )

    # Bazel keeps libraries apart, so each output has to name all that it loads.
    cc_import(
        name = "import." + soname,
        shared_library = "lib/" + soname,
        # Other build systems look for this name.
        interface_library = library["link"] and "lib/" + library["link"],
        target_compatible_with = constraints,
        deps = ["import." + name for name in library["needs"]] + [
            "licenses." + library["package"],
            "shipping." + soname,
            Label(":find_in_release"),
        ],
    )

def _package(name, package, constraints):
    shipping(name = "licenses." + name, texts = native.glob(["licenses/%s/**" % name], allow_empty = True))
    cc_library(
        name = "headers." + name,
        textual_hdrs = package["headers"],
        includes = package["includes"],
        deps = ["licenses." + name] if package["headers"] else [],
    )
    for archive in package["archives"]:
        cc_import(name = "import." + archive, static_library = "lib/" + archive, deps = ["licenses." + name])

    # layering_check lets a source include only the headers of its direct dependencies.
    common = {
        "target_compatible_with": constraints,
        "textual_hdrs": package["headers"],
        "visibility": ["//visibility:public"],
    }
    headers = ["headers." + other for other in [name] + package["uses"]]
    beneath = package["archives"] and [":" + other for other in package["uses"]]
    imports = {short: "import." + file for short, file in package["links"].items()}
    cc_library(name = name, deps = headers + imports.values() + beneath, **common)
    for short, library in imports.items():
        cc_library(name = "%s/%s" % (name, short), deps = headers + [library] + beneath, **common)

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
    for package_name, package in found["packages"].items():
        _package(package_name, package, constraints)
