"""PSORTb's normal and terse formats. A score is ten times the probability."""

from ..qualifiers import one_line
from ..records import Call, Protein
from ..submission import MARK, findings
from .one_domain import OneDomainWriter
from .table import inert

NAMES = {
    "cytoplasm": "Cytoplasmic",
    "cell_membrane": "CytoplasmicMembrane",
    "periplasm": "Periplasmic",
    "outer_membrane": "OuterMembrane",
    "cell_wall": "Cellwall",
    "secreted": "Extracellular",
}
SEPARATOR = "-" * 79


def _scores(protein: Protein, call: Call) -> dict[str, float]:
    scores: dict[str, float] = {}
    for location, probability in call.probabilities.items():
        name = _name(location, protein)
        scores[name] = scores.get(name, 0) + 10 * probability
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _name(location: str, protein: Protein) -> str:
    if location == "membrane":
        location = "outer_membrane" if protein.topology and protein.topology.strands else "cell_membrane"
    # PSORTb gives Gram-negatives no cell wall, and files their surface proteins as extracellular.
    if location == "cell_wall" and protein.organism == "gram-negative":
        location = "secreted"
    return NAMES.get(location, location)


def _verdict(protein: Protein, call: Call) -> tuple[str, float]:
    scores = _scores(protein, call)
    if not call.locations:
        return "Unknown", max(scores.values())
    name = _name(call.locations[0], protein)
    return name, scores[name]


def _sequence_id(protein: Protein) -> str:
    return f"{protein.id} {protein.product}"


class PsortbTerseWriter(OneDomainWriter):
    tool, is_for_prokaryotes = "PSORTb's format", True
    header = "SeqID\tLocalization\tScore\n"

    def row(self, protein: Protein, call: Call) -> str:
        name, score = _verdict(protein, call)
        return f"{inert(_sequence_id(protein))}\t{name}\t{score:.2f}\n"


class PsortbWriter(OneDomainWriter):
    tool, is_for_prokaryotes = "PSORTb's format", True

    def row(self, protein: Protein, call: Call) -> str:
        name, score = _verdict(protein, call)
        lines = [
            f"SeqID: {_sequence_id(protein)}",
            "  Analysis Report:",
            f"    {MARK:<18}{name:<30}[{'; '.join(findings(protein)) or 'No details'}]",
            "  Localization Scores:",
            *(f"    {place:<23}{value:.2f}" for place, value in _scores(protein, call).items()),
            "  Final Prediction:",
            f"    {name:<23}{score:.2f}" if call.locations else f"    {name}",
        ]
        # Parsers split on the separator, wherever it stands.
        return "\n".join(one_line(line).replace(SEPARATOR, "-") for line in lines) + f"\n\n{SEPARATOR}\n\n"
