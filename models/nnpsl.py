"""The composition networks of Reinhardt and Hubbard (1998)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .encoding import UNKNOWN, residue_counts
from .locator import Locator, Prediction, domain_of, logistic, single_call
from .model_folder import StoredModel

Floats = NDArray[np.float64]

# Centring and stretching the fractions changes only how fast the networks learn.
INPUT_CENTRE, INPUT_STRETCH = 0.05, 10


def composition_inputs(sequences: Iterable[str]) -> Floats:
    """A row for each protein: the twenty fractions, then a constant for the biases."""
    counts = np.array([residue_counts(sequence) for sequence in sequences]).reshape(-1, UNKNOWN)
    fractions = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    return np.column_stack([(fractions - INPUT_CENTRE) * INPUT_STRETCH, np.ones(len(counts))])


class CompositionNetwork(NamedTuple):
    to_hidden: Floats  # input, hidden unit
    to_output: Floats  # each input and then each hidden unit, location

    def outputs(self, inputs: Floats) -> Floats:
        return logistic(np.hstack([inputs, logistic(inputs @ self.to_hidden)]) @ self.to_output)


class Nnpsl(Locator):
    def __init__(self, model: StoredModel) -> None:
        arrays = model.arrays()
        self._names: dict[str, list[str]] = model.settings["locations"]
        self._networks = {
            domain: CompositionNetwork(arrays[f"{domain}_hidden"], arrays[f"{domain}_output"])
            for domain in self._names
        }
        self.organisms = model.settings["organisms"]
        self.locations = tuple(dict.fromkeys(name for names in self._names.values() for name in names))

    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction:
        domain = domain_of(organism)
        outputs = self._networks[domain].outputs(composition_inputs([sequence]))[0]
        return single_call(dict(zip(self._names[domain], outputs.tolist(), strict=True)), organism)
