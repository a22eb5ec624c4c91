"""The `subloc-annotate` command's entry: signals, failures and exit statuses."""

import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from ..errors import SublocError
from ..version import VERSION

PROGRAM = "subloc-annotate"


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if "--version" in arguments:
        print(PROGRAM, VERSION)
        return 0
    # NumPy would start a spinning thread for each core, for matrices too small to share.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    earlier = signal.signal(signal.SIGTERM, _terminate)
    try:
        from .run import run

        return run(arguments)
    except SublocError as error:
        complain(str(error))
        return error.exit_status
    except BrokenPipeError:
        # Python flushes standard output on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        complain(f"{error.filename or 'the temporary folder'}: {error.strerror}")
        return 1
    except MemoryError:
        complain("out of memory")
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, earlier)


def complain(message: str) -> None:
    printable = "".join(letter if letter.isprintable() else " " for letter in message)
    print(f"{PROGRAM}: error: {printable}", file=sys.stderr)


def _terminate(number: int, _: FrameType | None) -> None:
    """Unwinds, so that unfinished files are removed."""
    raise SystemExit(128 + number)
