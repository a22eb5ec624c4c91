"""The CSV formats of DeepLoc 2.0 and DeepLocPro."""

from collections.abc import Mapping

from ..records import Call, Protein
from .one_domain import OneDomainWriter
from .table import delimited, inert

DEEPLOC_NAMES = {
    "cytoplasm": "Cytoplasm",
    "nucleus": "Nucleus",
    "secreted": "Extracellular",
    "cell_membrane": "Cell membrane",
    "mitochondrion": "Mitochondrion",
    "plastid": "Plastid",
    "endoplasmic_reticulum": "Endoplasmic reticulum",
    "lysosome_vacuole": "Lysosome/Vacuole",
    "golgi": "Golgi apparatus",
    "peroxisome": "Peroxisome",
}
DEEPLOCPRO_NAMES = {
    "cell_wall": "Cell wall & surface",
    "secreted": "Extracellular",
    "cytoplasm": "Cytoplasmic",
    "cell_membrane": "Cytoplasmic Membrane",
    "outer_membrane": "Outer Membrane",
    "periplasm": "Periplasmic",
}


def _labels(call: Call, names: Mapping[str, str]) -> str:
    """Neither tool ever abstains, so their readers know no `unknown`."""
    return "|".join(names.get(name, name.capitalize()) for name in call.locations or [call.best_location])


def _probabilities(call: Call, names: Mapping[str, str]) -> list[str]:
    return [f"{call.probabilities.get(name, 0):.4f}" for name in names]


class DeepLocWriter(OneDomainWriter):
    tool, is_for_prokaryotes = "DeepLoc's format", False
    header = delimited(["Protein_ID", "Localizations", "Signals", *DEEPLOC_NAMES.values()], ",")

    def row(self, protein: Protein, call: Call) -> str:
        signals = []
        if topology := protein.topology:
            signals += ["Signal peptide"] if topology.signal_peptide else []
            signals += ["Transmembrane domain"] if topology.helices or topology.strands else []
        cells = [inert(protein.id), _labels(call, DEEPLOC_NAMES), "|".join(signals)]
        return delimited(cells + _probabilities(call, DEEPLOC_NAMES), ",")


class DeepLocProWriter(OneDomainWriter):
    tool, is_for_prokaryotes = "DeepLocPro's format", True
    header = delimited(["", "ACC", "Localization", *DEEPLOCPRO_NAMES.values()], ",")

    def row(self, protein: Protein, call: Call) -> str:
        cells = [str(self.written), inert(protein.id), _labels(call, DEEPLOCPRO_NAMES)]
        return delimited(cells + _probabilities(call, DEEPLOCPRO_NAMES), ",")
