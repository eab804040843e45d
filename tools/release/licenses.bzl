"""Finds the repositories and packages that are linked into a target, and their licences."""

load("//toolchain/libraries:shipping.bzl", "ShippingInfo")

visibility("private")

_LinkedInfo = provider(
    doc = "What is linked into a target.",
    fields = {
        "packaged": "The shared libraries of conda-forge's that it loads.",
        "package_texts": "The licences of conda-forge's packages in it, as in ShippingInfo.",
        "texts": "The texts of the rules_license targets that apply to it.",
        "repositories": "The names of the repositories that it comes from.",
    },
)

# Bazel 8 renames the first of the last two to the second.
_EDGES = ["deps", "dynamic_deps", "implementation_deps", "srcs", "applicable_licenses", "package_metadata"]

def _info(below = [], **direct):
    return [_LinkedInfo(**{
        field: depset(direct.get(field), transitive = [getattr(info, field) for info in below])
        for field in ["package_texts", "packaged", "repositories", "texts"]
    })]

def _linked_impl(target, ctx):
    if ShippingInfo in target:
        return _info(package_texts = target[ShippingInfo].texts, packaged = target[ShippingInfo].libraries)

    # rules_license's `license` is known by its attribute, so that users need not have it.
    if hasattr(ctx.rule.files, "license_text"):
        return _info(texts = ctx.rule.files.license_text)
    edges = [getattr(ctx.rule.attr, name, None) for name in _EDGES]
    below = [
        dep[_LinkedInfo]
        for deps in edges
        if type(deps) == "list"
        for dep in deps
        if type(dep) == "Target" and _LinkedInfo in dep
    ]
    has_code = any([getattr(ctx.rule.files, name, None) for name in ["srcs", "hdrs", "static_library"]])
    return _info(below, repositories = [target.label.repo_name] if has_code else [])

linked = aspect(implementation = _linked_impl, attr_aspects = _EDGES)

def _all(targets, field):
    sets = [getattr(target[_LinkedInfo], field) for target in targets if _LinkedInfo in target]
    return depset(transitive = sets).to_list()

def packaged_libraries(targets):
    """Returns the shared libraries of conda-forge's that targets with the `linked` aspect load."""
    return _all(targets, "packaged")

def _project(repository):
    """Returns a repository's usual name: "zlib" for "zlib+", "zlib~" and "+ext+zlib"."""
    return repository.replace("~", "+").rstrip("+").rpartition("+")[2]

def licenses(ctx, targets, runtimes):
    """Collects a release's licences.

    Args:
      ctx: The context of cc_release.
      targets: Its programs and libraries, with the `linked` aspect.
      runtimes: For each of the toolchain's runtimes, by name, the licence files.

    Returns:
      A list of (path in the release's folder of licences, file), and the projects that have no licence there.
    """
    files = depset(ctx.files.license_files + _all(targets, "texts")).to_list()
    own = ctx.label.repo_name
    marchkit = ctx.file._own_license.owner.repo_name

    # marchkit's guard, dispatch or launcher, or its mended unwinder, is in nearly every program.
    projects = runtimes | {"marchkit": [ctx.file._own_license]}
    placed = [("%s/%s" % (name, file.basename), file) for name, texts in projects.items() for file in texts]
    for file in files:
        if file != ctx.file._own_license:
            folder = "" if file.owner.repo_name == own else _project(file.owner.repo_name)
            placed.append(("/".join([part for part in [folder, file.owner.package, file.basename] if part]), file))

    placed += _all(targets, "package_texts")
    covered = [own, marchkit] + [file.owner.repo_name for file in files]
    covered += [file.owner.repo_name for _, file in _all(targets, "package_texts")]
    return placed, sorted([_project(name) for name in _all(targets, "repositories") if name not in covered])
