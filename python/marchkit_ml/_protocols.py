"""The types of the extension's arguments."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias


class Array(Protocol):
    def __dlpack__(self, /, *args: Any, **kwargs: Any) -> object: ...
    def __dlpack_device__(self, /) -> object: ...


class CudaStream(Protocol):
    def __cuda_stream__(self, /) -> tuple[int, int]: ...


Stream: TypeAlias = CudaStream | int | None

# For each peer: its rank, the bytes to send to it, and the room for those from it. Either may be empty.
Transfers: TypeAlias = list[tuple[int, memoryview, memoryview]]

# Makes the transfers within so many seconds, and keeps none of the views.
Exchange: TypeAlias = Callable[[Transfers, float], None]
