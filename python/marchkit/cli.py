"""Reads the command line. `audit`, `cpu` and `--version` are those of tools/marchkit."""

import argparse
import os
import shutil
import signal
import sys
from pathlib import Path
from typing import NoReturn

from marchkit import kit, toolchain
from marchkit.errors import TROUBLE, Failure, call, say

# As for the emulator itself, so that it is not taken for the program's status.
CANNOT_RUN = 125

SUMMARIES = {
    "toolchain": "Writes a C and C++ toolchain for CMake, Meson and other build systems.",
    "run": "Runs a program on an emulated CPU, with an old system's libraries.",
    "release": "Makes an audited, relocatable archive of installed trees.",
    "wheel": "Builds a Python project into a manylinux wheel, for one CPU or several.",
}


def _become(*command: str | Path) -> NoReturn:
    # Python ignores these, and a program would inherit that.
    for ignored in [signal.SIGPIPE, signal.SIGXFSZ]:
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(command[0], command)


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser()


def _add_system(parser: argparse.ArgumentParser, with_cpu: bool = True) -> None:
    if with_cpu:
        baseline = kit.host_baseline()
        parser.add_argument(
            "--cpu", default=baseline, metavar="NAME", help=f"{baseline} by default"
        )
    parser.add_argument("--glibc", metavar="VERSION", help="2.17, the default, 2.28 or 2.34")


def _add_list(parser: argparse.ArgumentParser, option: str, value: str, text: str) -> None:
    parser.add_argument(option, action="append", default=[], metavar=value, help=text)


def _add_audit(parser: argparse.ArgumentParser) -> None:
    _add_list(parser, "--provided", "GLOB", "libraries that the host process supplies")
    _add_list(parser, "--allow", "GLOB", "functions that may use more than the CPU has")
    parser.add_argument(
        "--allow-file",
        action="append",
        default=[],
        type=os.path.abspath,
        metavar="FILE",
        help="the same, one on each line",
    )
    _add_list(parser, "--gpu", "NAME", "a GPU that all GPU code has to run on")
    for option in ["--trust-unchecked", "--all"]:
        parser.add_argument(option, action="store_true", help="as for `audit`")


def _toolchain(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    _add_system(parser)
    parser.add_argument(
        "--cxx-runtime", type=kit.squash, choices=toolchain.RUNTIMES, default="static"
    )
    parser.add_argument("--polyfills", action="store_true", help="supply glibc's later functions")
    parser.add_argument("folder", type=_path, metavar="FOLDER")
    options = parser.parse_args(arguments)
    cpu = kit.find_cpu(options.cpu)
    system = kit.find_system(cpu, options.glibc)
    print(toolchain.export(options.folder, cpu, system, options.cxx_runtime, options.polyfills))


def _run(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    parser.usage = "marchkit run [--cpu=NAME] [--glibc=VERSION] -- PROGRAM [ARGUMENT]..."
    _add_system(parser)
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not command:
        parser.error("name a program")
    program = command[0] if os.path.isfile(command[0]) else shutil.which(command[0])
    if program is None:
        raise Failure(f"there is no program {command[0]}. Check its path.", CANNOT_RUN)
    try:
        cpu = kit.find_cpu(options.cpu)
        emulate = toolchain.emulator(cpu, kit.find_system(cpu, options.glibc))
    except Failure as failure:
        raise Failure(str(failure), CANNOT_RUN) from None
    _become(emulate, "--", program, *command[1:])


def _release(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    from marchkit.release import release

    parser.add_argument("--abi", default="baseline", metavar="NAME", help="baseline by default")
    _add_audit(parser)
    parser.add_argument("--trust-dispatch", action="store_true", help="as for `audit`")
    _add_list(
        parser, "--license", "[LIBRARY=]FILE", "yours, or that of a library that is brought in"
    )
    parser.add_argument("-o", "--output", type=_path, required=True, metavar="ARCHIVE")
    parser.add_argument("trees", nargs="+", metavar="[CPU=]TREE")
    release(parser.parse_intermixed_args(arguments))


def _wheel(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    _add_list(parser, "--cpus", "NAME,...", f"{kit.host_baseline()} by default")
    _add_system(parser, with_cpu=False)
    parser.add_argument("--polyfills", action="store_true", help="supply glibc's later functions")
    parser.add_argument("--python", default=sys.executable, metavar="PROGRAM")
    _add_audit(parser)
    parser.add_argument("--test", metavar="COMMAND", help="for the shell; {project} is the source")
    _add_list(parser, "--test-requires", "REQUIREMENT", "to install for that command")
    parser.add_argument("--no-isolation", action="store_true", help="build with what --python has")
    parser.add_argument(
        "-C",
        "--config-setting",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="for the back end",
    )
    parser.add_argument(
        "-o", "--output", type=_path, default="dist", metavar="FOLDER", help="dist by default"
    )
    parser.add_argument(
        "source", type=_path, metavar="SOURCE", help="a project's folder or an sdist"
    )
    options = parser.parse_args(arguments)

    # Its libraries take longer to import than the other commands take to run.
    from marchkit.wheel import wheel

    wheel(options)


COMMANDS = {"release": _release, "run": _run, "toolchain": _toolchain, "wheel": _wheel}


def _usage() -> str:
    ours = "".join(f"  marchkit {name} ...\n      {text}\n\n" for name, text in SUMMARIES.items())
    theirs = call(kit.PROGRAMS / "marchkit", "--help").removeprefix("Usage:\n")
    return f"Usage:\n{ours}{theirs}\nAdd --help to any of the first four for its options."


def _dispatch(arguments: list[str]) -> None:
    name = arguments[0].lower() if arguments else ""
    if name in ["audit", "cpu", "version", "--version"]:
        _become(kit.PROGRAMS / "marchkit", *arguments)
    if name in ["help", "--help", "-h"]:
        print(_usage())
    elif name in COMMANDS:
        parser = argparse.ArgumentParser(
            prog=f"marchkit {name}", description=SUMMARIES[name], allow_abbrev=False
        )
        COMMANDS[name](parser, arguments[1:])
    else:
        say(f"there is no command '{arguments[0]}'" if arguments else "name a command")
        print(_usage(), file=sys.stderr)
        sys.exit(TROUBLE)


def main() -> None:
    # So that temporary folders are removed.
    for ending in [signal.SIGHUP, signal.SIGTERM]:
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        _dispatch(sys.argv[1:])
    except Failure as failure:
        if str(failure):
            say(str(failure))
        sys.exit(failure.status)
    except OSError as error:
        say(f"{error}. Check the path, its permissions and the free space.")
        sys.exit(TROUBLE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
