"""The torch.distributed backend "marchkit", and communication hooks for DistributedDataParallel.

    torch.distributed.init_process_group("marchkit")
    model = DistributedDataParallel(module)
    model.register_comm_hook(None, marchkit_ml.torch.bf16_hook)

Importing this registers the backend. The hooks work on any backend. Their state is the process
group, or None for the default one. The group only moves bytes, and marchkit's kernels compute each
element on one rank. So all ranks end with the same bits.
"""

# DDP compares a hook's annotations with the types themselves, so they must not become strings.

from collections.abc import Callable

import torch
import torch.distributed as dist

from marchkit_ml import Group, _torch_backend, _torch_overlap, convert
from marchkit_ml._torch_transport import ForeignGroup

__all__ = ["adasum_hook", "bf16_hook", "f16_hook"]

_torch_backend.register()


def f16_hook(
    group: dist.ProcessGroup | None, bucket: dist.GradBucket
) -> torch.futures.Future[torch.Tensor]:
    """Averages gradients as float16. They are added and divided in float32, and rounded once."""
    return _start(group, bucket, lambda ranks, buffer: _average(ranks, buffer, torch.float16))


def bf16_hook(
    group: dist.ProcessGroup | None, bucket: dist.GradBucket
) -> torch.futures.Future[torch.Tensor]:
    """Averages gradients as bfloat16. They are added and divided in float32, and rounded once."""
    return _start(group, bucket, lambda ranks, buffer: _average(ranks, buffer, torch.bfloat16))


def adasum_hook(
    group: dist.ProcessGroup | None, bucket: dist.GradBucket
) -> torch.futures.Future[torch.Tensor]:
    """Combines the ranks' gradients of each parameter by Adasum, in their own type."""
    lengths = [gradient.numel() for gradient in bucket.gradients()]
    return _start(group, bucket, lambda ranks, buffer: ranks.adasum(buffer, buffer, lengths))


def _start(
    group: dist.ProcessGroup | None,
    bucket: dist.GradBucket,
    work: Callable[[Group | ForeignGroup, torch.Tensor], None],
) -> torch.futures.Future[torch.Tensor]:
    """Returns the future of the bucket's buffer, which `work` changes in place."""
    buffer = bucket.buffer()
    if buffer.is_sparse:
        raise TypeError("marchkit_ml's hooks take no sparse gradients: build with `sparse=False`")
    group = dist.group.WORLD if group is None else group
    if isinstance(group, _torch_backend.ProcessGroup) and buffer.is_cpu:
        future = group.run(lambda ranks: work(ranks, buffer), [buffer]).get_future()
        return future.then(lambda done: done.value()[0])
    return _torch_overlap.start(bucket, lambda buffer: work(ForeignGroup(group), buffer))


def _average(ranks: Group | ForeignGroup, buffer: torch.Tensor, dtype: torch.dtype) -> None:
    if buffer.dtype == dtype:
        ranks.allreduce(buffer, buffer, average=True)
        return
    compressed = torch.empty_like(buffer, dtype=dtype)
    convert(compressed, buffer)
    ranks.allreduce(compressed, compressed, average=True)
    convert(buffer, compressed)
