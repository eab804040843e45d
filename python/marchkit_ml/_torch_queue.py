"""Runs a process group's jobs one at a time, in the order in which they were asked for."""

import concurrent.futures
from collections.abc import Callable
from datetime import timedelta

import torch
import torch.distributed as dist

Job = Callable[[], object]

# Ranks go through a job in step, so it is slow while any has to share its core. The caller stands
# aside for at most so many seconds, since a rank may be waiting for something else that it will do.
_HEAD_START = 0.02

# A future's callbacks run here. One may start a job and wait for its future, so neither the queue's
# thread nor a single one would do. A thread starts only when all the others are busy.
_callbacks = concurrent.futures.ThreadPoolExecutor(64, thread_name_prefix="marchkit_ml callbacks")


class Work(dist.Work):  # type: ignore[misc]
    """A job that changes `tensors`. Without an outcome it has already succeeded."""

    def __init__(
        self, tensors: list[torch.Tensor], outcome: concurrent.futures.Future[object] | None
    ) -> None:
        super().__init__()
        self._tensors = tensors
        self._outcome = outcome

    def wait(self, timeout: timedelta | None = None) -> bool:
        if self._outcome:
            # PyTorch's own "no timeout" is zero.
            seconds = timeout.total_seconds() if timeout else None
            if not concurrent.futures.wait([self._outcome], seconds).done:
                raise RuntimeError(f"timed out after waiting {seconds:g} s for the operation")
            self._outcome.result()
        return True

    def is_completed(self) -> bool:
        return not self._outcome or self._outcome.done()

    def is_success(self) -> bool:
        return self.exception() is None

    def exception(self) -> BaseException | None:
        return self._outcome.exception() if self._outcome and self._outcome.done() else None

    def result(self) -> list[torch.Tensor]:
        self.wait()
        return self._tensors

    def get_future(self) -> torch.futures.Future[list[torch.Tensor]]:
        # C++ sees an exception from a callback, but would take one from set_exception for a result.
        turn = torch.futures.Future()
        future = turn.then(lambda _: self.result())
        if self._outcome and not self._outcome.done():
            self._outcome.add_done_callback(lambda _: _complete(turn))
        else:
            turn.set_result(None)
        return future


def _complete(turn: torch.futures.Future[None]) -> None:
    try:
        _callbacks.submit(turn.set_result, None)
    except RuntimeError:  # Python is exiting, and starts no more work.
        turn.set_result(None)


class Queue:
    def __init__(self, gives_way: Callable[[], bool]) -> None:
        """`gives_way` tells whether a job would only take a core away from its caller."""
        self._gives_way = gives_way
        self._thread = concurrent.futures.ThreadPoolExecutor(1, thread_name_prefix="marchkit_ml")
        self._latest: concurrent.futures.Future[object] | None = None

    def is_idle(self) -> bool:
        return not self._latest or self._latest.done()

    def add(self, job: Job, tensors: list[torch.Tensor], asynchronous: bool = True) -> Work:
        was_idle = self.is_idle()
        if was_idle and not asynchronous:
            # Handing it to the thread would take longer than a short job does.
            job()
            return Work(tensors, None)
        self._latest = outcome = self._thread.submit(job)
        if was_idle and self._gives_way():
            concurrent.futures.wait([outcome], _HEAD_START)
        return Work(tensors, outcome)

    def close(self, last_job: Job) -> None:
        """Runs `last_job` after the others, and does not wait for that."""
        self.add(last_job, [], asynchronous=False)
        self._thread.shutdown(wait=False)
