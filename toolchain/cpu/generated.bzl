"""The CPU table in other languages."""

load(":features.bzl", "FEATURES", "identifier", "mask", "with_implied")
load(":names.bzl", "spellings")
load(":table.bzl", "ALIASES", "ARM_CPUS", "CPUS", "NAMES")

def _list_macro(name, rows):
    return " \\\n".join(["#define %s(X)" % name] + ["  X(%s)" % row for row in rows])

def _header():
    return [
        "#pragma once",
        "// X(IDENTIFIER, name, CPUID word, bit, register state)",
        _list_macro("MARCHKIT_FEATURE_TABLE", [
            '%s, "%s", %s, %d, %s' % (identifier(name), name, feature.word.upper(), feature.bit, feature.state.upper())
            for name, feature in FEATURES.items()
        ]),
        "// The features that the compiler uses unasked.",
        "#define MARCHKIT_EMITTED_FEATURES " + mask([name for name, feature in FEATURES.items() if feature.emitted]),
        "// For each feature, itself and those that it implies.",
        "#define MARCHKIT_IMPLIED_FEATURES " + ", ".join([mask(with_implied([name])) for name in FEATURES]),
        "// X(name, vendor, QEMU model, required features)",
        _list_macro("MARCHKIT_CPU_TABLE", [
            '"%s", "%s", "%s", %s' % (name, cpu.vendor, cpu.qemu, mask(cpu.features))
            for name, cpu in CPUS.items()
        ]),
        "// X(name, an instruction set that it has but that no build requires)",
        _list_macro("MARCHKIT_CPU_EXTRAS", ['"%s", "%s"' % (name, extra) for name, cpu in CPUS.items() for extra in cpu.extras]),
        "// X(alias, name)",
        _list_macro("MARCHKIT_CPU_ALIASES", ['"%s", "%s"' % alias for alias in ALIASES.items()]),
    ]

def _bazelrc():
    return ["# Generated from toolchain/cpu/table.bzl. //tests/toolchain/cpu:configs_test says how to update it."] + [
        "common:%s --platforms=//toolchain/platforms:%s" % (spelling, cpu)
        for name, cpu in (NAMES | {name: name for name in ARM_CPUS.keys() + ["native"]}).items()
        for spelling in spellings(name)
    ]

_FORMATS = {"bazelrc": _bazelrc, "header": _header}

def _cpu_table_file_impl(ctx):
    ctx.actions.write(ctx.outputs.out, "\n".join(_FORMATS[ctx.attr.format]()) + "\n")

cpu_table_file = rule(
    implementation = _cpu_table_file_impl,
    attrs = {
        "format": attr.string(mandatory = True, values = _FORMATS.keys()),
        "out": attr.output(mandatory = True),
    },
)
