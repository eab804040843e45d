"""Adds the CPU variant to each frame of gdb's backtraces. Load it with gdb's `source`.

A variant's symbols end in its CPU, but gdb prefers the names in debug information.
"""

import re
from collections.abc import Iterable

import gdb
from gdb.FrameDecorator import FrameDecorator

# As in "Blur.haswell + 4 in section .text" and "Helper(int) [clone .haswell] in section .text".
SUFFIX = re.compile(r"\.(\w+)\]?(?: \+ \d+)? in section ")


def variant_at(address: int) -> str | None:
    match = SUFFIX.search(gdb.execute(f"info symbol {address}", to_string=True))
    if not match:
        return None
    # Compilers add suffixes too, such as ".cold". Only a variant has this symbol.
    try:
        gdb.execute(f"info address marchkit_code_begin.{match[1]}", to_string=True)
    except gdb.error:
        return None
    return match[1].replace("_", "-")


class WithVariant(FrameDecorator):  # type: ignore[misc]
    def function(self) -> object:
        frame = self.inferior_frame()
        if frame.function() is None:
            return super().function()
        # A return address can lie just past the end of its function.
        variant = variant_at(frame.pc() - (frame.pc() != gdb.newest_frame().pc()))
        return f"{frame.name()} [{variant}]" if variant else frame.name()


class VariantFilter:
    name = "marchkit"
    priority = 100
    enabled = True

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterable[FrameDecorator]:
        return map(WithVariant, frames)


gdb.frame_filters[VariantFilter.name] = VariantFilter()
