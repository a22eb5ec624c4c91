"""The base of formats whose tool covers only prokaryotes, or only eukaryotes."""

from collections.abc import Iterable

from ..errors import InputError
from ..records import Call, Protein
from ..writer import Run, Writer

PROKARYOTES = ("gram-negative", "gram-positive", "archaea")


class OneDomainWriter(Writer):
    """Writes a row for each call of its domain, and nothing at all if the input is of the other."""

    tool: str
    is_for_prokaryotes: bool
    header = ""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.written = self._foreign = 0

    def row(self, protein: Protein, call: Call) -> str:
        raise NotImplementedError

    def entry(self, protein: Protein) -> str:
        if not protein.call:
            return ""
        if (protein.organism in PROKARYOTES) != self.is_for_prokaryotes:
            self._foreign += 1
            return ""
        text = ("" if self.written else self.header) + self.row(protein, protein.call)
        self.written += 1
        return text

    def closing(self) -> Iterable[str]:
        summary = self.run.summary
        covered = f"{self.tool} is for {'prokaryotes' if self.is_for_prokaryotes else 'eukaryotes'}"
        if self._foreign and not self.written:
            raise InputError(
                f"{summary.name}: the organism is {summary.organisms.most_common(1)[0][0]}, but {covered}: "
                "choose another output, or correct --organism"
            )
        if self._foreign:
            summary.notes.append(f"Left out of the result, since {covered}: {self._foreign:,} proteins")
        return [] if self.written else [self.header]
