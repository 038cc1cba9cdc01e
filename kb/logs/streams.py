"""A stream that only goes forward, over chunks that may stop short."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import IO

CHUNK = 2**16


class Stream(io.RawIOBase):
    """At a fault in its source it ends, so that what came before is kept, and notes the fault."""

    def __init__(self, chunks: Iterable[bytes], faults: tuple[type[Exception], ...] = ()) -> None:
        self._chunks, self._faults = iter(chunks), faults
        self._buffer = bytearray()
        self._position = 0
        self.is_damaged = False

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def peek(self, size: int) -> bytes:
        """Unlike a buffered reader's, it gives fewer bytes only at the end."""
        try:
            while len(self._buffer) < size and (chunk := next(self._chunks, None)) is not None:
                self._buffer += chunk
        except self._faults:
            self.is_damaged, self._chunks = True, iter(())
        return bytes(memoryview(self._buffer)[:size])

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(chunks_of(self.read))
        data = self.peek(size)
        del self._buffer[:size]
        self._position += len(data)
        return data

    def readinto(self, buffer: "bytearray | memoryview") -> int:  # type: ignore[override]
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def skip_rest(self) -> None:
        while self.read(CHUNK):
            pass


def chunks_of(read: Callable[[int], bytes]) -> Iterator[bytes]:
    while chunk := read(CHUNK):
        yield chunk


def next_bytes(stream: IO[bytes] | Stream, size: int) -> Iterator[bytes]:
    """Raises `EOFError` after the last chunk if there were fewer."""
    while size > 0:
        if not (chunk := stream.read(min(size, CHUNK))):
            raise EOFError
        size -= len(chunk)
        yield chunk
