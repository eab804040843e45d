"""Usage: arm.py CPU EMULATE PROGRAM OBJDUMP MCA

Estimates the speed of the calls of arm_calls.cc. QEMU tells which instructions each call runs, and
llvm-mca how many cycles those take on its model of the CPU.
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def output(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def for_mca(instruction: str) -> str:
    """llvm-mca follows no branch, so any target will do. It has no model of calls and returns."""
    if instruction.split()[0] in ("bl", "blr", "ret"):
        return "b ."
    return re.sub(r"0x\w+ <.*", ".", instruction)


def disassemble(objdump: str, program: str) -> tuple[dict[int, str], int]:
    """Returns the instruction at each address, and the address of Mark."""
    listing = output(objdump, "--disassemble", "--no-show-raw-insn", program)
    lines = re.findall(r"^ *([0-9a-f]+): +\t(.*)", listing, re.MULTILINE)
    code = {int(address, 16): for_mca(text) for address, text in lines}
    return code, int(re.findall(r"^(\w+) <Mark>:", listing, re.MULTILINE)[0], 16)


def trace(emulate: str, program: str) -> tuple[list[str], list[int]]:
    """Returns the lines that the program prints, and the addresses that it runs."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        os.environ.update(
            QEMU_LOG="exec,nochain", QEMU_LOG_FILENAME=str(log), QEMU_ONE_INSN_PER_TB="1"
        )
        printed = output(emulate, program).splitlines()
        return printed, [int(text, 16) for text in re.findall(r"\[\w+/(\w+)/", log.read_text())]


def cycles(mca: str, cpu: str, instructions: list[str]) -> int:
    options = ["-mtriple=aarch64", f"-mcpu={cpu}", "-iterations=1"]
    views = ["-instruction-info=0", "-resource-pressure=0"]
    report = output(mca, *options, *views, text="\n".join(instructions))
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0])


def main() -> None:
    cpu, emulate, program, objdump, mca = sys.argv[1:]
    code, mark = disassemble(objdump, program)
    (heading, *names), addresses = trace(emulate, program)
    variant, count = heading.split()
    marks = [index for index, address in enumerate(addresses) if address == mark]
    calls = [
        [code[at] for at in addresses[a:b] if at in code] for a, b in itertools.pairwise(marks)
    ]
    print(f"Estimated elements a cycle on {cpu}; the {variant} variant\n")
    print("| Kernel | marchkit | Eigen | Ratio |\n|---|--:|--:|--:|")
    for name, pair in zip(names, zip(calls[::3], calls[1::3], strict=True), strict=True):
        ours, theirs = (int(count) / cycles(mca, cpu, call) for call in pair)
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
