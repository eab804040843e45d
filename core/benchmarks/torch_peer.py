"""Times PyTorch for peers.cc: reads "KERNEL ELEMENTS OFFSET CALLS", and writes a double."""

import functools
import struct
import sys
import time
from collections.abc import Callable

import torch

TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}


@functools.cache
def storage(role: str, kind: str) -> torch.Tensor:
    return torch.randn((32 << 20) + 16).to(TYPES[kind])


def operation(kernel: str, n: int, offset: int) -> Callable[[], object]:
    def tensor(role: str, kind: str) -> torch.Tensor:
        whole = storage(role, kind)
        return whole[offset // whole.element_size() :][:n]

    kind, action = kernel.split("_", 1)
    a, b = tensor("a", kind), tensor("b", kind)
    if action == "sum":
        return functools.partial(torch.add, a, b, out=tensor("out", kind))
    if action == "scaled_add":
        out = tensor("out", kind)
        return lambda: out.mul_(0.25).add_(a, alpha=0.5)
    if action == "dot_norms":

        def dot_norms() -> object:
            x, y = a.double(), b.double()
            return x.dot(y), x.dot(x), y.dot(y)

        return dot_norms
    return functools.partial(tensor("out", action.removeprefix("to_")).copy_, a)


def main() -> None:
    torch.set_num_threads(1)
    for line in sys.stdin:
        kernel, n, offset, calls = line.split()
        call = operation(kernel, int(n), int(offset))
        call()  # The first call is slow.
        start = time.perf_counter()
        for _ in range(int(calls)):
            call()
        sys.stdout.buffer.write(struct.pack("d", time.perf_counter() - start))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
