"""Allreduce and Adasum among processes, for DLPack arrays on the CPU."""

import time
from collections.abc import Iterable
from typing import Any, Self

from marchkit_ml import _native
from marchkit_ml._protocols import Array, Exchange, Transfers

_TIMEOUT = 1800.0


class Group:
    """This process's end of a group of processes, or ranks, that combine their arrays.

        with marchkit_ml.Group("my-job", rank, ranks) as group:
            group.allreduce(gradient, gradient, average=True)

    Every rank makes the same calls in the same order, and gets the same bits. If one rank has a bad
    argument, or if the ranks disagree, all raise an error and none has written to `out`. A rank that
    ends, or keeps the others waiting for `timeout` seconds, gives them a RuntimeError in that call
    and in every later one.
    """

    rank: int
    ranks: int
    local_ranks: int
    """How many ranks share memory with this one, itself included."""

    def __init__(self, name: str, rank: int, ranks: int, *, timeout: float = _TIMEOUT) -> None:
        """Waits until all the ranks have joined `name`, on this machine and as this user."""
        self.rank, self.ranks = rank, ranks
        self._handle, self.local_ranks, self._runner = _native.group_join(
            name, rank, ranks, timeout
        )

    @classmethod
    def over_mpi(cls, comm: Any, *, timeout: float = _TIMEOUT) -> Self:
        """Makes a group of the ranks of an mpi4py communicator, which may be on several machines."""
        return cls._over(_MpiExchange(comm.Dup()), comm.Get_rank(), comm.Get_size(), timeout)

    @classmethod
    def _over(cls, exchange: Exchange, rank: int, ranks: int, timeout: float) -> Self:
        group = cls.__new__(cls)
        group.rank, group.ranks = rank, ranks
        made = _native.group_over(exchange, rank, ranks, timeout)
        group._handle, group.local_ranks, group._runner = made
        return group

    def allreduce(self, out: Array, x: Array, *, average: bool = False) -> None:
        """Sets `out` to the sum of the ranks' `x` in rank order, or for floats to the average."""
        _native.group_allreduce(self._handle, out, x, average)

    def adasum(self, out: Array, x: Array, lengths: Iterable[int] | None = None) -> None:
        """Sets `out` to the Adasum of the ranks' `x`, or of each tensor that lies end to end in it."""
        _native.group_adasum(self._handle, out, x, lengths)

    def close(self) -> None:
        """Leaves the group. It waits for no other rank."""
        _native.group_close(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class _MpiExchange:
    """MPI can neither time out nor take a message back. So it is given copies, and is polled."""

    def __init__(self, comm: Any) -> None:
        self._comm = comm
        self._pending: list[Any] = []

    def __call__(self, transfers: Transfers, timeout: float) -> None:
        copies = [bytearray(len(receive)) for _, _, receive in transfers]
        for (peer, send, _), copy in zip(transfers, copies, strict=True):
            self._pending += [self._comm.Irecv(copy, peer), self._comm.Isend(bytes(send), peer)]
        start = time.monotonic()
        while self._pending:
            waited = time.monotonic() - start
            if self._pending[-1].Test():
                self._pending.pop()
            elif waited > timeout:
                _abandoned.append(self._pending)
                raise TimeoutError(f"a rank has not made this call within {timeout:g} s")
            elif waited > 0.002:
                time.sleep(min(waited / 16, 0.01))
        for (_, _, receive), copy in zip(transfers, copies, strict=True):
            receive[:] = copy


# A request keeps its memory alive, and MPI may still use that.
_abandoned: list[list[Any]] = []
