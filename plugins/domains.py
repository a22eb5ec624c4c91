"""The `domains` stage."""

from collections.abc import Sequence

from subloc.annotator import Option, Protein
from subloc.annotator.options import whole_number

from .shared_model import BAYES_VARIANT, MODEL, ModelStage


class DomainsStage(ModelStage):
    """Locates each large non-membrane stretch of a transmembrane protein, as a chain of its own."""

    options = (
        Option("domain-length", 50, "the shortest stretch to locate", whole_number(1), metavar="N"),
        MODEL,
        BAYES_VARIANT,
    )
    needs = ("organism", "topology")
    results = ("domains",)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        covered = self.locator.organisms
        return self.context.map(
            lambda protein: self._mapped(protein) if protein.organism in covered else protein, proteins
        )

    def _mapped(self, protein: Protein) -> Protein:
        topology = protein.topology
        if not topology or not (crossings := topology.helices or topology.strands):
            return protein
        starts = [
            topology.signal_peptide[1] if topology.signal_peptide else 0,
            *(end for _, end in crossings),
        ]
        ends = [*(start - 1 for start, _ in crossings), len(protein.sequence)]
        found = []
        for start, end in zip(starts, ends, strict=True):
            if end - start >= self.settings["domain-length"]:
                has_start = start == 0 and protein.start_complete
                called, probabilities = self.locator.locate(
                    protein.sequence[start:end], has_start, protein.organism
                )
                found.append(f"{start + 1}-{end}:{called[0]}:{probabilities[called[0]]:.2f}")
        return protein.with_results(domains="|".join(found)) if found else protein
