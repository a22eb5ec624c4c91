"""What both commands owe their caller: one-line failures, exit statuses, and no tracebacks."""

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import NoReturn

from ..errors import SublocError, UsageError
from ..interpreter import tuned_interpreter
from ..version import VERSION

LONGEST_MESSAGE = 1000


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see --help)")


def guarded(program: str, run: Callable[[Sequence[str]], int], arguments: Sequence[str] | None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if "--version" in arguments:
        print(program, VERSION)
        return 0
    # NumPy would start a spinning thread for each core, for matrices too small to share.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or the exit would search every object for cycles
    earlier = signal.signal(signal.SIGTERM, _terminate)
    try:
        with tuned_interpreter():
            status = run(arguments)
        sys.stdout.flush()
        return status
    except SublocError as error:
        complain(program, str(error))
        return error.exit_status
    except BrokenPipeError:
        # Python flushes standard output on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        complain(program, f"{error.filename or 'a temporary file or standard output'}: {error.strerror}")
    except UnicodeEncodeError as error:
        complain(program, f"'{error.object[:200]}' cannot be written in {error.encoding}: use a UTF-8 locale")
    except MemoryError:
        complain(program, "out of memory")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, earlier)
    return 1


def complain(program: str, message: str) -> None:
    if len(message) > LONGEST_MESSAGE:  # it quotes the input
        message = f"{message[: LONGEST_MESSAGE // 2]} ... {message[-LONGEST_MESSAGE // 2 :]}"
    printable = "".join(letter if letter.isprintable() else " " for letter in message)
    print(f"{program}: error: {printable}", file=sys.stderr)


def _terminate(number: int, _: FrameType | None) -> None:
    """Unwinds, so that unfinished files are removed."""
    raise SystemExit(128 + number)
