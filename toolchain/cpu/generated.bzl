"""The CPU table in other languages."""

load(":architectures.bzl", "ARCHITECTURES")
load(":features.bzl", "emitted", "identifier", "macro", "mask", "with_implied")
load(":names.bzl", "spellings")
load(":table.bzl", "ALIASES", "CPUS", "NAMES", "cpus_of")

visibility("//...")

def _list_macro(name, rows):
    return " \\\n".join(["#define %s(X)" % name] + ["  X(%s)" % row for row in rows])

def _header(architecture):
    features = architecture.features
    cpus = cpus_of(architecture)
    return [
        "// X(IDENTIFIER, name, word, bit, register state)",
        _list_macro("MARCHKIT_FEATURE_TABLE", [
            '%s, "%s", %s, %d, %s' % (identifier(name), name, feature.word.upper(), feature.bit, feature.state.upper())
            for name, feature in features.items()
        ]),
        "// The features that the compiler uses unasked.",
        "#define MARCHKIT_EMITTED_FEATURES " + mask(architecture, emitted(architecture, features)),
        "// X(name, vendor, rank, required features)",
        _list_macro("MARCHKIT_CPU_TABLE", [
            '"%s", "%s", %d, %s' % (name, cpu.vendor, cpu.rank, mask(architecture, cpu.features))
            for name, cpu in cpus.items()
        ]),
        "// X(alias, name)",
        _list_macro("MARCHKIT_CPU_ALIASES", ['"%s", "%s"' % alias for alias in ALIASES.items() if alias[1] in cpus]),
    ]

def _lists():
    architectures = ARCHITECTURES.values()
    return [
        "#pragma once",
        "// X(name, title, features)",
        _list_macro("MARCHKIT_ARCHITECTURES", [
            '"%s", "%s", "%s"' % (each.name, each.title, " ".join(each.features.keys()))
            for each in architectures
        ]),
        "// X(feature, itself and those that it implies)",
        _list_macro("MARCHKIT_IMPLIED", [
            '"%s", "%s"' % (name, " ".join(with_implied(each, [name])))
            for each in architectures
            for name in each.features
        ]),
        "// X(architecture, name, vendor, required features, what else it has)",
        _list_macro("MARCHKIT_CPUS", [
            '"%s", "%s", "%s", "%s", "%s"' %
            (cpu.architecture.name, name, cpu.vendor, " ".join(cpu.features), " ".join(cpu.extras))
            for name, cpu in CPUS.items()
        ]),
        "// X(alias, name)",
        _list_macro("MARCHKIT_ALIASES", ['"%s", "%s"' % alias for alias in ALIASES.items()]),
    ]

def _qemu():
    return [
        "#pragma once",
        "// X(architecture, a feature that QEMU emulates, its switch there, the features that QEMU needs beside it)",
        _list_macro("MARCHKIT_QEMU_FEATURES", [
            '"%s", "%s", "%s", "%s"' % (each.name, name, feature.qemu, " ".join(feature.qemu_needs))
            for each in ARCHITECTURES.values()
            for name, feature in each.features.items()
            if feature.qemu != None
        ]),
        "// X(architecture, name or alias, QEMU's model, required features)",
        _list_macro("MARCHKIT_QEMU_CPUS", [
            '"%s", "%s", "%s", "%s"' % (CPUS[cpu].architecture.name, name, CPUS[cpu].qemu, " ".join(CPUS[cpu].features))
            for name, cpu in NAMES.items()
        ]),
    ]

def _probe(architecture):
    lines = []
    for name in architecture.features:
        lines += ["#ifdef " + macro(architecture, name), "| " + mask(architecture, [name]), "#endif"]
    return lines

def _for_each_architecture(lines_of):
    return [
        line
        for name, architecture in ARCHITECTURES.items()
        for line in ["#ifdef __%s__" % name] + lines_of(architecture) + ["#endif"]
    ]

def _bazelrc():
    return ["# Generated from toolchain/cpu/table.bzl. //tests/toolchain/cpu:configs_test says how to update it."] + [
        "common:%s --platforms=//toolchain/platforms:%s" % (spelling, cpu)
        for name, cpu in (NAMES | {"native": "native"}).items()
        for spelling in spellings(name)
    ]

_FORMATS = {
    "bazelrc": _bazelrc,
    "header": lambda: ["#pragma once"] + _for_each_architecture(_header),
    # A header with every architecture, where features are names.
    "lists": _lists,
    # A source in C or C++ that records the features which its flags really enable.
    "probe": lambda: [
        "#if defined __ARM_FEATURE_SVE_BITS && __ARM_FEATURE_SVE_BITS",
        '#error "Dispatch does not check the length of SVE vectors. Drop -msve-vector-bits from a multi-CPU library."',
        "#endif",
        "extern const __UINT64_TYPE__ marchkit_variant_features;",
        "const __UINT64_TYPE__ marchkit_variant_features = 0",
    ] + _for_each_architecture(_probe) + [";"],
    # A header of what QEMU has for every architecture.
    "qemu": _qemu,
}

def _cpu_table_file_impl(ctx):
    lines = _FORMATS[ctx.attr.format]()
    ctx.actions.write(ctx.outputs.out, "\n".join(lines) + "\n")

cpu_table_file = rule(
    implementation = _cpu_table_file_impl,
    attrs = {
        "format": attr.string(mandatory = True, values = _FORMATS.keys()),
        "out": attr.output(mandatory = True),
    },
)
