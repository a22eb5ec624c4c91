"""Fits and cross-validates the naive Bayes classifiers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..bayes import VARIANTS, NaiveBayes, node_values
from ..labelled import Labelled, class_sets, stratified_folds
from ..locator import softmax
from ..model_folder import ARRAYS, Arrays, StoredModel, packed

FOLDS = 5
GRAM_TYPES = ("gram-negative", "gram-positive")


def cross_validated(
    variant: str, values: NDArray[Any], labels: NDArray[np.int64], folds: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Each row's log likelihoods, from the classifier that did not see it."""
    locations = int(labels.max()) + 1
    likelihood = np.empty((len(labels), locations))
    for fold in np.unique(folds):
        held = folds == fold
        likelihood[held] = NaiveBayes.fitted(variant, values[~held], labels[~held], locations).log_likelihood(
            values[held]
        )
    return likelihood


def _calibrating_scale(likelihood: NDArray[np.float64], labels: NDArray[np.int64]) -> float:
    def loss(scale: float) -> float:
        return float(-np.log(softmax(likelihood * scale)[np.arange(len(labels)), labels] + 1e-12).mean())

    return round(float(min(np.geomspace(1e-4, 1.5, 80), key=loss)), 5)


def train_bayes(rows: Sequence[Labelled], seed: int) -> StoredModel:
    """All 18 variants, for each Gram type."""
    rng = np.random.default_rng(seed)
    sets = class_sets({gram: [row for row in rows if row.organism == gram] for gram in GRAM_TYPES})
    arrays: Arrays = {}
    scales: dict[str, dict[str, float]] = {gram: {} for gram in sets}
    for gram, (names, own, labels) in sets.items():
        folds = stratified_folds(labels, FOLDS, rng)
        for variant in VARIANTS:
            values = node_values([row.sequence for row in own], variant)
            classifier = NaiveBayes.fitted(variant, values, labels, len(names))
            arrays |= {f"{gram}_sizes": classifier.sizes, f"{gram}_{variant}": classifier.table}
            scales[gram][variant] = _calibrating_scale(
                cross_validated(variant, values, labels, folds), labels
            )
    settings = {"locations": {gram: names for gram, (names, _, _) in sets.items()}, "scales": scales}
    origin = {"seed": seed, "rows": {gram: len(own) for gram, (_, own, _) in sets.items()}}
    return StoredModel("bayes", settings, {ARRAYS: packed(arrays)}, origin)
