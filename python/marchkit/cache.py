"""What is fetched or made on first use, in the cache that Bazel's builds use too."""

import fcntl
import functools
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from marchkit import kit
from marchkit.errors import call, say


@functools.cache
def installed(lock: str) -> Path:
    """Returns the folder of one of the kit's conda-forge locks."""
    conda = kit.FOLDER / "third_party/conda"
    return Path(call("bash", conda / "install.sh", conda / f"{lock}.lock"))


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    """Returns a folder that `make` fills, and that is whole or absent however a process ends."""
    common = kit.FOLDER / "third_party/common.sh"
    cache = Path(call("bash", "-c", 'source "$0" && echo "$cache"', common))
    folder = cache / "kit" / kit.digest() / name
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.flock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            make(partial)
            partial.rename(folder)
    return folder


def llvm_file(path: str) -> Path:
    """Finds a file of Bazel's repository of LLVM in the packages, where a program has a version."""
    file = installed("llvm21") / path.replace("openmp/", "lib/", 1)
    return next(iter(file.parent.glob(file.name + "-[0-9]*")), file) if "bin/" in path else file


def _strip_runtimes(folder: Path) -> None:
    archives = [llvm_file(path) for path in kit.table()["llvm"] if path.endswith(".a")]
    copies = [shutil.copyfile(archive, folder / archive.name) for archive in archives]
    call(llvm_file("bin/llvm-strip"), "--strip-debug", *copies)


def link_llvm(folder: Path) -> Path:
    """Makes a folder like that repository, of links."""
    runtimes = made_once("runtimes", _strip_runtimes)
    for path in kit.table()["llvm"]:
        link = folder / path
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(runtimes / link.name if path.endswith(".a") else llvm_file(path))
    return folder


def sysroot(system: kit.System) -> Path:
    def make(folder: Path) -> None:
        packages = installed("sysroot-" + system.name)
        with tempfile.TemporaryDirectory(prefix="marchkit-") as scratch:
            tools = link_llvm(Path(scratch)) / "bin"
            say(f"preparing the sysroot for glibc {system.glibc} on {system.architecture}")
            script, recipe = (
                kit.FOLDER / "toolchain/sysroot/make.sh",
                kit.FOLDER / "recipes" / system.name,
            )
            call("bash", script, packages, tools, recipe, cwd=folder)

    return made_once("sysroot-" + system.name, make)


def link_old_runtime(folder: Path) -> Path:
    """Makes a folder with GCC 4.8.5's two libraries."""
    folder.mkdir()
    for name in ["libgcc_s.so.1", "libstdc++.so.6"]:
        (folder / name).symlink_to(installed("old_runtime") / "lib" / name)
    return folder
