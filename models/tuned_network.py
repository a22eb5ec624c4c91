"""The default network with a last layer fitted to a user's proteins, which may add locations."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .analysis import Analysis
from .calibration import RULED_OUT, ruled_out
from .locator import domain_of, logistic, place_in, softmax
from .model_folder import StoredModel
from .predictor import Predictor

NEW_LOCATION_LOGIT = -4.0
LEAST_PROBABILITY = 1e-4


class TunedNetwork(Predictor):
    keeps_summary = True

    def __init__(self, model: StoredModel) -> None:
        super().__init__(model)
        self._names: dict[str, list[str]] = model.settings.get("tuned_locations", {})
        self._layers = model.arrays() if self._names else {}
        self.locations = tuple(
            dict.fromkeys([*self.locations, *(n for names in self._names.values() for n in names)])
        )

    def starting_logits(self, analysis: Analysis, organism: str, names: Sequence[str]) -> NDArray[np.float64]:
        """The untuned network's opinion, to which the layer adds."""
        untuned: Mapping[str, float] = super().probabilities(analysis, organism)
        known = np.array([untuned.get(name, 0.5) for name in names]).clip(
            LEAST_PROBABILITY, 1 - LEAST_PROBABILITY
        )
        logits = np.log(known) - (np.log1p(-known) if domain_of(organism) == "eukaryote" else 0)
        logits[[name not in untuned for name in names]] = NEW_LOCATION_LOGIT
        excluded = ruled_out(organism, analysis.segments)
        logits[[name in excluded or place_in(organism, name) != name for name in names]] = -2 * RULED_OUT
        return np.asarray(logits)

    def probabilities(self, analysis: Analysis, organism: str) -> dict[str, float]:
        domain = domain_of(organism)
        if domain not in self._names:
            return super().probabilities(analysis, organism)
        names = self._names[domain]
        layer = self._layers[domain]
        logits = self.starting_logits(analysis, organism, names) + analysis.summary @ layer[:-1] + layer[-1]
        values = (logistic if domain == "eukaryote" else softmax)(logits).tolist()
        return {
            name: value for name, value in zip(names, values, strict=True) if place_in(organism, name) == name
        }
