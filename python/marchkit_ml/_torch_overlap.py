"""Runs the work on a bucket of gradients beside the rest of the backward pass."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch
import torch.distributed as dist

# One thread, so that every rank takes the buckets in the same order. It starts at its first use.
_worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="marchkit_ml")


def start(
    bucket: dist.GradBucket, work: Callable[[torch.Tensor], None]
) -> torch.futures.Future[torch.Tensor]:
    """Returns the future of the bucket's buffer, which `work` changes in place."""
    buffer = bucket.buffer()
    if buffer.is_cuda:
        return _on_side_stream(buffer, work)
    # After the last bucket DDP may use the group itself, which must not come between our calls.
    return _on_worker(buffer, work, wait=bucket.is_last())


@functools.cache
def _side_stream(device: torch.device) -> torch.cuda.Stream:
    # Other ranks wait for these kernels, so they go before those of the backward pass.
    return torch.cuda.Stream(device, priority=-1)


def _on_side_stream(
    buffer: torch.Tensor, work: Callable[[torch.Tensor], None]
) -> torch.futures.Future[torch.Tensor]:
    stream = _side_stream(buffer.device)
    stream.wait_stream(torch.cuda.current_stream(buffer.device))
    buffer.record_stream(stream)
    future = torch.futures.Future(devices=[buffer.device])
    with torch.cuda.stream(stream):
        work(buffer)
        # This records an event on the current stream, and whoever takes the result waits for that.
        future.set_result(buffer)
    return future


def _on_worker(
    buffer: torch.Tensor, work: Callable[[torch.Tensor], None], wait: bool
) -> torch.futures.Future[torch.Tensor]:
    def finish(_: object) -> torch.Tensor:
        work(buffer)
        return buffer

    # DDP sees an exception from a callback, but would take one from set_exception for the result.
    turn = torch.futures.Future()
    future = turn.then(finish)
    job = _worker.submit(turn.set_result, None)
    if wait:
        job.result()
    return future
