"""@marchkit_cpus: the CPUs that a project defines in its MODULE.bazel or WORKSPACE."""

load("//toolchain/cpu:names.bzl", "spellings", "squash")
load("//toolchain/cpu:own_names.bzl", "own_name", "own_name_problem")
load(":probed_cpu.bzl", "probe")

visibility(["//", "//tests/..."])

_EXAMPLE = '["-march=haswell", "-maes"] or ["-mcpu=cortex-a76"]'

def _repository_impl(repository_ctx):
    cpus = {}
    for typed, flags in repository_ctx.attr.cpus.items():
        cpu = probe(repository_ctx, " ".join(flags), struct(
            shown = "The CPU %r, with the flags %r" % (typed, flags),
            fix = "give it Clang's -m flags for one CPU, such as %s." % _EXAMPLE,
        ))
        as_typed = [typed] if typed.replace("_", "").replace("-", "").isalnum() else []
        labels = {label: None for label in spellings(own_name(typed)) + as_typed}
        cpus[own_name(typed)] = struct(
            architecture = cpu.architecture.name,
            features = cpu.features,
            flags = cpu.flags,
            spellings = labels.keys(),
        )
    repository_ctx.file("cpus.bzl", "CPUS = %r\n" % cpus, executable = False)
    for folder, build_file in {"": "root", "cpu/": "cpu", "platforms/": "platforms"}.items():
        repository_ctx.symlink(Label(":own_cpus/%s.BUILD" % build_file), folder + "BUILD.bazel")

own_cpus_repository = repository_rule(
    doc = "It is fetched only when a build names one of its CPUs.",
    implementation = _repository_impl,
    attrs = {"cpus": attr.string_list_dict()},
    # The flags may say `native`, and a new Bazel server may be on another machine.
    local = True,
)

def own_cpus_problem(cpus):
    """Judges a project's definitions.

    Args:
      cpus: Pairs of a name and its flags.

    Returns:
      What is wrong with them and how to fix it, or None.
    """
    seen = {}
    for name, flags in cpus:
        if own_name_problem(name):
            return "A CPU of your own cannot be called %r: %s. Rename it." % (name, own_name_problem(name))
        if squash(name) in seen:
            return "The CPU %r is defined twice, once as %r. Keep one, or rename one." % (name, seen[squash(name)])
        if type(flags) not in ["list", "tuple"] or not "".join(flags).strip():
            return "The CPU %r needs a list of flags, such as %s." % (name, _EXAMPLE)
        seen[squash(name)] = name
    return None

def clean_own_cpus(cpus):
    """Checks a project's definitions.

    Args:
      cpus: Pairs of a name and its flags.

    Returns:
      The list of flags of each, by name.
    """
    cpus = [(name, [flags] if type(flags) == "string" else flags) for name, flags in cpus]
    if own_cpus_problem(cpus):
        fail(own_cpus_problem(cpus))
    return dict(cpus)

cpu_tag = tag_class(attrs = {
    "flags": attr.string_list(mandatory = True, doc = "Clang's -m flags for it."),
    "name": attr.string(mandatory = True, doc = "Its name, for `cpus` and in @marchkit_cpus."),
})

def tagged_cpus(modules):
    """Collects the CPUs of every module, since a library's `cpus` may name its own.

    Args:
      modules: The extension's modules, from the root outwards.

    Returns:
      Pairs of a name and its flags. Of two modules that define one name, the one nearer to the root decides.
    """
    cpus = []
    for module in modules:
        taken = [squash(name) for name, _ in cpus]
        cpus += [(tag.name, tag.flags) for tag in module.tags.cpu if squash(tag.name) not in taken]
    return cpus
