"""Moves the bytes of marchkit's collectives over a process group of PyTorch's."""

from collections.abc import Iterable
from typing import Literal

import torch
import torch.distributed as dist

from marchkit_ml import _native

# Later versions of PyTorch warn of the older name.
_all_gather = getattr(dist, "all_gather_single", None) or dist.all_gather_into_tensor


class ForeignGroup:
    """What the hooks use of a Group, on any backend and device. `out` has to be `x`."""

    def __init__(self, group: dist.ProcessGroup | None) -> None:
        self._group = group

    def allreduce(self, out: torch.Tensor, x: torch.Tensor, *, average: Literal[True]) -> None:
        _native.average_ranks(out, Transport(self._group, x))

    def adasum(self, out: torch.Tensor, x: torch.Tensor, lengths: Iterable[int]) -> None:
        _native.adasum_ranks(out, lengths, Transport(self._group, x))


class Transport:
    """The Transport of core/collective/transport.h, for one call on `array`.

    A round is `size` bytes at `address`. Each rank has a slice of `stride` bytes there, but the
    last slices may be shorter, or empty. On a GPU everything goes on the current stream.
    """

    def __init__(self, group: dist.ProcessGroup | None, array: torch.Tensor) -> None:
        self.rank: int = dist.get_rank(group)
        self.ranks: int = dist.get_world_size(group)
        self._group = group
        self._areas = [array.view(torch.uint8)]

    def allocate(self, size: int) -> int:
        """Returns the address of scratch memory, which lasts as long as this does."""
        self._areas.append(self._areas[0].new_empty(size))
        return int(self._areas[-1].data_ptr())

    def scatter(self, address: int, size: int, stride: int, copies_address: int) -> None:
        """Sends each slice to its rank. Those that arrive here are put `stride` apart."""
        sizes = [max(0, min(stride, size - rank * stride)) for rank in range(self.ranks)]
        own = sizes[self.rank]
        copies = self._bytes_at(copies_address, self.ranks * stride)
        arrived = copies if own == stride else copies.new_empty(self.ranks * own)
        dist.all_to_all_single(
            arrived, self._bytes_at(address, size), [own] * self.ranks, sizes, group=self._group
        )
        if 0 < own < stride:
            copies.view(self.ranks, stride)[:, :own] = arrived.view(self.ranks, own)

    def gather(self, address: int, size: int, stride: int) -> None:
        """Gives every rank the slice that each rank has filled."""
        array = self._bytes_at(address, size)
        own = slice(self.rank * stride, (self.rank + 1) * stride)
        if size == self.ranks * stride:
            _all_gather(array, array[own], group=self._group)
            return
        padded = array.new_empty(self.ranks * stride)
        padded[:size][own] = array[own]
        _all_gather(padded, padded[own], group=self._group)
        array.copy_(padded[:size])

    def _bytes_at(self, address: int, size: int) -> torch.Tensor:
        for area in self._areas:
            offset = address - area.data_ptr()
            if 0 <= offset <= area.numel() - size:
                return area[offset : offset + size]
        raise AssertionError(f"{size} bytes at {address:#x} are outside the call's memory")
