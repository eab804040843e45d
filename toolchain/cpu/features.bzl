"""What a CPU feature is, and sets of features. Each architecture's folder has its list.

A set is a list of names, in the order of the architecture's features. In C it is a mask, where
bit i stands for that architecture's feature i.
"""

visibility("//...")

def feature(word, bit, implies = [], state = "none", emitted = True, macro = None, qemu = None, qemu_needs = []):
    """Describes a feature.

    Args:
      word: The register or other word that reports it.
      bit: Its bit there.
      implies: The features that it turns on in the compiler, all listed before it.
      state: The registers that the operating system must save for it.
      emitted: Whether the compiler uses it unasked, rather than for intrinsics alone.
      macro: Clang's macro for it, where that is not its name in capitals.
      qemu: Its switch in QEMU's -cpu, or "" if only a model brings it. None if QEMU cannot emulate it.
      qemu_needs: The features without which QEMU emulates it wrongly.

    Returns:
      A struct of the arguments.
    """
    return struct(
        word = word,
        bit = bit,
        implies = implies,
        state = state,
        emitted = emitted,
        macro = macro,
        qemu = qemu,
        qemu_needs = qemu_needs,
    )

def identifier(name):
    """Returns a feature's name as part of a C identifier: "SSE4_1"."""
    return name.upper().replace(".", "_")

def macro(architecture, name):
    """Returns the macro that Clang defines when a feature is on."""
    return architecture.features[name].macro or "__%s__" % identifier(name)

def with_implied(architecture, names):
    """Completes a set.

    Args:
      architecture: A value of ARCHITECTURES.
      names: Some of its features, in any order.

    Returns:
      Those features and all that they imply.
    """
    wanted = {name: None for name in names}
    for name in reversed(architecture.features.keys()):
        if name in wanted:
            wanted.update({implied: None for implied in architecture.features[name].implies})
    return [name for name in architecture.features if name in wanted]

def emitted(architecture, names):
    """Returns the features of a set that the compiler uses unasked."""
    return [name for name in names if architecture.features[name].emitted]

def within(names, others):
    """Returns whether every feature of the first set is in the second."""
    return all([name in others for name in names])

def is_emulated(architecture, names):
    """Returns whether QEMU can run code that uses a set."""
    features = [architecture.features[name] for name in names]
    return all([feature.qemu != None and within(feature.qemu_needs, names) for feature in features])

def rank(architecture, names):
    """Scores a set, higher for a more capable CPU.

    Args:
      architecture: A value of ARCHITECTURES.
      names: The set.

    Returns:
      A number, in which features that the compiler emits count first, and then the others. Those for the widest
      vectors count twice. It is even, so that the run-time code can add 1 for the machine's own vendor.
    """
    widest = [name for name in names if architecture.features[name].state == "zmm"]
    return 256 * (len(emitted(architecture, names)) + len(widest)) + 2 * len(names)

def mask(architecture, names):
    """Returns a set as a C literal of the type marchkit_features."""
    bits = "".join(["1" if name in names else "0" for name in reversed(architecture.features.keys())])
    return "0x%xull" % int(bits, 2)
