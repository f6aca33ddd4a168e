"""The stack of a Windows program, whose size stands in the header of its .exe file.

Linux and macOS take the size from the process that starts a program (guests/launcher.py). Each
linker for Windows has its own option for it, but all write the same field. See "PE Format" in
Microsoft's documentation.
"""

from __future__ import annotations

import struct
from pathlib import Path

#: What judges give.
_LARGE_STACK_BYTES = 256 << 20

_FILE_SIGNATURE = b"MZ"
#: Here the file says where its header begins.
_HEADER_POINTER_OFFSET = 0x3C
#: Within the header, SizeOfStackReserve stands here in 32-bit and 64-bit programs alike. In the
#: latter it has four more bytes, which are zero for any stack below 4 GB.
_STACK_SIZE_OFFSET = 96
_NUMBER = struct.Struct("<I")


def stack_bytes(program: Path) -> int | None:
    """Return the size of a program's stack, or None if the file is no Windows program."""
    position = _position_of_stack_size(program)
    if position is None:
        return None
    return _number_at(program, position)


def enlarge_stack(program: Path) -> None:
    """Give a Windows program the stack that judges give. Leave any other file as it is."""
    position = _position_of_stack_size(program)
    if position is None:
        return
    size = max(_LARGE_STACK_BYTES, _number_at(program, position))
    with program.open("r+b") as file:
        file.seek(position)
        file.write(_NUMBER.pack(size))


def _position_of_stack_size(program: Path) -> int | None:
    with program.open("rb") as file:
        if file.read(len(_FILE_SIGNATURE)) != _FILE_SIGNATURE:
            return None
    return _number_at(program, _HEADER_POINTER_OFFSET) + _STACK_SIZE_OFFSET


def _number_at(program: Path, position: int) -> int:
    with program.open("rb") as file:
        file.seek(position)
        number: int = _NUMBER.unpack(file.read(_NUMBER.size))[0]
    return number
