"""Writes the auditor's table of Arm instructions from LLVM's own definitions.

Run it from the root of the checkout. It downloads LLVM's source, which is 185 MB.
"""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

TABLE = Path("tools/audit/code/aarch64/instructions.txt")
SOURCE = (
    "llvm-toolchain-21_21.1.8.orig.tar.xz",
    "d983d6b6ffce1d413a1910a9fd00f794bb99a5ae4c4e7d23d18a99254640f4eb",
    "llvm-toolchain-21_21.1.8/llvm",
)
FORMAT = """\
# Written by tools/dev/arm_table.py from the definitions in LLVM 21.1.8, which are under the Apache License 2.0 with
# LLVM Exceptions. After a line "= EXTENSIONS" come the encodings that need those, each as MASK:VALUE. A word is the
# first encoding whose value it has under the mask.
"""

# LLVM's names of features, and the auditor's. Any other is "unknown", which no CPU in the table has.
NAMES = {
    **dict.fromkeys(["NEON", "FPARMv8"], ""),
    **dict.fromkeys(["BRBE", "EL3", "ITE", "TRACEV8_4", "GCS"], "system"),
    **dict.fromkeys(["SVEAES", "SVESHA3", "SVESM4"], "sve2-crypto"),
    **dict.fromkeys(["FlagM", "AltFPCmp"], "flagm"),
    **{name: name.lower() for name in ["AES", "BF16", "CSSC", "DotProd", "FP16FML", "LOR"]},
    **{name: name.lower() for name in ["LSE", "MOPS", "MTE", "PAuth", "RCPC", "RDM", "SB"]},
    **{name: name.lower() for name in ["SHA2", "SHA3", "SM4", "SVE", "SVE2"]},
    "ComplxNum": "fcma",
    "CRC": "crc32",
    "FRInt3264": "frint",
    "FullFP16": "fp16",
    "JS": "jscvt",
    "MatMulInt8": "i8mm",
    "RCPC_IMMO": "rcpc2",
    "SVEBitPerm": "sve2-bitperm",
}

Encoding = tuple[int, int]

# Every CPU runs a hint that it does not know as a NOP.
HINT: Encoding = (0xFFFFF01F, 0xD503201F)


def output(*command: str | Path, folder: str | None = None) -> str:
    return subprocess.check_output(command, text=True, cwd=folder).strip()


def needs_of(condition: dict[str, Any]) -> set[str]:
    if condition["kind"] == "def":
        name = condition["def"].removeprefix("Feature")
        return {NAMES.get(name, "sme" if name.startswith(("SME", "SSVE")) else "unknown")} - {""}
    parts = [needs_of(part) for part, _ in condition["args"] if part.get("def") != "FeatureAll"]
    if condition["operator"]["def"] == "all_of":
        return set().union(*parts)
    # SME has much of SVE too, but only in a mode that other instructions have to enter.
    return min(parts, key=lambda needs: ("sme" in needs, "unknown" in needs))


def encoding_of(record: dict[str, Any]) -> Encoding:
    fixed = [
        (place, bit)
        for place, bit in enumerate(record["Inst"])
        if bit in (0, 1) and record["Unpredictable"][place] != 1
    ]
    return sum(1 << place for place, _ in fixed), sum(bit << place for place, bit in fixed)


def merged(encodings: set[Encoding]) -> set[Encoding]:
    """Joins any two that differ in one bit."""
    for _ in range(2):
        for bit in (1 << place for place in range(32)):
            encodings = {
                (mask & ~bit, value & ~bit) if (mask, value ^ bit) in encodings else (mask, value)
                for mask, value in encodings
            }
    return encodings


def main() -> None:
    llvm = output("third_party/conda/install.sh", "third_party/conda/llvm21.lock")
    source = output(
        "env", "MARCHKIT_DEBIAN_EXACT=1", "third_party/debian/fetch.sh", "forky", *SOURCE
    )
    command = [f"{llvm}/bin/llvm-tblgen-21", "--dump-json", "-Iinclude", "-Ilib/Target/AArch64"]
    records = json.loads(output(*command, "lib/Target/AArch64/AArch64.td", folder=source))

    groups: dict[str, set[Encoding]] = defaultdict(set)
    for name in records["!instanceof"]["Instruction"]:
        record = records[name]
        if "Inst" not in record or record["isPseudo"] or record["isCodeGenOnly"]:
            continue
        predicates = [records[predicate["def"]] for predicate in record["Predicates"]]
        conditions = [p["AssemblerCondDag"] for p in predicates if p["AssemblerMatcherPredicate"]]
        mask, value = encoding_of(record)
        needs = set() if value & HINT[0] == HINT[1] else set().union(*map(needs_of, conditions))
        groups[" ".join(sorted(needs))].add((mask, value))

    lines = []
    # The baseline comes last, since some of its encodings have holes that extensions fill.
    for needed in sorted(groups, key=lambda needed: (not needed, needed)):
        words = [f"{mask:08x}:{value:08x}" for mask, value in sorted(merged(groups[needed]))]
        lines += [f"= {needed}".strip()] + [
            " ".join(words[i : i + 6]) for i in range(0, len(words), 6)
        ]
    TABLE.write_text(FORMAT + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
