"""The default model: sequences in; organism, topology and location out."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .calibration import Calibration, coherent_logits
from .locator import Locator, Prediction, domain_of, flattened
from .model_folder import GRAPH, StoredModel
from .network import Logits, Network
from .topology import Segments, decode
from .vocabulary import COMPARTMENTS, LOCATIONS, ORGANISMS

REMEMBERED_PROTEINS = 50_000
MIN_CONFIDENCE = {"prokaryote": 0.7, "eukaryote": 0.4}


class Analysis(NamedTuple):
    """All that can be said of a sequence before its organism is known."""

    organism: Logits
    locations: Logits
    genuine: float
    segments: Segments
    summary: NDArray[np.float16] | None


class Predictor(Locator):
    """Recent analyses are remembered, so several questions cost one run."""

    locations, organisms = LOCATIONS, ORGANISMS
    keeps_summary = False

    def __init__(self, model: StoredModel) -> None:
        self.calibration = Calibration(**model.settings["calibration"])
        self._network = Network(model.files[GRAPH])
        self.analyse = lru_cache(REMEMBERED_PROTEINS)(self._analyse)

    def _analyse(self, sequence: str, start_complete: bool) -> Analysis:
        reading = self._network.read(sequence, start_complete)
        # Copies, since a view would keep the runtime's whole buffer alive.
        return Analysis(
            reading.organism.copy(),
            reading.locations.copy(),
            float(reading.genuine[0]),
            decode(sequence, reading.residues, reading.signal),
            reading.summary.astype(np.float16) if self.keeps_summary else None,
        )

    def probabilities(self, analysis: Analysis, organism: str) -> dict[str, float]:
        logits = coherent_logits(analysis.locations, organism, analysis.segments)
        return dict(
            zip(COMPARTMENTS[organism], self.calibration.probabilities(logits, organism), strict=True)
        )

    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction:
        analysis = self.analyse(sequence, start_complete)
        probabilities = self.probabilities(analysis, organism)
        # What does not look like a protein has no location to speak of.
        trust = self.calibration.trust(analysis.genuine)
        return Prediction(self.calibration.called(probabilities, organism), flattened(probabilities, trust))

    def default_min_confidence(self, organism: str) -> float:
        return MIN_CONFIDENCE[domain_of(organism)]
