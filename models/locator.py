"""What every kind of location model offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .vocabulary import COMPARTMENTS, LOCATIONS, PROKARYOTES


class Prediction(NamedTuple):
    called: tuple[str, ...]  # the most probable first
    probabilities: dict[str, float]


class Locator(ABC):
    """Threads may share one."""

    locations: Sequence[str]
    organisms: Sequence[str]  # those that it covers

    @abstractmethod
    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction: ...

    def default_min_confidence(self, organism: str) -> float:
        return 0


def domain_of(organism: str) -> str:
    return "prokaryote" if organism in PROKARYOTES else "eukaryote"


def place_in(organism: str, location: str) -> str | None:
    """What a location amounts to in an organism that may lack it. A user's own location is taken on trust."""
    if location in COMPARTMENTS[organism] or location not in LOCATIONS:
        return location
    return "secreted" if location in ("periplasm", "outer_membrane") else None


def single_call(scores: Mapping[str, float], organism: str) -> Prediction:
    """Shares one unit of probability among the locations that the organism has."""
    merged: dict[str, float] = {}
    for location, score in scores.items():
        if place := place_in(organism, location):
            merged[place] = merged.get(place, 0) + score + 1e-12
    total = sum(merged.values())
    return Prediction(
        (max(merged, key=merged.__getitem__),), {name: value / total for name, value in merged.items()}
    )


def flattened(probabilities: dict[str, float], trust: float) -> dict[str, float]:
    """Moves probabilities towards a blind guess, keeping their order."""
    guess = (1 - trust) / len(probabilities)
    return {name: trust * probability + guess for name, probability in probabilities.items()}


def logistic(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
