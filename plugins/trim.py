"""The `trim` stage."""

from collections.abc import Sequence
from dataclasses import replace

from subloc.annotator import Option, Protein, Stage
from subloc.annotator.options import whole_number

FEWEST_KEPT = 10


class TrimStage(Stage):
    """Hides leading residues from the location model, for starts that may be wrong."""

    options = (
        Option("trim", 0, "leading residues to drop before predicting", whole_number(0), metavar="N"),
        Option("trim-scope", "uncertain", "which starts to trim", choices=("uncertain", "all")),
    )
    provides = ("trimmed",)

    _count = 0

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        return [self._trimmed(protein) for protein in proteins]

    def _trimmed(self, protein: Protein) -> Protein:
        residues = min(self.settings["trim"], len(protein.sequence) - FEWEST_KEPT)
        if residues <= 0 or not (protein.start_uncertain or self.settings["trim-scope"] == "all"):
            return protein
        self._count += 1
        return replace(protein, trimmed=residues)

    def notes(self) -> Sequence[str]:
        residues, scope = self.settings["trim"], self.settings["trim-scope"]
        return (
            [f"Trimmed: {self._count:,} proteins, by {residues} residues ({scope} starts)"]
            if residues
            else []
        )
