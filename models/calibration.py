"""Turns the network's location logits into probabilities and calls."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .topology import Segments
from .vocabulary import COMPARTMENTS, ORGANISMS, PROKARYOTES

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

    def probabilities(self, logits: list[float], organism: str) -> list[float]:
        """Exclusive for prokaryotes, independent for eukaryotes."""
        if organism in PROKARYOTES:
            top = max(logits)
            odds = [math.exp(self.prokaryote_scale * (logit - top)) for logit in logits]
            total = sum(odds)
            return [value / total for value in odds]
        terms = zip(logits, self.eukaryote_scales, self.eukaryote_offsets, strict=False)
        return [sigmoid(scale * logit + offset) for logit, scale, offset in terms]

    def called(self, probabilities: list[float], organism: str) -> list[int]:
        """The most probable location comes first."""
        ranked = sorted(range(len(probabilities)), key=lambda index: -probabilities[index])
        if organism in PROKARYOTES:
            return ranked[:1]
        return ranked[:1] + [i for i in ranked[1:] if probabilities[i] >= self.eukaryote_thresholds[i]]

    def trust(self, genuine_logit: float) -> float:
        return sigmoid(2 * (genuine_logit - self.doubtful_below))


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def coherent_logits(locations: NDArray[np.float32], organism: str, segments: Segments) -> list[float]:
    """The organism's logits, less the locations that the topology rules out."""
    ruled_out: tuple[str, ...] = ()
    if len(segments.helices) >= FEWEST_POLYTOPIC_HELICES:
        ruled_out = SOLUBLE
    elif organism in PROKARYOTES and (segments.signal_length or segments.strands):
        ruled_out = ("cytoplasm",)
    logits = locations[ORGANISMS.index(organism)].tolist()
    return [
        logit - RULED_OUT * (name in ruled_out)
        for name, logit in zip(COMPARTMENTS[organism], logits, strict=False)
    ]
