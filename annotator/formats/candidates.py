"""A bacterium's exposed proteins, ranked as candidates for a subunit vaccine."""

from collections.abc import Iterable

from ..qualifiers import called
from ..records import Call, Protein, Topology
from ..writer import Run
from .one_domain import OneDomainWriter
from .table import delimited, inert

EXPOSED = ("secreted", "cell_wall", "outer_membrane")
LEAST_EXPOSURE = 0.5
COLUMNS = (
    "rank",
    "id",
    "p_exposed",
    "location",
    "helix_count",
    "strand_count",
    "signal_type",
    "length",
    "gene",
    "product",
)


def exposed_locations(protein: Protein) -> list[str]:
    """With one membrane a lipoprotein faces the outside; a barrel sits in the outer membrane."""
    topology = protein.topology or Topology()
    has_one_membrane = protein.organism != "gram-negative"
    lipoprotein = ["cell_membrane"] * (has_one_membrane and topology.signal_type == "lipoprotein")
    return [*EXPOSED, *lipoprotein, *["membrane"] * bool(topology.strands)]


class CandidatesWriter(OneDomainWriter):
    tool, is_for_prokaryotes = "--candidates", True
    header = delimited(COLUMNS)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._found: list[tuple[float, list[object]]] = []

    def row(self, protein: Protein, call: Call) -> str:
        places, topology = exposed_locations(protein), protein.topology
        exposure = sum(call.probabilities.get(place, 0) for place in places)
        if exposure >= LEAST_EXPOSURE or set(call.locations) & set(places):
            features = (
                [len(topology.helices), len(topology.strands), topology.signal_type] if topology else [""] * 3
            )
            names = inert(protein.gene), inert(protein.product)
            cells = [
                inert(protein.id),
                f"{exposure:.4f}",
                ",".join(called(call)),
                *features,
                len(protein.sequence),
                *names,
            ]
            self._found.append((exposure, cells))
        return ""

    def closing(self) -> Iterable[str]:
        ranked = sorted(self._found, key=lambda found: -found[0])
        return [*super().closing(), *(delimited([rank, *cells]) for rank, (_, cells) in enumerate(ranked, 1))]
