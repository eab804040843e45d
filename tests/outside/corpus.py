"""Fetches the pinned packages that the auditor is tried on."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent


def _folder(*command):
    return Path(subprocess.check_output(command, text=True).strip()).resolve()


def _fetch_all(lock, fetch):
    lines = (HERE / lock).read_text().splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    with ThreadPoolExecutor(4) as pool:
        return dict(pool.map(lambda row: fetch(*row), rows))


def conda(lock):
    """Returns the folder in which a lock of third_party/conda is installed."""
    return _folder("third_party/conda/install.sh", f"third_party/conda/{lock}.lock")


def debs():
    """Returns the folder of each Debian package, by its suite and name."""

    def fetch(suite, file, sha256, member):
        folder = _folder("third_party/debian/fetch.sh", suite, file, sha256, member)
        return f"{suite}/{file.partition('_')[0]}", folder

    return _fetch_all("debs.lock", fetch)


def wheels():
    """Returns the folder of each wheel, by its name. It holds the wheel, and `files`."""

    def fetch(sha256, file):
        return file, _folder(HERE / "fetch_wheel.sh", file, sha256)

    return _fetch_all("wheels.lock", fetch)
