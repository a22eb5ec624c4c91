"""Output files that appear whole or not at all."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from xopen import xopen

from .errors import InputError
from .inputs import STANDARD_STREAM, TEXT_SETTINGS, PathLike

DRAFT_PREFIX = ".unfinished-"


def check_destinations(outputs: Sequence[PathLike], inputs: Sequence[PathLike]) -> None:
    for number, output in enumerate(outputs):
        path = Path(output)
        if any(_same_file(output, other) for other in outputs[:number]):
            name = "standard output" if output == STANDARD_STREAM else output
            raise InputError(f"{name}: named for two outputs")
        if output == STANDARD_STREAM:
            continue
        if any(_same_file(output, "/dev/stdin" if other == STANDARD_STREAM else other) for other in inputs):
            raise InputError(f"{output}: this output is also an input; choose another path")
        if path.is_dir():
            raise InputError(f"{output}: is a folder, not a file")
        if not path.parent.is_dir():
            raise InputError(f"{output}: the folder {path.parent} does not exist")


def _same_file(first: PathLike, second: PathLike) -> bool:
    one, other = Path(first), Path(second)
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return one.resolve() == other.resolve()


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Names the file in a failure to write it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_STREAM else path
        raise InputError(f"{name}: cannot write: {error.strerror or error}") from error


@contextmanager
def whole_files(paths: Sequence[PathLike]) -> Iterator[list[IO[str]]]:
    """Streams whose files take their names only once all of them are complete."""
    drafts: dict[Path, Path] = {}
    try:
        with ExitStack() as stack:
            yield [stack.enter_context(_stream(path, drafts)) for path in paths]
        for draft, final in drafts.items():
            with writing(final):
                if final.exists():
                    shutil.copymode(final, draft)
                draft.replace(final)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _stream(path: PathLike, drafts: dict[Path, Path]) -> Iterator[IO[str]]:
    target = Path(path)
    stream: IO[str]
    with writing(path):
        if path == STANDARD_STREAM:
            sys.stdout.flush()
            stream = io.TextIOWrapper(open(os.dup(sys.stdout.fileno()), "wb"), **TEXT_SETTINGS)  # noqa: PTH123, SIM115
        elif (target.exists() and not target.is_file()) or target.parent in (Path("/dev"), Path("/dev/fd")):
            stream = target.open("a", **TEXT_SETTINGS)  # a device or a pipe cannot be replaced
        else:
            final = target.resolve()
            # The draft keeps the suffix, which chooses the compression.
            draft = final.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}{target.suffix}")
            drafts[draft] = final
            stream = xopen(draft, "wt", threads=0, **TEXT_SETTINGS)
    try:
        yield stream
    except BaseException:
        with suppress(OSError):
            stream.close()
        raise
    with writing(path):
        stream.close()
