"""Writes the auditor's tables of policies and symbols from the real libraries.

Run it from the root of the checkout. docs/development.md has the command, and each table starts
with its own format.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from textwrap import wrap

TABLES = Path("tools/audit/system")
AUDITWHEEL = (
    "auditwheel==6.8.2"
    " --hash=sha256:05fd2dd4b743217cd5f66066adc95b03a079424b1f0a878ad1e40fe2cdea4704"
)
NEWEST_GLIBC = 41
# Its loader looks on in libc for a symbol that has moved there. The sysroot of 2.28 is Red Hat's,
# which has that loader already, and so some of the moves.
FIRST_LENIENT_GLIBC = 30
DEBIAN_GLIBC = {
    "x86_64": (
        "libc6_2.41-12+deb13u5_amd64.deb",
        "b59b0625cd1a791375d40dab23a4d5d3d0641e3d0a773501becdc3725b7f99cf",
        "usr/lib/x86_64-linux-gnu",
    ),
    "aarch64": (
        "libc6-arm64-cross_2.41-11cross1_all.deb",
        "82cd3a0c6754d36cb5a7acbd9fa64c38080a681608c41165736dc88438acfc71",
        "usr/aarch64-linux-gnu/lib",
    ),
}
DEBIAN_MUSL = (
    "musl_1.2.5-3.1~deb13u1_amd64.deb",
    "fd4231e1c189c0ebe01182747f83817593fefa7f6b690c484410646288b60058",
    "usr/lib/x86_64-linux-musl",
)
# musl has no symbol versions. Its WHATSNEW file lists these as new in 1.2.
NEW_IN_MUSL_1_2 = {
    *("_Fork", "gettid", "preadv2", "pthread_getname_np", "pwritev2", "qsort_r"),
    *("reallocarray", "statx", "tcgetwinsize", "tcsetwinsize"),
}
GLIBC_LIBRARIES = [
    *("libc.so.6", "libm.so.6", "libmvec.so.1", "libpthread.so.0", "libdl.so.2", "librt.so.1"),
    *("libutil.so.1", "libanl.so.1", "libresolv.so.2", "libnsl.so.1"),
]
LOADERS = {"x86_64": "ld-linux-x86-64.so.2", "aarch64": "ld-linux-aarch64.so.1"}
OTHER_LIBRARIES = ["libstdc++.so.6", "libgcc_s.so.1", "libatomic.so.1", "libz.so.1"]

SYMBOLS_FORMAT = """\
# Written by tools/dev/abi_tables.py.
#
# "= LIBRARY VERSION FIRST GONE HIDDEN" heads the symbols that a library defines at a version, which
# is - for none. They are there from release FIRST until release GONE, and from release HIDDEN they
# serve only references that name the version. A release is glibc's or musl's minor number. 0 is
# before all releases, and 99 after all. The version's own number is a further limit.
"""
POLICIES_FORMAT = """\
# Written by tools/dev/abi_tables.py from the policies of pypa/auditwheel 6.8.2 (MIT licence).
#
# "= KIND SUBJECT FAMILY FIRST GONE" heads words that hold from the policy FAMILY_FIRST until the
# policy FAMILY_GONE. 99 is after all policies. The words are the policy's own number, its
# architectures, its libraries, an architecture's versions, or a library's forbidden symbols.
"""
NEVER = 99

Groups = dict[tuple[str | int, ...], list[str]]


@dataclass(frozen=True, order=True)
class Symbol:
    name: str
    version: str


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


def conda(lock: str) -> Path:
    return Path(output("third_party/conda/install.sh", f"third_party/conda/{lock}.lock"))


def debian(pin: tuple[str, str, str]) -> Path:
    return Path(
        output("env", "MARCHKIT_DEBIAN_EXACT=1", "third_party/debian/fetch.sh", "trixie", *pin)
    )


def exports(readelf: Path, file: Path) -> dict[Symbol, bool]:
    """Says of each symbol whether a reference without a version binds to it."""
    if not file.exists():
        return {}
    oldest = re.search(r"Index: 2 .* Name: (\S+)", output(readelf, "--version-info", file))
    table = output(readelf, "--wide", "--symbols" if file.suffix == ".a" else "--dyn-syms", file)
    symbols = {}
    for section, name, at, version in re.findall(
        r"(?:GLOBAL|WEAK|UNIQUE) +\w+ +(?:\[.*\] +)?(\w+) ([^@\s]+)(@*)(\S*)", table
    ):
        if section != "UND" and version != "GLIBC_PRIVATE":
            is_oldest = oldest is not None and version == oldest[1]
            symbols[Symbol(name, version or "-")] = at != "@" or is_oldest
    return symbols


def minor(version: str) -> int:
    numbered = re.match(r"GLIBC_2\.(\d+)", version)
    return int(numbered[1]) if numbered else 0


def arrival(releases: dict[int, dict[Symbol, bool]], symbol: Symbol) -> int:
    """Returns the first release that is known to have a symbol, or 0 if its version says it all."""
    having = min(release for release, symbols in releases.items() if symbol in symbols)
    lacking = max((release for release in releases if release < having), default=0)
    if lacking == 0 or minor(symbol.version) > lacking:
        return 0
    # A symbol that moves here keeps its old version, and gains that of the release.
    twins = [minor(twin.version) for twin in releases[having] if twin.name == symbol.name]
    return min((release for release in twins if release > lacking), default=having)


def glibc_groups(
    libraries: dict[str, dict[int, dict[Symbol, bool]]],
) -> Groups:
    groups: Groups = defaultdict(list)
    libc = libraries["libc.so.6"]
    for library, releases in libraries.items():
        for symbol in sorted({symbol for symbols in releases.values() for symbol in symbols}):
            last = max(release for release, symbols in releases.items() if symbol in symbols)
            gone = NEVER if last == NEWEST_GLIBC else last + 1
            if gone != NEVER and library != "libc.so.6" and symbol in libc[NEWEST_GLIBC]:
                gone = max(gone, arrival(libc, symbol), FIRST_LENIENT_GLIBC)
            last_open = max(
                (r for r, symbols in releases.items() if symbols.get(symbol)), default=0
            )
            hidden = NEVER if last_open == last else last_open + 1
            if hidden != NEVER:
                # It was the default until the next version of it came.
                later = [minor(twin.version) for twin in releases[last] if twin.name == symbol.name]
                since = max(last_open, minor(symbol.version))
                hidden = min((release for release in later if release > since), default=hidden)
            first = arrival(releases, symbol)
            groups[library, symbol.version, first, gone, hidden].append(symbol.name)
    return groups


def write(name: str, head: str, groups: Groups) -> None:
    lines = [head]
    for key, words in sorted(groups.items()):
        lines.append(" ".join(map(str, ["=", *key])))
        lines += wrap(" ".join(words), 100, break_long_words=False, break_on_hyphens=False)
    (TABLES / name).write_text("\n".join(lines) + "\n")


def write_glibc(readelf: Path, architecture: str) -> None:
    folders = {NEWEST_GLIBC: debian(DEBIAN_GLIBC[architecture])}
    archives = {}
    for release in 17, 28, 34:
        (root,) = conda(f"sysroot-{architecture}-2.{release}").glob("*-linux-gnu/sysroot")
        folders[release] = root / "lib64"
        archives[release] = root / "usr/lib64"
    libraries = {
        name: {release: exports(readelf, folder / name) for release, folder in folders.items()}
        for name in [*GLIBC_LIBRARIES, LOADERS[architecture]]
    }
    groups = glibc_groups(libraries)
    # The linker copies these into a file, so an object may refer to them.
    linked = {
        symbol.name
        for name in ("libc_nonshared.a", "libpthread_nonshared.a")
        for symbol in exports(readelf, archives[17] / name)
    }
    groups["libc_nonshared.a", "-", 0, NEVER, NEVER] = sorted(linked)
    write(f"glibc_{architecture}.txt", SYMBOLS_FORMAT, groups)


def write_others(readelf: Path) -> None:
    groups: Groups = defaultdict(list)
    for library in OTHER_LIBRARIES:
        for symbol, is_open in sorted(exports(readelf, conda("python") / "lib" / library).items()):
            groups[library, symbol.version, 0, NEVER, NEVER if is_open else 0].append(symbol.name)
    for symbol in sorted(exports(readelf, debian(DEBIAN_MUSL) / "libc.so")):
        first = 2 if symbol.name in NEW_IN_MUSL_1_2 else 0
        groups["libc.so", "-", first, NEVER, NEVER].append(symbol.name)
    write("others_x86_64.txt", SYMBOLS_FORMAT, groups)


def runs(known: list[int], having: set[int]) -> Iterable[tuple[int, int]]:
    """Yields the first policy, and the one after the last, of each unbroken run."""
    first = None
    for number in [*known, NEVER]:
        if number in having and first is None:
            first = number
        elif number not in having and first is not None:
            yield first, number
            first = None


def write_policies() -> None:
    groups: Groups = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "pin").write_text(AUDITWHEEL)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        output(*pip, f"--target={folder}", f"--requirement={folder}/pin")
        for family in "manylinux_2", "musllinux_1":
            file = Path(folder) / "auditwheel/policy" / f"{family[:-2]}-policy.json"
            policies = {
                int(policy["name"].rpartition("_")[2]): policy
                for policy in json.loads(file.read_text())
                if policy["name"] != "linux"
            }
            facts = defaultdict(set)
            for number, policy in policies.items():
                facts["policy", "-", str(number)].add(number)
                for library in policy["lib_whitelist"]:
                    facts["libraries", "-", library].add(number)
                for library, names in policy["blacklist"].items():
                    for name in names:
                        facts["blacklist", library, name].add(number)
                for architecture, families in policy["symbol_versions"].items():
                    facts["architectures", "-", architecture].add(number)
                    for prefix, numbers in families.items():
                        for rest in numbers:
                            facts["versions", architecture, f"{prefix}_{rest}"].add(number)
            for (kind, subject, word), having in sorted(facts.items()):
                for first, gone in runs(sorted(policies), having):
                    groups[kind, subject, family, first, gone].append(word)
    write("policies.txt", POLICIES_FORMAT, groups)


def main() -> None:
    readelf = conda("llvm21") / "bin/llvm-readelf-21"
    for architecture in LOADERS:
        write_glibc(readelf, architecture)
    write_others(readelf)
    write_policies()


if __name__ == "__main__":
    main()
