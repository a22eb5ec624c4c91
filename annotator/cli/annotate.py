"""The entry of `subloc-annotate`. It imports little, so that `--version` is instant."""

from collections.abc import Sequence

from .shell import guarded

PROGRAM = "subloc-annotate"


def main(arguments: Sequence[str] | None = None) -> int:
    return guarded(PROGRAM, _run, arguments)


def _run(arguments: Sequence[str]) -> int:
    from .run import run

    return run(arguments)
