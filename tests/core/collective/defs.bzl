"""The tests that every transport has to pass."""

load("@rules_cc//cc:cc_binary.bzl", "cc_binary")

visibility("//tests/core/...")

# Seven ranks give Adasum a tree in which one goes unpaired and then meets a pair.
RANKS = [1, 2, 3, 4, 7]

def transport_tests(name, layouts, env = {}, tags = []):
    """The cases on each number of ranks, and the faults, for the library `connect_<name>`.

    Args:
      name: The transport.
      layouts: The numbers of ranks for each layout of layout.h. Each has a test_suite, <name>_<layout>.
      env: Variables for the transport.
      tags: Those of every target.
    """
    connect = ":connect_" + name
    cc_binary(name = name + "_cases", deps = [":cases", ":forked_world", connect], tags = tags)
    cc_binary(name = name + "_faults", deps = [":faults", connect], tags = tags)
    for layout, counts in layouts.items():
        runs = {"%d_ranks" % ranks: (name + "_cases", {"RANKS": str(ranks)}) for ranks in counts}
        runs["faults"] = (name + "_faults", {})
        tests = []
        for run, (program, variables) in runs.items():
            tests.append("%s_%s_%s_test" % (name, layout, run))
            native.sh_test(
                name = tests[-1],
                size = "small",
                timeout = "moderate",
                srcs = ["two_machines.sh" if layout == "machines" else program],
                args = ["$(rootpath %s)" % program] if layout == "machines" else [],
                data = [program],
                env = env | variables | {"LAYOUT": layout},
                tags = tags + ["no-sandbox" if layout == "machines" else "block-network"],
            )
        native.test_suite(name = name + "_" + layout, tests = tests, tags = tags)
