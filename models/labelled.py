"""Proteins with known locations, for training and scoring."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .model_folder import ModelError

FEWEST_EXAMPLES = 10


@dataclass(frozen=True)
class Labelled:
    id: str
    sequence: str
    organism: str
    locations: tuple[str, ...]
    split: str = ""
    membrane: bool = False
    recent: bool = False


def learnable_locations(rows: Sequence[Labelled]) -> list[str]:
    counts = Counter(location for row in rows for location in row.locations)
    return sorted(location for location, count in counts.items() if count >= FEWEST_EXAMPLES)


def singly_located(
    rows: Sequence[Labelled], names: Sequence[str]
) -> tuple[list[Labelled], NDArray[np.int64]]:
    """The rows with exactly one location, which is among `names`, and its index there."""
    kept = [row for row in rows if len(row.locations) == 1 and row.locations[0] in names]
    return kept, np.array([names.index(row.locations[0]) for row in kept], np.int64)


def class_sets(
    groups: dict[str, list[Labelled]],
) -> dict[str, tuple[list[str], list[Labelled], NDArray[np.int64]]]:
    """For each group that can train a one-location classifier: its locations, rows and labels."""
    sets = {}
    for group, rows in groups.items():
        names = learnable_locations([row for row in rows if len(row.locations) == 1])
        if len(names) >= 2:
            sets[group] = (names, *singly_located(rows, names))
    if not sets:
        raise ModelError(
            f"too few rows: training needs two locations with {FEWEST_EXAMPLES} singly located proteins "
            f"each, within one of these groups: {', '.join(groups)}"
        )
    return sets


def stratified_folds(labels: NDArray[np.int64], count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """A random fold for each row, such that each label is spread evenly."""
    folds = np.empty(len(labels), np.int64)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return folds
