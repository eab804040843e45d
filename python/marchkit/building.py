"""Builds a project for one CPU through its own back end, and has auditwheel bundle its libraries."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import build

from marchkit import binaries, cache, crossing, environments, kit, sources, toolchain, wheel_file
from marchkit.errors import FAILED, Failure, call, say

# cargo gives --target only to the code that is shipped. The project's own flags come later, and win.
_RUSTC = """#!/bin/sh
rustc="$1"
shift
case " $* " in *" --target "*) set -- -Ctarget-cpu={cpu} -Cstrip=debuginfo "$@" ;; esac
exec {wrapper} "$rustc" "$@"
"""


def _settings(words: list[str]) -> dict[str, str | list[str]]:
    lists: dict[str, list[str]] = {}
    for key, _, value in (word.partition("=") for word in words):
        lists.setdefault(key.strip(), []).append(value)
    return {key: values[0] if len(values) == 1 else values for key, values in lists.items()}


def _uses_meson(builder: build.ProjectBuilder) -> bool:
    return any(kit.squash(each).startswith("mesonpython") for each in builder.build_system_requires)


class Builder:
    """Every build has the same paths, so that two builds with the same code have the same bytes."""

    def __init__(
        self, options: argparse.Namespace, system: kit.System, python: Path, work: Path
    ) -> None:
        self._options, self._system, self._work = options, system, work
        self._toolchain = work / "toolchain"
        self._python = (
            python if options.no_isolation else environments.create(python, work / "environment")
        )
        self._installed: set[str] = set()
        # setuptools repeats the flags that Python was built with, and those may name a CPU.
        flags = call(python, "-c", "import sysconfig; print(sysconfig.get_config_var('CFLAGS'))")
        self._ignored = [flag for flag in flags.split() if flag.startswith(("-march=", "-mtune="))]

    def build(self, cpu: kit.Cpu, with_guard: bool) -> Path:
        """Returns the repaired wheel."""
        folder = self._work / "wheels" / cpu.name
        project = self.copy_project()
        self.export(cpu, with_guard)
        say(f"building {self._options.source} for {cpu.name} and glibc {self._system.glibc}")
        wheel = self._run_back_end(project, cpu, folder / "built")
        crossing.rename_modules(wheel_file.unpack(wheel, folder / "files"), self._system)
        found = binaries.find(folder / "files")
        for path in found:
            binaries.search_own_libraries(path, found)
        return self._repair(wheel_file.pack(folder / "files", wheel), folder / "repaired")

    def copy_project(self) -> Path:
        leave_out = [self._work, self._options.output.resolve()]
        return sources.copy(self._options.source, self._work / "source", leave_out)

    def export(self, cpu: kit.Cpu, with_guard: bool) -> Path:
        """Returns the toolchain's folder."""
        toolchain.export(
            self._toolchain, cpu, self._system, polyfills=self._options.polyfills, is_kept=False
        )
        # Projects are tested with GCC's default standard, and Python may pass on GCC's flags.
        for name, standard in [("clang", ""), ("clang++", "-std=gnu++17")]:
            with open(self._toolchain / f"bin/{name}.cfg", "a") as flags:
                flags.write(f"-Wno-ignored-optimization-argument {standard}\n")
        settings = self._toolchain / "libexec/settings"
        lines = settings.read_text().splitlines()
        lines = [line for line in lines if with_guard or not line.split()[0].endswith("_guard")]
        lines += [
            f"{kind}_before {flag}"
            for kind in ["library", "program"]
            for flag in ["--strip-debug", "--gc-sections"]
        ]
        # A project that names an older CPU would get the same code in every build.
        older = [name for name in kit.table()["cpus"] if cpu.runs(kit.find_cpu(name))]
        ignored = self._ignored + [f"-march={name}" for name in older]
        lines += [f"ignored_flag {flag}" for flag in ignored]
        # Debian's Python has its headers only for this machine.
        lines = [line for line in lines if line.split()[0] != "multiarch"]
        lines.append(f"multiarch {crossing.HOST}-linux-gnu")
        settings.write_text("\n".join(lines) + "\n")
        return self._toolchain

    def _variables(self, cpu: kit.Cpu) -> dict[str, str]:
        tools, triple = self._toolchain / "bin", f"{self._system.architecture}-unknown-linux-gnu"
        rustc = self._work / "rustc"
        wrapper = os.environ.get("RUSTC_WRAPPER")
        rustc.write_text(
            _RUSTC.format(cpu=cpu.llvm_name, wrapper=shlex.quote(wrapper) if wrapper else "")
        )
        rustc.chmod(0o755)
        ours = {
            "AR": tools / "ar",
            "CARGO_BUILD_TARGET": triple,
            "CARGO_TARGET_DIR": self._work / "source/marchkit-target",
            f"CARGO_TARGET_{triple.upper().replace('-', '_')}_LINKER": tools / "cc",
            "CC": tools / "cc",
            "CMAKE_TOOLCHAIN_FILE": self._toolchain / "toolchain.cmake",
            "CPP": f"{tools}/cc -E",
            "CXX": tools / "c++",
            "LDCXXSHARED": f"{tools}/c++ -shared",
            "LDSHARED": f"{tools}/cc -shared",
            "NVCC_CCBIN": tools / "cc",
            "PKG_CONFIG_LIBDIR": self._toolchain / "sysroot/usr/lib64/pkgconfig",
            "RANLIB": tools / "ranlib",
            "RUSTC_WRAPPER": rustc,
        }
        return (
            environments.variables(self._python)
            | crossing.variables(self._python, self._system, self._work / "target")
            | {key: str(value) for key, value in ours.items()}
        )

    def _require(self, requirements: set[str]) -> None:
        if not self._options.no_isolation:
            environments.install(self._python, requirements - self._installed)
            self._installed |= requirements

    def _run_back_end(self, project: Path, cpu: kit.Cpu, folder: Path) -> Path:
        variables = self._variables(cpu)

        def run(
            cmd: Sequence[str],
            cwd: str | None = None,
            extra_environ: Mapping[str, str] | None = None,
        ) -> None:
            env = variables | dict(extra_environ or {})
            subprocess.run(
                cmd, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True
            )

        settings = _settings(self._options.config_setting)
        try:
            builder = build.ProjectBuilder(project, str(self._python), run)
            if crossing.is_foreign(self._system) and _uses_meson(builder):
                cross_file = f"setup-args=--cross-file={self._toolchain}/meson.ini"
                settings = _settings([cross_file, *self._options.config_setting])
            self._require(builder.build_system_requires)
            self._require(builder.get_requires_for_build("wheel", settings))
            return Path(builder.build("wheel", folder, settings))
        except build.BuildException as error:
            raise Failure(f"{self._options.source} cannot be built: {error}") from None
        except build.BuildBackendException as error:
            reason = (
                "The reason is above."
                if isinstance(error.exception, subprocess.CalledProcessError)
                else error
            )
            raise Failure(
                f"the build for {cpu.name} failed. {reason} The host's headers and libraries are not searched.",
                FAILED,
            ) from None

    def _repair(self, wheel: Path, folder: Path) -> Path:
        if wheel.name.endswith("-any.whl"):
            raise Failure(
                f"{wheel.name} is for any platform, so it has no native code. If it should have, look above for "
                "an error that the project let pass. Otherwise use `python -m build`.",
                FAILED,
            )
        patchelf = self._work / "tools/patchelf"
        patchelf.parent.mkdir(exist_ok=True)
        shutil.copy(cache.installed("patchelf") / "bin/patchelf", patchelf)
        # OpenMP's library is in the toolchain.
        libraries = [os.environ.get("AUDITWHEEL_LD_LIBRARY_PATH", ""), str(self._toolchain / "lib")]
        variables = os.environ | {
            "AUDITWHEEL_LD_LIBRARY_PATH": ":".join(filter(None, libraries)),
            "PATH": f"{patchelf.parent}:{os.environ.get('PATH', os.defpath)}",
        }
        command = [
            sys.executable,
            "-m",
            "auditwheel",
            "repair",
            str(wheel),
            f"--wheel-dir={folder}",
        ]
        command += [f"--exclude={pattern.strip()}" for pattern in self._options.provided]
        tag = f"manylinux_{self._system.glibc.replace('.', '_')}_{self._system.architecture}"
        result = subprocess.run(
            [*command, f"--plat={tag}", "--only-plat"],
            env=variables,
            capture_output=True,
            check=False,
        )
        if result.returncode:
            # With a tag of its own choosing it may succeed, and the audit then names what is at fault.
            failure = Failure(
                "auditwheel cannot bundle the wheel's libraries. Its reason is above. Put the folder of a "
                "missing one in LD_LIBRARY_PATH, or name it with --provided.",
                FAILED,
            )
            call(*command, "--plat=auto", env=variables, failure=failure)
        return next(folder.iterdir())
