"""The naive Bayes classifiers of Taylor et al. (2006)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .encoding import UNKNOWN, residue_codes, residue_counts
from .locator import Locator, Prediction, single_call, softmax
from .model_folder import StoredModel

REPRESENTATIONS = ("counts", "residues", "fractions")
WINDOWS = {"10": 10, "20": 20, "30": 30, "40": 40, "50": 50, "all": None}
VARIANTS = tuple(f"{representation}-{window}" for representation in REPRESENTATIONS for window in WINDOWS)
DEFAULT_VARIANT = "counts-50"
LEAST_VARIANCE = 1e-5


def node_values(sequences: Sequence[str], variant: str, nodes: int | None = None) -> NDArray[Any]:
    """A row for each protein. Residues are numbered from 1, with 0 where there is none or it is unknown."""
    representation, window = variant.split("-")
    parts = [sequence[: WINDOWS[window]] for sequence in sequences]
    if representation == "residues":
        values = np.zeros((len(parts), nodes or WINDOWS[window] or max(map(len, parts))), np.uint8)
        for row, part in zip(values, parts, strict=True):
            codes = residue_codes(part[: len(row)])
            row[: len(codes)] = (codes + 1) % (UNKNOWN + 1)
        return values
    counts = np.array([residue_counts(part) for part in parts])
    return counts if representation == "counts" else counts / np.maximum(counts.sum(1, keepdims=True), 1)


@dataclass
class NaiveBayes:
    """Residues and counts are discrete nodes with Laplace smoothing; fractions are Gaussian.

    Locations have equal priors: with the training set's, cytoplasm swallows the exposed ones.
    """

    variant: str
    sizes: NDArray[np.int64]  # of each location's training set
    table: NDArray[Any]  # node, then state or (mean, variance), then location

    @classmethod
    def fitted(cls, variant: str, values: NDArray[Any], labels: NDArray[np.int64], locations: int) -> Self:
        groups = [values[labels == label] for label in range(locations)]
        if variant.startswith("fractions"):
            columns = [np.stack([group.mean(0), group.var(0) + LEAST_VARIANCE], 1) for group in groups]
        else:
            states = UNKNOWN + 1 if variant.startswith("residues") else int(values.max()) + 1
            cells = np.arange(values.shape[1]) * states
            columns = [
                np.bincount((group + cells).ravel(), minlength=len(cells) * states)
                .reshape(-1, states)
                .astype(np.int32)
                for group in groups
            ]
        return cls(variant, np.bincount(labels, minlength=locations), np.stack(columns, -1))

    @cached_property
    def _log_table(self) -> NDArray[np.float64]:
        return np.asarray(np.log((self.table + 1) / (self.sizes + self.table.shape[1])))

    def log_likelihood(self, values: NDArray[Any]) -> NDArray[np.float64]:
        if self.variant.startswith("fractions"):
            means, variances = self.table[:, 0], self.table[:, 1]
            evidence = -0.5 * ((values[..., None] - means) ** 2 / variances + np.log(variances)).sum(1)
        else:
            nodes, states = np.arange(len(self.table)), np.minimum(values, self.table.shape[1] - 1)
            evidence = np.array([self._log_table[nodes, row].sum(0) for row in states])
        return np.asarray(evidence)


class Bayes(Locator):
    def __init__(self, model: StoredModel, variant: str = DEFAULT_VARIANT) -> None:
        arrays = model.arrays()
        self._names: dict[str, list[str]] = model.settings["locations"]
        self._scales = {group: model.settings["scales"][group][variant] for group in self._names}
        self._classifiers = {
            group: NaiveBayes(variant, arrays[f"{group}_sizes"], arrays[f"{group}_{variant}"])
            for group in self._names
        }
        self.organisms = tuple(self._names)
        self.locations = tuple(dict.fromkeys(name for names in self._names.values() for name in names))

    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction:
        classifier = self._classifiers[organism]
        likelihood = classifier.log_likelihood(
            node_values([sequence], classifier.variant, len(classifier.table))
        )[0]
        # The nodes are not truly independent, so the raw posterior is too sure.
        posterior = softmax(likelihood * self._scales[organism])
        return single_call(dict(zip(self._names[organism], posterior.tolist(), strict=True)), organism)
