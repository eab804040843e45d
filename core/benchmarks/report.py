"""Usage: report.py RESULTS.json CHART.svg

Prints the output of peers.cc as tables, and draws its chart.
"""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

# For each kernel, length and offset: everyone's 10^9 elements a second.
Rates = dict[tuple[str, int, int], dict[str, float]]

NAMES = {"marchkit": "marchkit", "eigen": "Eigen", "mkl": "MKL", "pytorch": "PyTorch"}
COLOURS = {"marchkit": "#0072b2", "eigen": "#e69f00", "mkl": "#009e73", "pytorch": "#cc79a7"}
SIZES = {4 << 10: "4K", 64 << 10: "64K", 32 << 20: "32M"}
MANY = "f16_sum_of_8"


def read(path: Path) -> tuple[str, Rates]:
    """Returns the variant that ran, and the best repetition of each benchmark."""
    results = json.loads(path.read_text())
    rates: Rates = defaultdict(dict)
    for run in results["benchmarks"]:
        if run["run_type"] == "iteration":
            kernel, n, offset, who = run["name"].split("/")[:4]
            row = rates[kernel, int(n), int(offset)]
            row[who] = max(row.get(who, 0), int(n) / run["real_time"])
    return results["context"]["variant"], dict(sorted(rates.items()))


def title(kernel: str) -> str:
    return kernel.replace("_to_", " to ").replace("_", " ", 0 if "_to_" in kernel else 1)


def against_peers(row: dict[str, float]) -> float:
    return row["marchkit"] / max(row.get(who, 0) for who in NAMES if who != "marchkit")


def print_tables(rates: Rates) -> None:
    print(f"| Kernel | Elements | {' | '.join(NAMES.values())} | To the best peer |", end="")
    print(" Misaligned | To the memory pass |\n|---" + "|--:" * 8 + "|")
    for (kernel, n, offset), row in rates.items():
        if offset == 0 and kernel != MANY:
            cells = [f"{row[who]:.1f}" if who in row else "" for who in NAMES]
            cells += [f"{against_peers(rates[kernel, n, each]):.2f}" for each in (0, 4)]
            cells += [f"{row['marchkit'] / row['memory']:.2f}" if "memory" in row else ""]
            print(f"| {title(kernel)} | {SIZES[n]} | {' | '.join(cells)} |")

    many = [
        f"{row['marchkit'] / row['pairwise']:.2f} at {SIZES[n]}"
        for (kernel, n, _), row in rates.items()
        if kernel == MANY
    ]
    if many:
        print(f"\nEight f16 inputs in one call, to seven pairwise calls: {', '.join(many)}.")
    ratios = [row["marchkit"] / row["native"] for row in rates.values() if "native" in row]
    if ratios:
        print(
            f"\nThe portable library to a native build: {statistics.geometric_mean(ratios):.3f}",
            end="",
        )
        print(f" (geometric mean; from {min(ratios):.2f} to {max(ratios):.2f}).")


def chart(variant: str, rates: Rates) -> str:
    """Draws a panel of bars for each length, at the aligned offset."""
    kernels = sorted({kernel for kernel, _, _ in rates} - {MANY})
    shapes = ['<rect width="100%" height="100%" fill="white"/>']

    def text(x: float, y: float, words: str, style: str = "") -> None:
        shapes.append(f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>')

    def bar(x: float, y: float, width: float, who: str) -> None:
        shapes.append(
            f'<rect x="{x}" y="{y}" width="{width:.1f}" height="10" fill="{COLOURS[who]}"/>'
        )

    text(
        10,
        20,
        f"Billions of elements a second on one thread; marchkit's {variant} variant",
        'font-size="13"',
    )
    for index, (who, name) in enumerate(NAMES.items()):
        bar(530 + 80 * index, 11, 10, who)
        text(544 + 80 * index, 20, name)
    for index, kernel in enumerate(kernels):
        text(10, 84 + 56 * index, title(kernel))
    for panel, (n, size) in enumerate(SIZES.items()):
        left = 120 + 250 * panel
        text(left, 48, f"{size} elements", 'font-weight="bold"')
        rows = [rates.get((kernel, n, 0), {}) for kernel in kernels]
        top = max((row.get(who, 0) for row in rows for who in NAMES), default=0)
        for index, row in enumerate(rows):
            for place, who in enumerate(name for name in NAMES if name in row):
                y, width = 58 + 56 * index + 12 * place, 200 * row[who] / top
                bar(left, y, width, who)
                text(left + width + 4, y + 9, f"{row[who]:.1f}")
    frame = f'width="870" height="{62 + 56 * len(kernels)}" font-family="sans-serif" font-size="11"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *shapes, "</svg>\n"])


def main() -> None:
    variant, rates = read(Path(sys.argv[1]))
    print(f"10^9 elements a second; the {variant} variant\n")
    print_tables(rates)
    Path(sys.argv[2]).write_text(chart(variant, rates))


if __name__ == "__main__":
    main()
