"""Asks the real loader of an old glibc whether a file loads, without running the file's code."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import corpus
from elftools.elf.elffile import ELFFile

INTERPRETER = "/lib64/ld-linux-x86-64.so.2"

# What the process that opens a library has loaded already.
HOST = ["libc.so.6"]
PYTHON_HOST = ["libpthread.so.0", "libdl.so.2", "libutil.so.1", "libm.so.6", "libc.so.6"]
# The interpreter supplies these to its modules.
PYTHON_SYMBOL = re.compile(r"undefined symbol: _?Py\w+\s+\(")

RESOLVED = re.compile(r"\t(?:\S+ => )?(/.*) \(0x\w+\)")
# Every other line that the loader prints counts against the file.
HARMLESS = re.compile(r"\t(linux-vdso\.so\.1 (=>  )?\(0x\w+\)|statically linked)")


@dataclass
class Binary:
    path: Path
    package: Path  # The folder within which it may find libraries.
    interpreter: str | None
    is_python_module: bool


def read_binary(path, package):
    """Returns nothing for a file that is not for x86-64's dynamic loader."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as stream:
        if stream.read(4) != b"\x7fELF":
            return None
        elf = ELFFile(stream)
        if elf["e_machine"] != "EM_X86_64" or not any(elf.iter_segments("PT_DYNAMIC")):
            return None
        names = [segment.get_interp_name() for segment in elf.iter_segments("PT_INTERP")]
        strings = elf.get_section_by_name(".dynstr")
        is_module = not names and strings is not None and b"\0PyInit_" in strings.data()
        return Binary(path, package, names[0] if names else None, is_module)


class System:
    """A glibc, with the libstdc++ and libgcc_s of the GCC that a distribution pairs it with."""

    def __init__(self, glibc, runtime_lock, scratch):
        sysroot = corpus.conda(f"sysroot-x86_64-{glibc}")
        self.glibc = sysroot / "x86_64-conda-linux-gnu/sysroot/lib64"
        # The runtime's own folder also has libgomp and the like, which a system need not have.
        self.runtime = scratch / f"runtime-{glibc}"
        self.runtime.mkdir()
        for name in "libstdc++.so.6", "libgcc_s.so.1":
            (self.runtime / name).symlink_to(corpus.conda(runtime_lock) / "lib" / name)

    def objections(self, binary):
        """Returns why a file does not load with all symbols bound, or nothing if it does."""
        # The kernel looks for the interpreter, so the loader would not notice.
        if binary.interpreter not in (None, INTERPRETER):
            return [f"The system has no {binary.interpreter}."]
        host = [] if binary.interpreter else PYTHON_HOST if binary.is_python_module else HOST
        loader = [self.glibc / Path(INTERPRETER).name, "--inhibit-cache"]
        result = subprocess.run(
            [*loader, "--library-path", f"{self.glibc}:{self.runtime}", binary.path],
            env={
                "LD_BIND_NOW": "1",
                "LD_PRELOAD": " ".join(host),
                "LD_TRACE_LOADED_OBJECTS": "1",
                "LD_WARN": "1",
            },
            cwd=self.runtime,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )
        found = [f"The loader gives {result.returncode}."] if result.returncode else []
        assert found or result.stdout, f"The loader says nothing of {binary.path}."
        for line in (result.stdout + result.stderr).splitlines():
            if resolved := RESOLVED.fullmatch(line):
                if not self._may_load(Path(resolved[1]), binary):
                    found.append(f"{resolved[1]} is neither the system's nor the package's.")
            elif binary.is_python_module and PYTHON_SYMBOL.match(line):
                continue
            elif not HARMLESS.fullmatch(line):
                found.append(line.strip())
        return found

    def _may_load(self, library, binary):
        is_shipped = library.resolve().is_relative_to(binary.package)
        return is_shipped or library.parent in (self.glibc, self.runtime)
