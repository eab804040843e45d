"""Usage: torchrun --standalone --nproc-per-node=2 training.py [CHART.svg]

Times the torch.distributed backend "marchkit" beside "gloo", prints a table and draws its chart.
It needs PyTorch and the marchkit-ml wheel.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import marchkit_ml.torch  # noqa: F401
import torch
import torch.distributed as dist
from torch import nn

# Takes a process group, and returns what is to be timed on it.
Task = Callable[[dist.ProcessGroup], Callable[[], object]]


class Row(NamedTuple):
    title: str
    gloo: float
    marchkit: float


def allreduce(dtype: torch.dtype, n: int, group: dist.ProcessGroup) -> Callable[[], object]:
    # Zeros stay finite however often they are added.
    return partial(dist.all_reduce, torch.zeros(n, dtype=dtype), group=group)


def step(model: nn.Module, batch: torch.Tensor, group: dist.ProcessGroup) -> Callable[[], object]:
    parallel = nn.parallel.DistributedDataParallel(
        model, process_group=group, gradient_as_bucket_view=True
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)

    def run() -> None:
        optimizer.zero_grad()
        parallel(batch).square().mean().backward()
        optimizer.step()

    return run


def linear_step(layers: int, width: int, group: dist.ProcessGroup) -> Callable[[], object]:
    model = nn.Sequential(*[nn.Linear(width, width) for _ in range(layers)])
    return step(model, torch.randn(4, width), group)


def transformer_step(group: dist.ProcessGroup) -> Callable[[], object]:
    layer = nn.TransformerEncoderLayer(256, 4, 1024, batch_first=True)
    return step(nn.TransformerEncoder(layer, 4), torch.randn(8, 128, 256), group)


TASKS: dict[str, tuple[Task, int]] = {
    f"all_reduce of {size} {name}": (partial(allreduce, dtype, n), calls)
    for size, n, calls in [("1K", 1 << 10, 50), ("1M", 1 << 20, 5), ("16M", 1 << 24, 1)]
    for name, dtype in [("f32", torch.float32), ("f16", torch.float16), ("bf16", torch.bfloat16)]
} | {
    "DDP step, 12 linear layers of 1,024": (partial(linear_step, 12, 1024), 1),
    "DDP step, 6 linear layers of 2,048": (partial(linear_step, 6, 2048), 1),
    "DDP step, small transformer": (transformer_step, 1),
}


def measure(task: Task, calls: int, groups: list[dist.ProcessGroup]) -> list[float]:
    """Returns each group's median seconds for a call on the slowest rank. The groups take turns."""
    runs = [task(group) for group in groups]
    warm_up, rounds = 3, 21
    seconds = torch.zeros(warm_up + rounds, len(runs), dtype=torch.float64)
    for row in seconds:
        for index, run in enumerate(runs):
            dist.all_reduce(torch.zeros(1), group=groups[-1])  # The ranks start together.
            start = time.perf_counter()
            for _ in range(calls):
                run()
            row[index] = (time.perf_counter() - start) / calls
    dist.all_reduce(seconds, dist.ReduceOp.MAX)
    return [statistics.median(column) for column in seconds[warm_up:].T.tolist()]


def chart(rows: list[Row]) -> str:
    ratios = [row.gloo / row.marchkit for row in rows]
    left, scale, height = 230, 400 / max(ratios), 50 + 20 * len(rows)
    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="20" font-size="13">Times as fast as Gloo, on two ranks</text>',
    ]
    for index, (row, ratio) in enumerate(zip(rows, ratios, strict=True)):
        y, width = 36 + 20 * index, scale * ratio
        shapes += [
            f'<text x="10" y="{y + 11}">{row.title}</text>',
            f'<rect x="{left}" y="{y}" width="{width:.1f}" height="14" fill="#0072b2"/>',
            f'<text x="{left + width + 4:.0f}" y="{y + 11}">{ratio:.1f}</text>',
        ]
    shapes.append(f'<path d="M{left + scale:.1f} 32V{height - 14}" stroke="#e69f00"/>')
    shapes.append(f'<text x="{left + scale - 12:.0f}" y="{height - 3}" fill="#b07800">Gloo</text>')
    frame = f'width="680" height="{height}" font-family="sans-serif" font-size="11"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *shapes, "</svg>\n"])


def main() -> None:
    torch.set_num_threads(1)
    dist.init_process_group("gloo")
    groups = [dist.group.WORLD, dist.new_group(backend="marchkit")]
    rows = [Row(title, *measure(task, calls, groups)) for title, (task, calls) in TASKS.items()]
    if dist.get_rank() == 0:
        print("| Work | Gloo, µs | marchkit, µs | Times as fast |\n|---|--:|--:|--:|")
        for title, gloo, ours in rows:
            print(f"| {title} | {gloo * 1e6:,.0f} | {ours * 1e6:,.0f} | {gloo / ours:.2f} |")
        for path in sys.argv[1:]:
            Path(path).write_text(chart(rows))
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
