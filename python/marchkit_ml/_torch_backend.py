"""The torch.distributed backend "marchkit": Gloo, with marchkit's sums and averages on the CPU."""

import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar, cast

import torch
import torch.distributed as dist

from marchkit_ml import _native
from marchkit_ml._group import Group
from marchkit_ml._protocols import Transfers
from marchkit_ml._torch_queue import Queue

_FLOATS = {torch.float16, torch.bfloat16, torch.float32, torch.float64}
_TYPES = {
    dist.ReduceOp.SUM: _FLOATS | {torch.int8, torch.uint8, torch.int32, torch.int64},
    dist.ReduceOp.AVG: _FLOATS,
}

# Of the messages that go to other machines. The bytes spell "mkit".
_TAG = 0x6D6B6974

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _uncompiled(function: _Function) -> _Function:
    """torch.compile would try to trace a process group's methods, and fail."""
    return cast(_Function, torch.compiler.disable(function))


def register() -> None:
    # Gloo's devices. What is not on the CPU goes to Gloo.
    devices = dist.Backend.backend_capability[dist.Backend.GLOO]
    dist.Backend.register_backend("marchkit", _create, extended_api=True, devices=devices)


def _create(options: Any, _: object) -> "ProcessGroup":
    # This group takes the place of the one that PyTorch has begun, and so of its other backends.
    begun = getattr(options, "process_group", None)
    if begun is not None and begun._get_backend_name() != "custom":
        raise ValueError(
            'the backend "marchkit" cannot be mixed with another in one process group: '
            'make a group for it with new_group(backend="marchkit")'
        )
    store = options.store
    gloo = dist.ProcessGroupGloo(
        store, options.group_rank, options.group_size, timeout=options.timeout
    )
    gloo.options.global_ranks_in_group = options.global_ranks_in_group
    gloo.options.group_name = options.group_id
    return ProcessGroup(store, gloo)


class _GlooExchange:
    """Sends and receives are matched by their tag, so they do not disturb Gloo's collectives."""

    def __init__(self, gloo: dist.ProcessGroupGloo) -> None:
        self._gloo = gloo

    def __call__(self, transfers: Transfers, timeout: float) -> None:
        works = [
            start([torch.frombuffer(view, dtype=torch.uint8)], peer, _TAG)
            for peer, send, receive in transfers
            for start, view in [(self._gloo.recv, receive), (self._gloo.send, send)]
            if view
        ]
        for work in works:
            work.wait(timedelta(seconds=timeout))


def _forward(name: str) -> Callable[..., dist.Work]:
    return _uncompiled(
        lambda self, *arguments, **named: getattr(self._plain, name)(*arguments, **named)
    )


