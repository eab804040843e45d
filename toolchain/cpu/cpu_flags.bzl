"""Reads the flags that someone typed for a CPU, as far as that takes no compiler."""

load(":architectures.bzl", "ARCHITECTURES")
load(":names.bzl", "squash")
load(":table.bzl", "cpus_of", "find_cpu")

visibility(["//tests/...", "//toolchain/..."])

_NAMING = ["-march", "-mcpu", "-mtune"]

def _words(text):
    for separator in "\t\r\n\"'".elems():
        text = text.replace(separator, " ")
    return [word for word in text.split(" ") if word]

def _feature_flag(architecture, flag):
    """Returns the spelling of a flag that turns one of an architecture's features on or off, or None."""
    return ([switch for switch in architecture.switches if squash(switch) == squash(flag)] + [None])[0]

def _hints(flag):
    """Returns the architectures that a flag could be for, each after the weight of that evidence."""
    key, _, value = flag.lower().partition("=")
    rows = ARCHITECTURES.values()
    marked = [(len(mark), row) for row in rows for mark in row.flag_marks if flag.lower().startswith(mark)]
    named = [(0 if key == "-mtune" else 100, row) for row in rows if key in _NAMING and find_cpu(value, cpus_of(row))]
    return marked + named + [(1, row) for row in rows if _feature_flag(row, flag)]

def architecture_for(text, host):
    """Returns the architecture that some flags are for, which is the host's if they do not tell."""
    hints = [hint for flag in _words(text) if not flag.lower().endswith("=native") for hint in _hints(flag)]
    return max(hints, key = lambda hint: hint[0])[1] if hints else host

def _baseline_flag(architecture):
    return architecture.cpu_flag + (cpus_of(architecture)[architecture.baseline].clang or architecture.baseline)

def _clean(architecture, flag):
    if not flag.lower().startswith("-m"):
        return flag
    key, equals, value = flag.partition("=")
    key = key.lower()
    cpu = "native" if value.lower() == "native" else find_cpu(value, cpus_of(architecture))
    if key in ["-march", "-mcpu"] and cpu:
        # People write either flag for either architecture.
        return _baseline_flag(architecture) if cpu == architecture.baseline else architecture.cpu_flag + cpu
    if key in _NAMING:
        return key + equals + (cpu or value.lower().replace("_", "-"))
    return _feature_flag(architecture, flag) or key + equals + value

def split_flags(architecture, text):
    """Returns the flags in a text, with the one that names the CPU first, as Clang reads them."""
    flags = [_clean(architecture, word) for word in _words(text)]
    cpus = [_baseline_flag(architecture)] + [flag for flag in flags if flag.startswith(architecture.cpu_flag)]
    return cpus[-1:] + [flag for flag in flags if flag not in cpus]

def native_features(host, claimed, cpuinfo):
    """Corrects the features that Clang claims for `native`, as LLVM names them, by the text of /proc/cpuinfo."""
    reported = _words(cpuinfo.partition("\nFeatures")[2].partition("\n")[0])
    confirmed = [name for name, word in host.cpuinfo_names.items() if word in reported]
    return [name for name in claimed if name not in host.cpuinfo_names] + confirmed

def vector_length_problem(flag):
    """Returns why a flag may not apply to code that marchkit vouches for.

    Args:
      flag: One of Clang's.

    Returns:
      The cause and the fix, or None.
    """
    starts = tuple([row.vector_length_flag for row in ARCHITECTURES.values() if row.vector_length_flag])

    # Every CPU with scalable vectors has 128 bits or more.
    if not flag.startswith(starts) or flag.partition("=")[2] in ["scalable", "128+"]:
        return None
    return ("%s gives wrong results on a CPU whose vectors have another length, and neither the guard nor " % flag +
            "dispatch checks that. Drop it, or put it in the `copts` of a plain cc_library that checks svcntb().")
