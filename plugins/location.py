"""The `location` stage."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from subloc.annotator import Call, Context, InputError, Option, Protein, Status
from subloc.annotator.options import probability
from subloc.models.encoding import Chain
from subloc.models.locator import Locator, flattened
from subloc.models.predictor import MIN_CONFIDENCE, Predictor
from subloc.models.vocabulary import COMPARTMENTS, LOCATIONS

from .shared_model import BAYES_VARIANT, MODEL, ModelStage

NEGLIGIBLE = 0.001


class LocationStage(ModelStage):
    """Predicts where in the cell each protein lives."""

    options = (
        Option(
            "min-confidence",
            None,
            "below this a call becomes `unknown`; auto is {prokaryote} for prokaryotes and {eukaryote} for "
            "eukaryotes with a network, and 0 with other models".format(**MIN_CONFIDENCE),
            probability,
            metavar="P",
        ),
        MODEL,
        BAYES_VARIANT,
    )
    needs = ("organism",)
    follows = ("trimmed", "topology")
    provides = ("location",)

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._organisms: Counter[str] = Counter()

    def locations(self) -> Sequence[str]:
        return (*LOCATIONS, *self.locator.locations)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        self._organisms.update(protein.organism for protein in proteins)
        if isinstance(self.locator, Predictor):
            # On the user's threads; the predictor remembers the answers.
            self.analyse([trimmed_chain(protein) for protein in proteins if not protein.call])
        return [
            located(protein, self.locator, self.settings["min-confidence"])
            if protein.organism in self.locator.organisms
            else replace(protein, status=Status.NOT_COVERED, call=None)
            for protein in proteins
        ]

    def finish(self) -> None:
        if self._organisms and not self._organisms.keys() & self.locator.organisms:
            ((organism, _),) = self._organisms.most_common(1)
            raise InputError(
                f"the {self.model.kind} model does not cover the organism '{organism}', "
                f"only {', '.join(self.locator.organisms)}: use --model network, or correct --organism"
            )


def trimmed_chain(protein: Protein) -> Chain:
    return protein.sequence[protein.trimmed :], protein.start_complete and not protein.trimmed


def located(protein: Protein, locator: Locator, least_confidence: float | None) -> Protein:
    call = _organelle_call(protein) or protein.call or _predicted(protein, locator)
    if least_confidence is None:
        least_confidence = locator.default_min_confidence(protein.organism)
    if call.confidence < least_confidence:
        call = replace(call, locations=())
    return replace(protein, call=call)


def _predicted(protein: Protein, locator: Locator) -> Call:
    chain = trimmed_chain(protein)
    called, probabilities = locator.locate(*chain, protein.organism)
    if protein.organism_probabilities:
        # The call stands as far as the other possible organisms would agree with it.
        support = sum(
            chance * locator.locate(*chain, organism).probabilities.get(called[0], 0)
            for organism, chance in protein.organism_probabilities.items()
            if chance > NEGLIGIBLE and organism in locator.organisms
        )
        probabilities = flattened(probabilities, min(1, max(NEGLIGIBLE, support / probabilities[called[0]])))
    return Call.of(called, probabilities)


def _organelle_call(protein: Protein) -> Call | None:
    compartments = COMPARTMENTS[protein.organism]
    if protein.organelle not in compartments:
        return None
    probabilities = {name: float(name == protein.organelle) for name in compartments}
    return Call.of((protein.organelle,), probabilities, f"encoded by the {protein.organelle}")
