"""`marchkit release`: writes the plan for tools/release, and puts its outputs in their place."""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from marchkit import cache, kit, toolchain
from marchkit.errors import FAILED, Failure, call, printable

Entry = tuple[str, object]


def _trees(words: list[str]) -> list[tuple[kit.Cpu | None, Path]]:
    """Returns each tree with its CPU, from the least capable to the most."""
    trees: list[tuple[kit.Cpu | None, Path]] = []
    for word in words:
        name, equals, path = word.partition("=")
        is_named = equals and "/" not in name and not Path(word).is_dir()
        tree = Path(os.path.expanduser(path) if is_named else word)
        if not tree.is_dir() or not (path if is_named else word):
            raise Failure(f"{word} names no folder. Name the prefix that you installed into.")
        trees.append((kit.find_cpu(name) if is_named else None, tree))
    if len(trees) == 1:
        return trees
    by_name = {cpu.name: tree for cpu, tree in trees if cpu}
    if len(by_name) < len(trees):
        raise Failure("each of several trees needs a CPU of its own, as in haswell=TREE.")
    return [(cpu, by_name[cpu.name]) for cpu in kit.by_rank(cpu for cpu, _ in trees if cpu)]


def _builds(trees: list[tuple[kit.Cpu | None, Path]]) -> Iterator[Entry]:
    builds: list[tuple[kit.Cpu | None, Path | None]] = [*trees]
    if len(trees) > 1 and trees[0][0]:
        baseline = kit.find_cpu(trees[0][0].baseline)
        yield "launcher", toolchain.launcher(baseline)
        builds.insert(0, (baseline, None))
    for cpu, tree in builds:
        yield "build", cpu.name if cpu else ""
        if tree:
            yield "tree", tree
        if cpu:
            yield "audit_cpu", cpu.name


def _licenses(words: list[str]) -> Iterator[Entry]:
    ours = kit.FOLDER / "licenses"
    for text in sorted([*ours.glob("gcc/*"), *ours.glob("glibc/*"), ours / "marchkit/LICENSE"]):
        yield from [("license", text), ("as", text.relative_to(ours))]
    for pattern, project in [
        ("libomp.so", "llvm"),
        ("libstdc++.so*", "gcc"),
        ("libgcc_s.so*", "gcc"),
    ]:
        for text in (ours / project).iterdir():
            yield from [("license_of", pattern), ("text", text)]
    for word in words:
        library, _, path = ("", "", word) if Path(word).is_file() else word.partition("=")
        text = Path(os.path.expanduser(path))
        if not text.is_file():
            raise Failure(f"--license={word} names no file. Give FILE, or LIBRARY=FILE.")
        yield from (
            [("license_of", library), ("text", text)]
            if library
            else [("license", text), ("as", text.name)]
        )


def _limits(options: argparse.Namespace) -> Iterator[Entry]:
    yield "abi", options.abi
    for key in ["allow", "allow_file", "gpu", "provided"]:
        yield from [(key, value.strip()) for value in getattr(options, key)]
    yield from [
        (key, "yes")
        for key in ["all", "trust_dispatch", "trust_unchecked"]
        if getattr(options, key)
    ]


def _tools(scratch: Path) -> Iterator[Entry]:
    yield "objcopy", cache.llvm_file("bin/llvm-objcopy")
    yield "bsdtar", cache.installed("archiver") / "bin/bsdtar"
    yield "patchelf", cache.installed("patchelf") / "bin/patchelf"
    # The toolchain links OpenMP's library without saying where that is.
    (scratch / "libomp.so").symlink_to(cache.llvm_file("openmp/libomp.so"))
    folders = [*os.environ.get("LD_LIBRARY_PATH", "").split(":"), scratch]
    yield from [("library_folder", folder) for folder in folders if folder]


def release(options: argparse.Namespace) -> None:
    archive: Path = options.output.absolute()
    suffix = next((end for end in [".tar.gz", ".tgz"] if archive.name.lower().endswith(end)), "")
    name = archive.name[: -len(suffix)] if suffix else ""
    if not name.strip(".") or archive.is_dir():
        raise Failure(
            f"{options.output} is not the name of an archive. Use one such as app-1.0.tar.gz."
        )
    trees = _trees(options.trees)
    for _, tree in trees:
        if archive.resolve().is_relative_to(tree.resolve()):
            raise Failure(f"{options.output} would be inside the tree {tree}. Write it elsewhere.")
    entries = [
        ("label", archive.name),
        ("name", name),
        *_limits(options),
        *_licenses(options.license),
    ]

    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".marchkit-", dir=archive.parent) as folder:
        scratch = Path(folder)
        plan = kit.write_plan(scratch / "plan", [*entries, *_tools(scratch), *_builds(trees)])
        manifest, packed = scratch / "manifest.json", scratch / archive.name
        debug, sums = scratch / f"{name}.debug{suffix}", scratch / f"{name}.sha256"
        steps: list[list[str | Path]] = [
            ["certify", plan, manifest],
            ["pack", plan, manifest, packed],
            ["pack-debug", plan, debug],
            ["sum", packed, debug, sums],
        ]
        for step in steps:
            call(kit.PROGRAMS / "release", *step, failure=Failure("", FAILED))
        builds = json.loads(manifest.read_text())["builds"][-len(trees) :]
        for file in [debug, sums, packed]:
            file.replace(archive.with_name(file.name))
    cpus = ", ".join(build["cpu"] for build in builds)
    print(
        printable(f"{options.output} is for {cpus}, and passes --abi={builds[0]['audit']['abi']}.")
    )
