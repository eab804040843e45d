"""`marchkit wheel`: from a project to a wheel that has passed its audit and its tests."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from marchkit import binaries, crossing, environments, kit, sources, testing, wheel_file
from marchkit.building import Builder
from marchkit.errors import FAILED, Failure, printable, say
from marchkit.merging import Build, merge


def _cpus(words: list[str]) -> list[kit.Cpu]:
    names = [
        name
        for word in words or [kit.host_baseline()]
        for name in re.split(r"[,;\s]+", word)
        if name
    ]
    if not names:
        raise Failure("--cpus names no CPU. Give a list such as x86-64,haswell.")
    return kit.by_rank(map(kit.find_cpu, names))


def _unpack(wheel: Path, folder: Path) -> Path:
    for path, binary in binaries.find(wheel_file.unpack(wheel, folder)).items():
        if binary.is_for_this_machine:
            raise Failure(
                f"{path} was compiled with -march=native, which raises the wheel's floor to this machine's "
                "CPU. Turn that off in the project or in CFLAGS, and name the CPUs in --cpus.",
                FAILED,
            )
        binaries.drop_build_paths(binary)
    return folder


def _add_licenses(folder: Path) -> None:
    """Those of the toolchain's code in the wheel. For any other library, that is the user's to do."""
    bundled = [
        file.name for file in folder.glob("[!.]*.libs/*") if "marchkit_choice" not in file.name
    ]
    others = [name for name in bundled if not name.startswith("libomp-")]
    ours, place = kit.FOLDER / "licenses", next(folder.glob("*.dist-info")) / "licenses/toolchain"
    for project in ["gcc", "glibc", "marchkit"] + (["llvm"] if others != bundled else []):
        (place / project).mkdir(parents=True, exist_ok=True)
        for text in filter(Path.is_file, (ours / project).iterdir()):
            shutil.copyfile(text, place / project / text.name)
    if others:
        say(f"the wheel bundles {', '.join(others)}. See that the project ships their licences.")


def _floor(cpu: kit.Cpu, folder: Path) -> kit.Cpu:
    """Returns the least CPU that the wheel can promise."""
    if (
        cpu.baseline != "x86-64"
        or "sse3" in cpu.features
        or not any(folder.glob("*.libs/libomp-*"))
    ):
        return cpu
    say(
        "OpenMP's library needs SSE3, so the floor is k8-sse3. Only CPUs from before 2005 lack that."
    )
    return kit.find_cpu("k8-sse3")


def _audit(wheel: Path, floor: str, system: kit.System, options: argparse.Namespace) -> str:
    """Returns the options with which the wheel passes."""
    limits = [f"--cpu={floor}", f"--abi=manylinux_{system.glibc.replace('.', '_')}"]
    for key in ["allow", "allow_file", "gpu", "provided"]:
        limits += [f"--{key.replace('_', '-')}={value}" for value in getattr(options, key)]
    limits += ["--trust-unchecked"] if options.trust_unchecked else []
    # Many projects, and Rust's own library, choose their instructions by the CPU.
    for trust in [[], ["--trust-dispatch"]]:
        result = subprocess.run(
            [
                kit.PROGRAMS / "marchkit",
                "audit",
                *limits,
                *trust,
                *["--all"] * options.all,
                wheel.name,
            ],
            cwd=wheel.parent,
            capture_output=True,
            check=False,
        )
        if result.returncode == 0:
            return shlex.join(limits + trust)
    sys.stderr.buffer.write(result.stdout + result.stderr)
    if b"FAIL --cpu" in result.stdout:
        raise Failure(
            f"the project's own flags, or a library of its, raise the wheel's floor above {floor}. The "
            "code is listed above. Drop the flags, start --cpus at a newer CPU, or --allow code that runs "
            "only after a check of the CPU, by its name or, in a stripped file, by its address.",
            FAILED,
        )
    raise Failure("the wheel fails its audit, which is above.", FAILED)


def _make(
    options: argparse.Namespace, cpus: list[kit.Cpu], system: kit.System, work: Path
) -> tuple[Path, list[str]]:
    """Returns the wheel, and what to say of it."""
    python = environments.find_python(options.python)
    builder = Builder(options, system, python, work)
    # The stubs stand guard over the later builds, which can then be identical, and run on this machine.
    wheels = [builder.build(cpu, with_guard=cpu is cpus[0]) for cpu in cpus]
    folders = [
        _unpack(wheel, work / "unpacked" / cpu.name)
        for cpu, wheel in zip(cpus, wheels, strict=True)
    ]
    lines = []
    if len(cpus) > 1:
        builds = [Build(cpu, folder) for cpu, folder in zip(cpus, folders, strict=True)]
        counts = merge(builds, builder.export(kit.find_cpu(cpus[0].baseline), with_guard=False))
        lines = [
            f"Builds for {cpu.name}: {counts[cpu.name] or 'none, since they equal those of an earlier CPU'}"
            for cpu in cpus[1:]
        ]
    _add_licenses(folders[0])
    wheel = wheel_file.pack(folders[0], work / wheels[0].name)
    floor = _floor(cpus[0], folders[0])
    limits = _audit(wheel, floor.name, system, options)
    lines.append(f"PASSED marchkit audit {limits}")
    if options.test is not None and crossing.is_foreign(system):
        lines.append(f"SKIPPED the test: it takes a Python for {system.architecture}")
    elif options.test is not None:
        tester = environments.create(python, work / "test")
        environments.install(tester, [str(wheel), *options.test_requires])
        command = options.test.replace("{project}", shlex.quote(str(builder.copy_project())))
        lines += testing.test(command, tester, [floor, *cpus[1:]], system)
    return wheel, lines


def wheel(options: argparse.Namespace) -> None:
    cpus = _cpus(options.cpus)
    system = kit.find_system(cpus[0], options.glibc)
    sources.check(options.source)
    if options.test is not None and not options.test.strip():
        raise Failure("--test is empty. Give a command, or leave it out.")
    if options.output.exists() and not options.output.is_dir():
        raise Failure(f"{options.output} is not a folder. Give -o the folder for the wheel.")
    with tempfile.TemporaryDirectory(prefix="marchkit-") as name:
        work = Path(name).resolve()
        if shlex.quote(str(work)) != str(work):
            raise Failure(
                f"build systems cannot take the compiler from {work}. Set TMPDIR to a plainer path."
            )
        made, lines = _make(options, cpus, system, work)
        options.output.mkdir(parents=True, exist_ok=True)
        partial = Path(shutil.move(made, options.output / f".{work.name}"))
    result = partial.replace(options.output / made.name)
    print(*map(printable, [*lines, f"{result} ({result.stat().st_size / 1e6:.2f} MB)"]), sep="\n")
