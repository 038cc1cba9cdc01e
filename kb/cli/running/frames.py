"""What the reporter is sent: frames of the job's output, and last the facts of its end."""

import struct
from collections.abc import Iterator
from typing import IO

OUTPUT, LOST_LINES, ENDING = b"o", b"l", b"e"
_HEAD = struct.Struct("!cI")


def frame(kind: bytes, content: bytes) -> bytes:
    return _HEAD.pack(kind, len(content)) + content


def read_frames(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    while len(head := stream.read(_HEAD.size)) == _HEAD.size:
        kind, size = _HEAD.unpack(head)
        yield kind, stream.read(size)
