"""Writes the stubs of a wheel for several CPUs. toolchain/runtime/wheel_choice.c explains them."""

import os
from collections.abc import Iterable
from pathlib import Path

from marchkit import kit
from marchkit.binaries import Binary
from marchkit.errors import call

# For each architecture: where an indirect call may land, an address as the first or second argument, a
# jump within the stub, and one into another library.
_MACROS = {
    "x86_64": {
        "arrive": "endbr64",
        "first at": r"lea \at(%rip), %rdi",
        "second at": r"lea \at(%rip), %rsi",
        "go_to at": r"jmp \at",
        "leave_for at": r"jmp *\at@GOTPCREL(%rip)",
    },
    "aarch64": {
        "arrive": "bti c",
        "first at": r"adrp x0, \at; add x0, x0, :lo12:\at",
        "second at": r"adrp x1, \at; add x1, x1, :lo12:\at",
        "go_to at": r"b \at",
        "leave_for at": r"adrp x16, :got:\at; ldr x16, [x16, :got_lo12:\at]; br x16",
    },
}

_START = """\
.section .note.GNU-stack, "", @progbits
.section .init_array, "aw"
.balign 8
.quad .Lload
.text
.Lload: arrive; first .Lstub; leave_for marchkit_wheel_load
.Lfind: first .Lstub; leave_for marchkit_wheel_find
.data
.balign 8
.Lstub: .quad 0, 0, {is_module}
"""

# The note is for the auditor. docs/audit.md has its format.
_BUILD = """\
.data
.quad .Lfile{index}
.section .rodata
.Lfile{index}: .asciz {file}
.section .note.marchkit, "a", @note
.balign 4
.long 9, 2f - 1f, 4
.asciz "marchkit"
.balign 4
1: .asciz {file}, "{features}"
.balign 4
2:
"""

_SYMBOL = """\
.text
.globl "{name}"
.type "{name}", @gnu_indirect_function
"{name}": arrive; second .Lname{index}; go_to .Lfind
.size "{name}", . - "{name}"
.section .rodata
.Lname{index}: .asciz "{name}"
"""

# The linker or the start files define these in every library.
_OF_THE_LINKER = {"__bss_start", "_edata", "_end", "_fini", "_init"}


def _string(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


class Stubs:
    def __init__(self, toolchain: Path, cpus: list[kit.Cpu], chooser: Path) -> None:
        """Makes the library `chooser`. The toolchain has to be for the baseline CPU."""
        self._compiler, self._cpus, self._chooser = toolchain / "bin/cc", cpus, chooser
        names = ",".join(f'"{cpu.name}"' for cpu in cpus)
        chooser.parent.mkdir(exist_ok=True)
        source = kit.FOLDER / "toolchain/runtime/wheel_choice.c"
        self._link(
            chooser,
            chooser.name,
            source,
            "-Os",
            f"-iquote{kit.FOLDER}",
            f"-DMARCHKIT_WHEEL_CPUS={names}",
        )

    def _link(self, output: Path, soname: str | None, *arguments: str | Path) -> None:
        named = ["-Xlinker", f"-soname={soname}"] if soname else []
        call(self._compiler, "-shared", "-s", "-Wl,-z,defs", "-o", output, *named, *arguments)

    def write(
        self,
        file: Path,
        original: Binary,
        symbols: Iterable[str],
        builds: list[str],
        to_chooser: str,
    ) -> None:
        """`builds` has a file's name for each CPU, and `to_chooser` leads to that library's folder."""
        macros = _MACROS[self._cpus[0].architecture]
        parts = [f".macro {name}\n{code}\n.endm\n" for name, code in macros.items()]
        parts.append(_START.format(is_module=int(original.is_module)))
        for index, (cpu, name) in enumerate(zip(self._cpus, builds, strict=True)):
            parts.append(
                _BUILD.format(index=index, file=_string(name), features=" ".join(cpu.features))
            )
        for index, name in enumerate(sorted(set(symbols) - _OF_THE_LINKER)):
            # No compiler makes a name that the assembler could not take between quotes.
            if name.isprintable() and not set(name) & set('"\\'):
                parts.append(_SYMBOL.format(index=index, name=name))
        source = self._compiler.parents[2] / "stub.s"
        source.write_text("".join(parts))
        runpath = ["-Xlinker", f"-rpath=$ORIGIN/{to_chooser}"]
        self._link(
            file,
            original.soname,
            source,
            self._chooser,
            "-nostartfiles",
            "-Qunused-arguments",
            *runpath,
        )
