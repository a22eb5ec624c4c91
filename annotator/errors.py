"""Failures that users can mend. Each has a one-line message and an exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class SublocError(Exception):
    exit_status = 1


class InputError(SublocError):
    """A file cannot be read, written or understood."""


class UsageError(SublocError):
    """The options or the configuration are wrong."""

    exit_status = 2


class StageError(SublocError):
    """A stage cannot be loaded, or broke the stage protocol."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    known = list(known)
    if nearest := get_close_matches(name.lower(), known, 1, 0.5):
        return f"unknown {kind} '{name}': did you mean '{nearest[0]}'?"
    return f"unknown {kind} '{name}': " + (f"choose from {', '.join(known)}" if known else "there are none")
