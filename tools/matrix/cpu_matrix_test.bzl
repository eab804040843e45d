"""Builds and runs tests for each of several CPUs."""

load("//toolchain/cpu:find_cpus.bzl", "architecture_of", "cpus_attributes", "find_cpus", "own_cpus_for")
load("//toolchain/cpu:table.bzl", "CPUS")
load(":cell.bzl", "cell_test")
load(":worker_cpu.bzl", "own_cpu_runs_on")

visibility("//")

# Bazel fixes these before analysis, so they can be read only within a package.
_INHERITED = ["exec_properties", "flaky", "local", "shard_count", "size", "tags", "timeout"]

def _in_this_package(label):
    return label == native.package_relative_label(":" + label.name)

def _inherited(test):
    rule = (native.existing_rule(test.name) if _in_this_package(test) else None) or {}
    attributes = {name: rule[name] for name in _INHERITED if rule.get(name) and rule[name] != -1}

    # A test is often manual just so that it runs only in its matrix.
    attributes["tags"] = [tag for tag in attributes.get("tags", []) if tag != "manual"]
    return attributes

def _cell_names(tests):
    """Names each test by its own name or, where two share that, by its package too."""
    names = [test.name for test in tests]
    unique = [name for index, name in enumerate(names) if name not in names[:index] + names[index + 1:]]
    return {
        test: test.name if test.name in unique else (test.package + "/" + test.name).strip("/").replace("/", "_")
        for test in tests
    }

def _placement(suite, cpu):
    """Says where the cells of a CPU run.

    Args:
      suite: The name of their suite. For a CPU of the project's own, which only analysis knows, this defines
        private targets whose names start with it.
      cpu: A name from find_cpus.

    Returns:
      A struct of the cells' `requirement` and `tags`, and of `choose`: a function that takes an attribute's values
      for QEMU and for hardware, and returns the one that applies.
    """
    qemu = [Label("@marchkit_qemu_%s//:available" % architecture_of(cpu).name)]
    skipped = {"//conditions:default": [Label("@platforms//:incompatible")]}
    if cpu in CPUS and CPUS[cpu].emulated:
        return struct(requirement = qemu, tags = [], choose = lambda emulated, _: emulated)
    if cpu in CPUS:
        requirement = select({Label(":runs_" + cpu): []} | skipped)
        return struct(requirement = requirement, tags = ["needs-hardware"], choose = lambda _, hardware: hardware)

    private = {"tags": ["manual"], "visibility": ["//visibility:private"]}
    own_cpu_runs_on(name = suite + ".runs_on", cpu = cpu, own_cpus = own_cpus_for([cpu]), **private)
    for place in ["qemu", "worker"]:
        native.config_setting(name = "%s.on_%s" % (suite, place), flag_values = {suite + ".runs_on": place}, **private)
    return struct(
        requirement = select({suite + ".on_qemu": qemu, suite + ".on_worker": []} | skipped),
        tags = [],
        choose = lambda emulated, hardware: select({suite + ".on_qemu": emulated, "//conditions:default": hardware}),
    )

def cpu_matrix_test(name, tests, cpus, hardware_exec_properties = {}, **kwargs):
    """Defines a test NAME_CPU_TEST for each pair, and the suites NAME_CPU and NAME.

    docs/matrix.md has the rules.

    Args:
      name: The name of the suite of all the cells.
      tests: Test programs.
      cpus: The CPUs to build and run each one for.
      hardware_exec_properties: Further `exec_properties` for the cells that QEMU cannot run.
      **kwargs: Common attributes of tests, for every cell.
    """
    label = native.package_relative_label(name)
    cpus = find_cpus(label, cpus)
    if type(tests) not in ["list", "tuple"] or not tests or not cpus:
        fail("%s: `tests` and `cpus` must each be a list of at least one, without select()." % label)
    cells = _cell_names({native.package_relative_label(test): None for test in tests}.keys())

    # On a suite, any other tag would filter its tests.
    suite = {"tags": [tag for tag in kwargs.get("tags", []) if tag == "manual"], "visibility": kwargs.get("visibility")}
    for cpu in cpus:
        placement = _placement("%s_%s" % (name, cpu), cpu)
        for test, cell in cells.items():
            inherited = _inherited(test)
            if "size" in kwargs:
                inherited.pop("timeout", None)
            attributes = inherited | kwargs | cpus_attributes([cpu])
            attributes["tags"] = depset(inherited["tags"] + kwargs.get("tags", []) + placement.tags).to_list()
            attributes["target_compatible_with"] = placement.requirement + kwargs.get("target_compatible_with", [])
            if hardware_exec_properties:
                properties = attributes.get("exec_properties", {})
                attributes["exec_properties"] = properties | placement.choose({}, hardware_exec_properties)
            cell_test(name = "%s_%s_%s" % (name, cpu, cell), cpu = cpu, test = test, **attributes)
        native.test_suite(
            name = "%s_%s" % (name, cpu),
            tests = ["%s_%s_%s" % (name, cpu, cell) for cell in cells.values()],
            **suite
        )
    native.test_suite(name = name, tests = ["%s_%s" % (name, cpu) for cpu in cpus], **suite)
