"""A sequence too long to keep in memory."""

import tempfile
import weakref
from collections.abc import Iterable


class LongSequence:
    """Lives in a temporary file, and is sliced like a string."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._length = 0
        weakref.finalize(self, self._file.close)

    def extend(self, parts: Iterable[str]) -> None:
        with open(self._file.fileno(), "ab", closefd=False) as stream:
            self._length += sum(stream.write(part.encode("ascii", "replace")) for part in parts)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, span: slice) -> str:
        start, end, _ = span.indices(self._length)
        self._file.seek(start)
        return self._file.read(max(0, end - start)).decode()
