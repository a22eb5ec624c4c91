"""The protocol of an output format."""

from collections.abc import Iterable
from dataclasses import dataclass

from .records import Protein
from .summary import Summary


@dataclass(frozen=True)
class Run:
    """What a writer may know besides the proteins."""

    provenance: str  # the version, and the settings that affect results
    locations: tuple[str, ...]
    result_names: tuple[str, ...]
    ncbi: bool
    summary: Summary  # complete by the time of `closing`


class Writer:
    """Turns proteins into text. It is given every protein, skipped ones included, in input order."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def opening(self) -> str:
        return ""

    def entry(self, protein: Protein) -> str:
        return ""

    def closing(self) -> Iterable[str]:
        return ()
