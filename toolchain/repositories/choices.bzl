"""What a project chooses in its MODULE.bazel or WORKSPACE, checked and cleaned."""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "UNNAMED", "host_of")
load("//toolchain/cpu:cpu_flags.bzl", "architecture_for")
load("//toolchain/cpu:names.bzl", "squash")
load("//toolchain/sysroot:table.bzl", "BASELINE_GLIBC", "version_numbers")
load(":origin.bzl", "ORIGIN_ATTRS", "check_origin")

visibility(["//", "//tests/..."])

_FLAGS = ["conlyopts", "copts", "cxxopts", "linkopts"]

_LISTS = {"defaults": _FLAGS + ["features"], "feature": _FLAGS + ["implies", "when"]}

TAG_ATTRS = {
    "defaults": {name: attr.string_list() for name in _LISTS["defaults"]},
    "feature": {name: attr.string_list() for name in _LISTS["feature"]} | {"name": attr.string(mandatory = True)},
    "llvm": ORIGIN_ATTRS | {"lock": attr.label(), "tools_lock": attr.label()},
    "sysroot": ORIGIN_ATTRS | {"architecture": attr.string(), "glibc": attr.string(mandatory = True)},
}

def _given(tag, values):
    """Returns the attributes that have a value. A WORKSPACE gives them as a dict, which Bazel has not checked."""
    if type(values) != "dict":
        fail("marchkit's %s has to be a dict, not %r." % (tag, values))
    for key in values:
        if key not in TAG_ATTRS[tag]:
            fail("marchkit's %s has no attribute %r. It has: %s." % (tag, key, ", ".join(sorted(TAG_ATTRS[tag]))))
    return {key: value for key, value in values.items() if value}

def _lists(tag, values):
    values = _given(tag, values)
    lists = {key: values.get(key, []) for key in _LISTS[tag]}
    for key, words in lists.items():
        if type(words) != "list" or any([type(word) != "string" for word in words]):
            fail("`%s` of marchkit's %s has to be a list of strings, not %r." % (key, tag, words))
        lists[key] = [word.strip() if key in _FLAGS else word.strip().lower() for word in words if word.strip()]
    return lists

def _feature(values):
    lists = _lists("feature", values)
    name = values.get("name", "").strip().lower()
    if not name.replace("_", "").replace("-", "").isalnum() or name.startswith("-"):
        fail("A feature of marchkit's is named %r. Use letters, digits, _ and -, and no - at the start." % name)
    return lists | {"name": name}

def _sysroot(values):
    values = _given("sysroot", values)
    check_origin("marchkit's sysroot", values)
    typed = values.get("architecture", UNNAMED.name)
    names = [name for name in ARCHITECTURES if squash(name) == squash(typed)]
    if not names:
        fail("marchkit's sysroot has the architecture %r. Use one of: %s." % (typed, ", ".join(ARCHITECTURES)))
    glibc = str(values.get("glibc", "")).lower().replace("glibc", "").strip(" -_")
    major, _, minor = glibc.partition(".")
    if not (major.isdigit() and minor.isdigit()) or version_numbers(glibc) < version_numbers(BASELINE_GLIBC):
        fail("marchkit's sysroot has the glibc %r. Give its version, as in \"2.31\". The oldest that works is %s." % (
            values.get("glibc", ""),
            BASELINE_GLIBC,
        ))
    return values | {"architecture": names[0], "glibc": glibc}

def _llvm(values):
    values = _given("llvm", values)
    origin = {key: value for key, value in values.items() if key in ORIGIN_ATTRS}
    if origin and "lock" in values:
        fail("marchkit's llvm has both a `lock` and `%s`. Keep one." % origin.keys()[0])
    if origin:
        check_origin("marchkit's llvm", origin)
    return values

def clean_choices(llvm, sysroots, defaults, features):
    """Checks a project's choices.

    Args:
      llvm: A dict of the attributes of the tag `llvm`.
      sysroots: A list of those of `sysroot`.
      defaults: Those of `defaults`.
      features: A list of those of `feature`.

    Returns:
      A struct of the same.
    """
    sysroots = [_sysroot(values) for values in sysroots]
    names = ["%s with glibc %s" % (sysroot["architecture"], sysroot["glibc"]) for sysroot in sysroots]
    for index, name in enumerate(names):
        if name in names[:index]:
            fail("marchkit has been given two sysroots for %s. Keep one." % name)
    return struct(
        llvm = _llvm(llvm),
        sysroots = sysroots,
        defaults = _lists("defaults", defaults),
        features = [_feature(values) for values in features],
    )

_FILE = """CHOICES = json.decode(%r)

HOST_NAME = %r

# The architecture of each of the project's own CPUs, by its squashed name.
OWN_ARCHITECTURES = %r

# marchkit's own files can name only the repositories that its MODULE.bazel lists.
def repository_label(text):
    return Label(text)
"""

def _choices_repository_impl(repository_ctx):
    host = host_of(repository_ctx)
    cpus = repository_ctx.attr.cpus
    own = {squash(name): architecture_for(" ".join(flags), host).name for name, flags in cpus.items()}
    text = _FILE % (repository_ctx.attr.json, host.name, own)
    repository_ctx.file("BUILD.bazel", executable = False)
    repository_ctx.file("choices.bzl", text, executable = False, legacy_utf8 = False)

_choices_repository = repository_rule(
    implementation = _choices_repository_impl,
    attrs = {"cpus": attr.string_list_dict(), "json": attr.string()},
)

def choices_repository(name, choices, cpus):
    """Defines the repository from which the toolchain's BUILD files load the choices. It downloads nothing."""
    _choices_repository(name = name, cpus = cpus, json = json.encode({
        "defaults": choices.defaults,
        "features": choices.features,
        "sysroots": [{key: sysroot[key] for key in ["architecture", "glibc"]} for sysroot in choices.sysroots],
    }))