class ProcessGroup(dist.ProcessGroup):  # type: ignore[misc]
    """Leaves the rest to `_plain`, an ordinary group over Gloo.

    The inherited collectives would reach the same Gloo, but PyTorch holds the GIL in those of a
    subclass. They wait for a lock under which Gloo's threads free tensors, and so take the GIL.
    """

    all_gather_single = _forward("all_gather_single")
    all_gather_single_coalesced = _forward("all_gather_single_coalesced")
    all_to_all_single = _forward("all_to_all_single")
    allgather = _forward("allgather")
    alltoall = _forward("alltoall")
    broadcast = _forward("broadcast")
    gather = _forward("gather")
    reduce = _forward("reduce")
    reduce_scatter = _forward("reduce_scatter")
    scatter = _forward("scatter")

    def __init__(self, store: dist.Store, gloo: dist.ProcessGroupGloo) -> None:
        rank, ranks = gloo.rank(), gloo.size()
        super().__init__(store, rank, ranks)
        self._plain = dist.ProcessGroup(store, rank, ranks)
        for group in (self, self._plain):
            group._set_default_backend(self.BackendType.GLOO)
            for device in dist.Backend.backend_capability[dist.Backend.GLOO]:
                group._register_backend(torch.device(device), self.BackendType.GLOO, gloo)
        self._gloo_options = gloo.options
        self._timeout = gloo.options._timeout
        self._group = Group._over(_GlooExchange(gloo), rank, ranks, self._timeout.total_seconds())
        self._queue = Queue(partial(_has_no_spare_core, self._group))

    @_uncompiled
    def run(
        self, work: Callable[[Group], object], tensors: list[torch.Tensor], opts: Any = None
    ) -> dist.Work:
        """Calls `work` in its turn. It changes `tensors`, and `opts` are those of a collective."""
        timeout = self._gloo_options._timeout
        if opts is not None and opts.timeout > timedelta(0):
            timeout = opts.timeout

        def job() -> None:
            if timeout != self._timeout:
                self._timeout = timeout
                _native.group_set_timeout(self._group._handle, timeout.total_seconds())
            work(self._group)

        return self._queue.add(job, tensors, opts is None or opts.asyncOp)

    @_uncompiled
    def allreduce(self, *arguments: Any, **named: Any) -> dist.Work:
        tensors, opts = _long_form(*arguments, **named)
        if len(tensors) != 1 or not _is_ours(tensors, opts):
            return self._plain.allreduce(tensors, opts)
        return self._allreduce_each(list(tensors), opts)

    @_uncompiled
    def allreduce_coalesced(self, tensors: list[torch.Tensor], opts: Any = None) -> dist.Work:
        opts = opts or dist.AllreduceCoalescedOptions()
        if not _is_ours(tensors, opts):
            return self._plain.allreduce_coalesced(tensors, opts)
        return self._allreduce_each(list(tensors), opts)

    def _allreduce_each(self, tensors: list[torch.Tensor], opts: Any) -> dist.Work:
        average = opts.reduceOp.op == dist.ReduceOp.AVG
        return self.run(lambda group: _reduce(group, tensors, average), tensors, opts)

    @_uncompiled
    def reduce_scatter_single(
        self, output: torch.Tensor, input: torch.Tensor, opts: Any = None
    ) -> dist.Work:
        opts = opts or dist.ReduceScatterOptions()
        work = self._scatter_each([output], [input], opts)
        return work or self._plain.reduce_scatter_single(output, input, opts)

    @_uncompiled
    def reduce_scatter_single_coalesced(
        self, outputs: list[torch.Tensor], inputs: list[torch.Tensor], opts: Any = None
    ) -> dist.Work:
        opts = opts or dist.ReduceScatterOptions()
        work = self._scatter_each(list(outputs), list(inputs), opts)
        return work or self._plain.reduce_scatter_single_coalesced(outputs, inputs, opts)

    def _scatter_each(
        self, outputs: list[torch.Tensor], inputs: list[torch.Tensor], opts: Any
    ) -> dist.Work | None:
        """Returns None for what is Gloo's to do, or to refuse."""
        sizes = [x.numel() * self.size() for x in outputs]
        if not _is_ours(outputs + inputs, opts) or sizes != [x.numel() for x in inputs]:
            return None
        average = opts.reduceOp.op == dist.ReduceOp.AVG

        # As in Gloo, it is an allreduce of which each rank keeps its part.
        def work(group: Group) -> None:
            with torch.inference_mode():
                wholes = [x.new_empty(group.ranks, *x.shape) for x in outputs]
                for whole, x in zip(wholes, inputs, strict=True):
                    group.allreduce(whole, _in_plain_memory(x).view_as(whole), average=average)
                for output, whole in zip(outputs, wholes, strict=True):
                    output.copy_(whole[group.rank])

        return self.run(work, outputs, opts)

    @_uncompiled
    def barrier(self, *arguments: Any, **named: Any) -> dist.Work:
        # As Gloo's, it also waits for this rank's earlier work.
        barrier = self._plain.barrier(*arguments, **named)
        return barrier if self._queue.is_idle() else self._queue.add(barrier.wait, [])

    def split_group(self, *arguments: Any, **named: Any) -> dist.ProcessGroup | None:
        part, cpu = self._plain.split_group(*arguments, **named), torch.device("cpu")
        if part is None or cpu not in part._device_types:
            return part
        return ProcessGroup(part.get_group_store(), part._get_backend(cpu))

    def shutdown(self) -> None:
        self._queue.close(self._group.close)
        super().shutdown()


def _has_no_spare_core(group: Group) -> bool:
    """A job that waits for a network needs no core."""
    threads: int = group.ranks * torch.get_num_threads()
    return group.local_ranks == group.ranks and threads >= len(os.sched_getaffinity(0))


def _long_form(
    tensors: Any = None,
    op: Any = dist.ReduceOp.SUM,
    timeout: timedelta | None = None,
    *,
    tensor: torch.Tensor | None = None,
    opts: Any = None,
) -> tuple[list[torch.Tensor], dist.AllreduceOptions]:
    """Takes the arguments of any overload of `allreduce`."""
    if isinstance(op, dist.AllreduceOptions):
        opts = op
    elif opts is None:
        opts = dist.AllreduceOptions()
        opts.reduceOp = op
        if timeout is not None:
            opts.timeout = timeout
    given = tensors if tensor is None else tensor
    return [given] if isinstance(given, torch.Tensor) else given, opts


def _is_ours(tensors: Sequence[torch.Tensor], opts: Any) -> bool:
    """Ranks that make the same call get the same answer, whatever their tensors' strides."""
    if not tensors or tensors[0].dtype not in _TYPES.get(opts.reduceOp.op, ()):
        return False
    return all(
        x.is_cpu and x.layout == torch.strided and x.dtype == tensors[0].dtype for x in tensors
    )


def _in_plain_memory(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.resolve_neg().contiguous()


def _reduce(group: Group, tensors: list[torch.Tensor], average: bool) -> None:
    """Reads all the tensors before it writes any, since they may share memory."""
    first = tensors[0]
    if len(tensors) == 1 and first.is_contiguous() and not first.is_neg():
        group.allreduce(first, first, average=average)
        return
    with torch.inference_mode():
        flat = torch.cat([_in_plain_memory(x).view(-1) for x in tensors])
        group.allreduce(flat, flat, average=average)
        for x, part in zip(tensors, flat.split([x.numel() for x in tensors]), strict=True):
            x.copy_(part.view_as(x))
