"""An example of a third party's stage."""

from collections.abc import Sequence
from statistics import fmean

from Bio.SeqUtils.ProtParamData import kd as KYTE_DOOLITTLE

from subloc.annotator import Option, Protein, Stage


class HydropathyStage(Stage):
    """Reports each protein's mean Kyte-Doolittle hydropathy."""

    options = (Option("skip-signal", False, "leave a signal peptide out of the mean"),)
    follows = ("topology",)
    results = ("hydropathy",)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        return [protein.with_results(hydropathy=self._mean(protein)) for protein in proteins]

    def _mean(self, protein: Protein) -> float:
        residues = protein.sequence
        if self.settings["skip-signal"] and protein.topology and protein.topology.signal_peptide:
            residues = residues[protein.topology.signal_peptide[1] :]
        return round(fmean(KYTE_DOOLITTLE.get(residue, 0) for residue in residues), 3)
