"""The measures by which models are judged. Rows are proteins; columns are locations."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .crossings import Span

Flags = NDArray[np.bool_]

CALIBRATION_BINS = 10
SEGMENT_TOLERANCE = 5
RESAMPLES = 1000


def f1_by_class(truth: Flags, called: Flags) -> NDArray[np.float64]:
    return np.asarray(2 * (truth & called).sum(0) / np.maximum(truth.sum(0) + called.sum(0), 1))


def macro_f1(truth: Flags, called: Flags) -> float:
    """Over the classes that occur in the truth."""
    return float(f1_by_class(truth, called)[truth.any(0)].mean())


def mean_recall(truth: Flags, called: Flags) -> float:
    """Each class that occurs weighs the same."""
    present = truth.any(0)
    return float(((truth & called).sum(0)[present] / truth.sum(0)[present]).mean())


def micro_f1(truth: Flags, called: Flags) -> float:
    """With one location in each row of both, this is the accuracy."""
    return float(f1_by_class(truth.ravel(), called.ravel()))


def matthews_correlation(truth: Flags, called: Flags) -> float:
    return float(np.corrcoef(truth, called)[0, 1])


def confidence_bins(confidence: NDArray[np.float64]) -> NDArray[np.int64]:
    return (confidence * CALIBRATION_BINS).clip(max=CALIBRATION_BINS - 1).astype(np.int64)


def calibration_error(confidence: NDArray[np.float64], right: Flags) -> float:
    return float(np.abs(np.bincount(confidence_bins(confidence), confidence - right)).sum() / len(right))


def matched_segments(truth: Sequence[Span], called: Sequence[Span]) -> int:
    """How many true segments have a call with both ends close by."""
    return sum(
        any(max(abs(start - a), abs(end - b)) <= SEGMENT_TOLERANCE for a, b in called) for start, end in truth
    )


def bootstrap_interval(measure: Callable[[NDArray[np.int64]], float], rows: int) -> tuple[float, float]:
    """The 95% interval of a measure of the given row numbers."""
    rng = np.random.default_rng(0)
    low, high = np.quantile(
        [measure(rng.integers(rows, size=rows)) for _ in range(RESAMPLES)], (0.025, 0.975)
    )
    return float(low), float(high)
