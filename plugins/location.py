"""The `location` stage."""

from collections.abc import Sequence
from dataclasses import replace

from subloc.annotator import Call, Option, Protein
from subloc.annotator.options import probability
from subloc.models.predictor import Analysis, flattened
from subloc.models.vocabulary import COMPARTMENTS, EUKARYOTE_LOCATIONS, PROKARYOTE_LOCATIONS, PROKARYOTES

from .shared_model import MODEL, ModelStage

PROKARYOTE_MIN_CONFIDENCE = 0.7
EUKARYOTE_MIN_CONFIDENCE = 0.4
NEGLIGIBLE = 0.001


class LocationStage(ModelStage):
    """Predicts where in the cell each protein lives."""

    options = (
        Option(
            "min-confidence",
            None,
            f"below this a call becomes `unknown`; auto is {PROKARYOTE_MIN_CONFIDENCE} for prokaryotes "
            f"and {EUKARYOTE_MIN_CONFIDENCE} for eukaryotes",
            probability,
            metavar="P",
        ),
        MODEL,
    )
    needs = ("organism",)
    follows = ("trimmed", "topology")
    provides = ("location",)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        settled = [_organelle_call(protein) or protein.call for protein in proteins]
        chains = [
            (protein.sequence[protein.trimmed :], protein.start_complete and not protein.trimmed)
            for protein, call in zip(proteins, settled, strict=True)
            if not call
        ]
        analyses = iter(self.analyse(chains))
        return [
            replace(
                protein, call=self._thresholded(call or self._predicted(protein, next(analyses)), protein)
            )
            for protein, call in zip(proteins, settled, strict=True)
        ]

    def locations(self) -> Sequence[str]:
        return PROKARYOTE_LOCATIONS + EUKARYOTE_LOCATIONS

    def _predicted(self, protein: Protein, analysis: Analysis) -> Call:
        called, probabilities = self.predictor.locate(analysis, protein.organism)
        if protein.organism_probabilities:
            # The call stands as far as the other possible organisms would agree with it.
            support = sum(
                chance * self.predictor.locate(analysis, organism).probabilities.get(called[0], 0)
                for organism, chance in protein.organism_probabilities.items()
                if chance > NEGLIGIBLE
            )
            probabilities = flattened(probabilities, min(1, support / probabilities[called[0]]))
        return Call.of(called, probabilities)

    def _thresholded(self, call: Call, protein: Protein) -> Call:
        least = self.settings["min-confidence"]
        if least is None:
            least = PROKARYOTE_MIN_CONFIDENCE if protein.organism in PROKARYOTES else EUKARYOTE_MIN_CONFIDENCE
        return call if call.confidence >= least else replace(call, locations=())


def _organelle_call(protein: Protein) -> Call | None:
    compartments = COMPARTMENTS[protein.organism]
    if protein.organelle not in compartments:
        return None
    probabilities = {name: float(name == protein.organelle) for name in compartments}
    return Call.of((protein.organelle,), probabilities, f"encoded by the {protein.organelle}")
