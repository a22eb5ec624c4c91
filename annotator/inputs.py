"""Opens input files: plain or compressed, from a path or a pipe."""

import io
import os
import re
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from .errors import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"
BYTE_ORDER_MARK = "\ufeff"
CHUNK = 1 << 20
MOST_CHUNKS_HELD = 4
LONGEST_LINE = 10_000_000
TURN = 1 << 18
# Bytes that are not UTF-8 and every kind of line ending pass through unchanged.
TEXT_SETTINGS: dict[str, Any] = {"encoding": "utf-8", "errors": "surrogateescape", "newline": ""}


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def read_chunks(path: PathLike) -> Generator[str, None, None]:
    """The file's text in large pieces. Every failure to read it is an `InputError`."""
    name = display_name(path)
    size = 0
    try:
        with ExitStack() as stack:
            named = sys.stdin if path == STANDARD_STREAM else stack.enter_context(Path(path).open("rb"))
            # Without a name, xopen goes by the content: browsers unpack files and keep the `.gz`.
            raw = stack.enter_context(open(named.fileno(), "rb", closefd=False))
            text = stack.enter_context(xopen(raw, "rt", threads=0, **TEXT_SETTINGS))
            for chunk in _with_bounded_lines(name, chunks_of(text)):
                if "\0" in chunk:
                    raise InputError(f"{name}: not a text file (if it is UTF-16, save it as UTF-8)")
                size += len(chunk)
                yield chunk
    except InputError:
        raise
    except Exception as error:  # each decompressor has error classes of its own
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name}: {error.strerror}") from error
        raise InputError(f"{name}: truncated or damaged compressed file ({error})") from error
    if not size:
        raise InputError(f"{name}: the file is empty")


def _with_bounded_lines(name: str, chunks: Iterator[str]) -> Iterator[str]:
    """Only a FASTA sequence may be longer, and that is never held as one line."""
    is_fasta, initial, length = False, "", 0  # the last two describe the unfinished line
    for chunk in chunks:
        text = chunk.replace("\r", "\n").replace(BYTE_ORDER_MARK, "")
        initial = initial or text[:1]
        is_fasta = is_fasta or initial == ">" or (">" in text and bool(re.search("\n>", text)))
        first_end, last_end = text.find("\n"), text.rfind("\n")
        length += len(text) if first_end < 0 else first_end
        if length > LONGEST_LINE and (initial in ">;#" or not is_fasta):
            raise InputError(f"{name}: has a line of more than {LONGEST_LINE:,} characters")
        if last_end >= 0:
            initial, length = text[last_end + 1 : last_end + 2], len(text) - last_end - 1
        yield chunk


class Source:
    """A private copy of an input's text, so that it can be read again even if it came from a pipe."""

    def __init__(self, name: str, text: IO[str]) -> None:
        self.name = name
        self._text = text

    def rewound(self) -> IO[str]:
        self._text.seek(0)
        return self._text

    def lines(self) -> Iterator[str]:
        """Keeps its own place, so that several readers can take turns."""
        place = 0
        while True:
            self._text.seek(place)
            text = self._text.read(TURN) + self._text.readline()
            if not text:
                return
            place = self._text.tell()
            yield from io.StringIO(text, newline="")

    def chunks(self) -> Iterator[str]:
        return chunks_of(self.rewound())


def chunks_of(text: IO[str]) -> Iterator[str]:
    return iter(lambda: text.read(CHUNK), "")


@contextmanager
def open_source(name: str, chunks: Iterator[str]) -> Iterator[Source]:
    # Lines are read much faster from either of these than through a SpooledTemporaryFile.
    start = list(islice(chunks, MOST_CHUNKS_HELD + 1))
    is_large = len(start) > MOST_CHUNKS_HELD
    with io.TextIOWrapper(tempfile.TemporaryFile() if is_large else io.BytesIO(), **TEXT_SETTINGS) as copy:
        copy.writelines(start)
        start.clear()
        copy.writelines(chunks)
        yield Source(name, copy)
