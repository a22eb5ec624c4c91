"""Turns the network's location logits into probabilities and calls."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .locator import Prediction, flattened
from .topology import Segments
from .vocabulary import COMPARTMENTS, EUKARYOTE_LOCATIONS, ORGANISMS, PROKARYOTES

RULED_OUT = 20.0  # subtracted from a logit
FEWEST_POLYTOPIC_HELICES = 3
SOLUBLE = ("cytoplasm", "periplasm", "secreted", "cell_wall")


@dataclass(frozen=True)
class Calibration:
    prokaryote_scale: float
    eukaryote_scales: list[float]
    eukaryote_offsets: list[float]
    eukaryote_thresholds: list[float]
    # A protein with this `genuine` logit is trusted by half.
    doubtful_below: float
    organism_contrasts: dict[str, list[float]]

    def probabilities(self, logits: list[float], organism: str) -> dict[str, float]:
        """Exclusive for prokaryotes, independent for eukaryotes."""
        if organism in PROKARYOTES:
            top = max(logits)
            odds = [math.exp(self.prokaryote_scale * (logit - top)) for logit in logits]
            total = sum(odds)
            values = [value / total for value in odds]
        else:
            terms = zip(logits, self.eukaryote_scales, self.eukaryote_offsets, strict=False)
            values = [sigmoid(scale * logit + offset) for logit, scale, offset in terms]
        return dict(zip(COMPARTMENTS[organism], values, strict=True))

    def prediction(self, probabilities: dict[str, float], organism: str, genuine_logit: float) -> Prediction:
        # What does not look like a protein has no location to speak of.
        trust = sigmoid(2 * (genuine_logit - self.doubtful_below))
        return Prediction(self._called(probabilities, organism), flattened(probabilities, trust))

    def _called(self, probabilities: dict[str, float], organism: str) -> tuple[str, ...]:
        """The most probable location comes first."""
        best, *others = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
        if organism in PROKARYOTES:
            return (best,)
        thresholds = dict(zip(EUKARYOTE_LOCATIONS, self.eukaryote_thresholds, strict=True))
        return best, *(name for name in others if probabilities[name] >= thresholds.get(name, 0.5))


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def ruled_out(organism: str, segments: Segments) -> tuple[str, ...]:
    """The locations that would contradict the topology."""
    if len(segments.helices) >= FEWEST_POLYTOPIC_HELICES:
        return (*SOLUBLE, "outer_membrane")
    if segments.strands and organism == "gram-negative":
        return ("cytoplasm", "cell_membrane", "periplasm")
    is_exported = segments.signal_length or segments.strands
    return ("cytoplasm",) if organism in PROKARYOTES and is_exported else ()


def coherent_logits(locations: NDArray[np.float32], organism: str, segments: Segments) -> list[float]:
    excluded, logits = ruled_out(organism, segments), locations[ORGANISMS.index(organism)].tolist()
    return [
        logit - RULED_OUT * (name in excluded)
        for name, logit in zip(COMPARTMENTS[organism], logits, strict=False)
    ]
