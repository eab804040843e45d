"""Gives gdb the command `marchkit-backtrace`. Load it with gdb's `source`.

A variant's symbols end in its CPU, but gdb prefers the names in debug information.
This is no frame filter, since any filter changes how gdb prints every program's frames.
"""

import re

import gdb

# gdb shows "Blur.x86_64 + 4", "Helper(int) [clone .haswell]" or, for static C, "helper[haswell]".
SUFFIX = re.compile(r"[.\[](\w+)\]?(?: \+ \d+)? in section ")
FRAME_NUMBER = re.compile(r"^#(\d+) +", re.MULTILINE)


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


class Backtrace(gdb.Command):  # type: ignore[misc]
    """Print a backtrace, with the CPU variant that each frame is in.

    It takes the arguments of `backtrace`.
    """

    def invoke(self, arguments: str, _from_tty: bool) -> None:
        try:
            text = gdb.execute(f"backtrace {arguments}", to_string=True)
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        frames = [gdb.newest_frame()]

        def label(number: re.Match[str]) -> str:
            level = int(number[1])
            while len(frames) <= level and (older := frames[-1].older()):
                frames.append(older)
            if level >= len(frames):
                return number[0]
            # A return address can lie just past the end of its function.
            address = frames[level].pc()
            variant = variant_at(address - (address != frames[0].pc()))
            return f"{number[0]}[{variant}] " if variant else number[0]

        gdb.write(FRAME_NUMBER.sub(label, text))


Backtrace("marchkit-backtrace", gdb.COMMAND_STACK)
