"""The proteins that each published method would have taken."""

from collections.abc import Sequence

from ..encoding import AMINO_ACIDS
from ..labelled import Labelled
from ..redundancy import without_redundancy
from ..vocabulary import PROKARYOTES

NNPSL_LOCATIONS = {
    **dict.fromkeys(PROKARYOTES, ("cytoplasm", "periplasm", "secreted")),
    **dict.fromkeys(("animal", "fungus", "eukaryote"), ("cytoplasm", "mitochondrion", "nucleus", "secreted")),
}
BAYES_LOCATIONS = {
    "gram-negative": ("cell_membrane", "cytoplasm", "outer_membrane", "periplasm", "secreted"),
    "gram-positive": ("cell_membrane", "cytoplasm", "secreted"),
}


def in_scope(rows: Sequence[Labelled], kind: str) -> list[Labelled]:
    allowed = NNPSL_LOCATIONS if kind == "nnpsl" else BAYES_LOCATIONS
    rows = [
        row for row in rows if len(row.locations) == 1 and row.locations[0] in allowed.get(row.organism, ())
    ]
    if kind == "nnpsl":
        return [row for row in rows if not row.membrane and set(row.sequence) <= set(AMINO_ACIDS)]
    return rows


def paper_set(rows: Sequence[Labelled], kind: str) -> list[Labelled]:
    return without_redundancy(in_scope(rows, kind))
