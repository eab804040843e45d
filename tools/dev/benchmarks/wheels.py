"""Usage: python wheels.py WHEEL...

Times wheels from `marchkit wheel` beside those that their projects publish, with the Python that
runs this. docs/performance.md has the results.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROUNDS = 7
NUMPY = "import numpy as np; random = np.random.default_rng(1)"

# For each distribution: its module, the set-up, and the statement to time.
WORK = {
    "bitarray": (
        "bitarray",
        "import os, bitarray.util as u; a, b = u.urandom(1 << 20), u.urandom(1 << 20)",
        "for _ in range(2000): u.count_xor(a, b)",
    ),
    "chroma_hnswlib": (
        "hnswlib",
        f"{NUMPY}; data = random.random((2000, 768), np.float32)",
        "index = hnswlib.Index('l2', 768); index.init_index(2000); index.add_items(data, num_threads=1)",
    ),
    "levenshtein": (
        "Levenshtein",
        "import random; random.seed(1); words = [''.join(random.choices('acgt', k=200)) for _ in range(20)]",
        "Levenshtein.median_improve(words[0], words)",
    ),
    "pykdtree": (
        "pykdtree.kdtree",
        f"{NUMPY}; data = random.random((50000, 8))",
        "pykdtree.kdtree.KDTree(data).query(data[:5000], k=5)",
    ),
    "pywavelets": (
        "pywt",
        f"{NUMPY}; data = random.random((1024, 1024), np.float32)",
        "pywt.waverec2(pywt.wavedec2(data, 'db8'), 'db8')",
    ),
}

TIME = "import timeit, {0}\n{1}\nprint(min(timeit.repeat({2!r}, number=1, repeat=3, globals=globals())))"


def output(folder: Path, program: str) -> float:
    variables = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(folder)}
    return float(subprocess.check_output([sys.executable, "-S", "-c", program], env=variables))


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def compare(ours: Path, scratch: Path) -> None:
    name, version = ours.name.split("-")[:2]
    pip("download", "--no-deps", "--only-binary=:all:", "--dest", scratch, f"{name}=={version}")
    (theirs,) = scratch.glob("*.whl")
    wheels = {scratch / "ours": ours, scratch / "theirs": theirs}
    for folder, wheel in wheels.items():
        pip("install", "--root-user-action=ignore", "--target", folder, wheel)
    program = TIME.format(*WORK[name])
    ratios = sorted(
        output(scratch / "theirs", program) / output(scratch / "ours", program)
        for _ in range(ROUNDS)
    )
    sizes = " and ".join(f"{wheel.stat().st_size / 1e6:.2f}" for wheel in wheels.values())
    stubs = sum(member.endswith(".haswell") for member in zipfile.ZipFile(ours).namelist())
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(
        f"{name} {version}: {statistics.median(ratios):.2f} times as fast ({spread}); {sizes} MB; {stubs} stubs"
    )


for argument in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as temporary:
        compare(Path(argument), Path(temporary))
