"""The programs and shared libraries of an unpacked wheel."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from marchkit import cache
from marchkit.errors import call

_MACHINES = ["EM_AARCH64", "EM_X86_64"]

# toolchain/export/driver/cpu_flags.cc writes it.
_NATIVE_NOTE = b"marchkit-cpu-flags(native)"


@dataclass(frozen=True)
class Binary:
    file: Path
    digest: str
    is_library: bool
    is_for_this_machine: bool  # Whether some of it was compiled with -march=native.
    soname: str | None
    needed: list[str]
    runpath: list[str]
    has_rpath: bool  # Whether that is a DT_RPATH, which its libraries inherit.
    symbols: list[str]  # Those that dlsym finds, less thread-local ones.

    @property
    def is_module(self) -> bool:
        return any(name.startswith(("PyInit", "PyModExport")) for name in self.symbols)


def _read(file: Path) -> Binary | None:
    with open(file, "rb") as stream:
        elf = ELFFile(stream)
        dynamic, table = elf.get_section_by_name(".dynamic"), elf.get_section_by_name(".dynsym")
        if elf["e_type"] not in ["ET_DYN", "ET_EXEC"] or elf["e_machine"] not in _MACHINES:
            return None
        notes = elf.get_section_by_name(".GCC.command.line")

        def strings(kind: str) -> list[str]:
            tags = dynamic.iter_tags("DT_" + kind.upper()) if dynamic else []
            return [getattr(tag, kind) for tag in tags]

        return Binary(
            file=file,
            digest=hashlib.sha256(file.read_bytes()).hexdigest(),
            is_library=".so" in file.suffixes and elf["e_type"] == "ET_DYN",
            is_for_this_machine=notes is not None and _NATIVE_NOTE in notes.data(),
            soname=next(iter(strings("soname")), None),
            needed=strings("needed"),
            runpath=[
                part for part in ":".join(strings("runpath") or strings("rpath")).split(":") if part
            ],
            has_rpath=not strings("runpath"),
            symbols=[
                symbol.name
                for symbol in (table.iter_symbols() if table else [])
                if symbol["st_shndx"] not in ["SHN_UNDEF", "SHN_ABS"]
                and symbol["st_info"]["bind"] != "STB_LOCAL"
                and symbol["st_info"]["type"] != "STT_TLS"
            ],
        )


def find(folder: Path) -> dict[Path, Binary]:
    """Returns each by its path in the wheel."""
    found = {}
    for file in sorted(folder.rglob("*")):
        try:
            binary = _read(file) if file.is_file() else None
        except ELFError:
            continue
        if binary:
            found[file.relative_to(folder)] = binary
    return found


def installed_path(path: Path) -> Path | None:
    """Returns where a file lies in site-packages, or None if it goes elsewhere."""
    if not path.parts[0].endswith(".data"):
        return path
    return Path(*path.parts[2:]) if path.parts[1] in ["platlib", "purelib"] else None


def _searched(path: Path, binary: Binary) -> list[Path]:
    folders = [text.replace("${ORIGIN}", "$ORIGIN") for text in binary.runpath]
    return [Path(os.path.normpath(text.replace("$ORIGIN", f"./{path.parent}"))) for text in folders]


def dependencies(path: Path, binaries: dict[Path, Binary]) -> dict[str, Path]:
    """Returns the wheel's own files among the libraries that one needs, by their names there."""
    found = {}
    for name in binaries[path].needed:
        candidates = [
            folder / name for folder in _searched(path, binaries[path]) if folder / name in binaries
        ]
        # The project's Python code may load it first, or it may be on the RPATH of another file.
        candidates += [other for other in binaries if other.name == name]
        if candidates:
            found[name] = candidates[0]
    return found


def patch(file: Path, *options: str) -> None:
    if options:
        call(cache.installed("patchelf") / "bin/patchelf", *options, file)


def _set_runpath(binary: Binary, folders: list[str]) -> None:
    if folders != binary.runpath:
        kind = ["--force-rpath"] if binary.has_rpath else []
        options = [*kind, "--set-rpath", ":".join(dict.fromkeys(folders))]
        patch(binary.file, *(options if folders else ["--remove-rpath"]))


def search_own_libraries(path: Path, binaries: dict[Path, Binary]) -> None:
    """Has a file find the wheel's libraries that it needs, before any copy on this machine."""
    binary, place, ways = binaries[path], installed_path(path), []
    for library in dependencies(path, binaries).values():
        there = installed_path(library)
        if place and there and library.parent not in _searched(path, binary):
            ways.append("$ORIGIN/" + os.path.relpath(there.parent, place.parent))
    _set_runpath(binary, ways + binary.runpath)


def drop_build_paths(binary: Binary) -> None:
    """Keeps a file from searching the folders of this machine."""
    _set_runpath(binary, [folder for folder in binary.runpath if folder.startswith("$")])
