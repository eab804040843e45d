"""Has this machine's Python build for another architecture.

Python's public headers are the same on each, since all are 64-bit and little-endian. Only names differ.
"""

from pathlib import Path

from marchkit import kit
from marchkit.errors import call

HOST = kit.find_cpu(kit.host_baseline()).architecture

_SHOW_SETTINGS = "import sysconfig; print(sysconfig.get_config_vars())"
_NAMES = ["EXT_SUFFIX", "HOST_GNU_TYPE", "MULTIARCH", "SOABI"]

# sysconfig loads this in place of Python's own module.
_SETTINGS = """build_time_vars = {settings}
for key in {names}:
    build_time_vars[key] = build_time_vars[key].replace({host!r}, {target!r})
"""


def is_foreign(system: kit.System) -> bool:
    return system.architecture != HOST


def variables(python: Path, system: kit.System, folder: Path) -> dict[str, str]:
    """Returns those by which the back ends learn of the target. They name files in `folder`."""
    if not is_foreign(system):
        return {}
    folder.mkdir(exist_ok=True)
    (folder / "_sysconfigdata_marchkit.py").write_text(
        _SETTINGS.format(
            settings=call(python, "-c", _SHOW_SETTINGS),
            names=_NAMES,
            host=HOST,
            target=system.architecture,
        )
    )
    return {
        "PYTHONPATH": str(folder),
        "_PYTHON_HOST_PLATFORM": f"linux-{system.architecture}",
        "_PYTHON_SYSCONFIGDATA_NAME": "_sysconfigdata_marchkit",
    }


def rename_modules(folder: Path, system: kit.System) -> None:
    """Some projects ask the running Python for a module's suffix, and get this machine's."""
    ours, theirs = (f"-{name}-linux-gnu.so" for name in [HOST, system.architecture])
    for file in list(folder.rglob("*.cpython-*" + ours)):
        file.rename(file.with_name(file.name.removesuffix(ours) + theirs))
