"""The default model: sequences in; organism, topology and location out."""

from functools import lru_cache
from typing import NamedTuple

from .calibration import Calibration, coherent_logits
from .model_folder import ModelError, StoredModel
from .network import Logits, Network
from .topology import Segments, decode
from .vocabulary import COMPARTMENTS

REMEMBERED_PROTEINS = 50_000


class Analysis(NamedTuple):
    """All that can be said of a sequence before its organism is known."""

    organism: Logits
    locations: Logits
    genuine: float
    segments: Segments


class Prediction(NamedTuple):
    called: tuple[str, ...]
    probabilities: dict[str, float]


class Predictor:
    """Threads may share it. Recent analyses are remembered, so several questions cost one run."""

    def __init__(self, model: StoredModel) -> None:
        self.label = model.label
        try:
            self.calibration = Calibration(**model.calibration)
            self._network = Network(model.weights)
        except Exception as error:  # ONNX Runtime's errors have no narrower base class
            raise ModelError(f"cannot load the model {model.label}: {error}") from error
        self.analyse = lru_cache(REMEMBERED_PROTEINS)(self._analyse)

    def _analyse(self, sequence: str, start_complete: bool) -> Analysis:
        reading = self._network.read(sequence, start_complete)
        segments = decode(sequence, reading.residues, reading.signal)
        # Copies, since a view would keep the runtime's whole buffer alive.
        return Analysis(
            reading.organism.copy(), reading.locations.copy(), float(reading.genuine[0]), segments
        )

    def locate(self, analysis: Analysis, organism: str) -> Prediction:
        names = COMPARTMENTS[organism]
        logits = coherent_logits(analysis.locations, organism, analysis.segments)
        probabilities = self.calibration.probabilities(logits, organism)
        called = tuple(names[index] for index in self.calibration.called(probabilities, organism))
        # What does not look like a protein has no location to speak of.
        trust = self.calibration.trust(analysis.genuine)
        return Prediction(called, flattened(dict(zip(names, probabilities, strict=True)), trust))


def flattened(probabilities: dict[str, float], trust: float) -> dict[str, float]:
    """Moves probabilities towards a blind guess, keeping their order."""
    guess = (1 - trust) / len(probabilities)
    return {name: trust * probability + guess for name, probability in probabilities.items()}
