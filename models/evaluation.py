"""One scorer for every model and for other tools' predictions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import scoring
from .labelled import Labelled
from .scoring import Flags

NO_CALL = "unknown"


class Guess(NamedTuple):
    """An empty `best` is an abstention, which counts as wrong."""

    best: str
    called: tuple[str, ...]
    confidence: float | None


def _flags(labels: Sequence[Sequence[str]], names: Sequence[str]) -> Flags:
    return np.array([[name in own for name in names] for own in labels])


def _measures(
    rows: Sequence[Labelled], guesses: Sequence[Guess], names: Sequence[str]
) -> dict[str, Callable[[Any], float]]:
    """Each as a function of row numbers, so that it can be resampled."""
    truth, called = (
        _flags([row.locations for row in rows], names),
        _flags([guess.called for guess in guesses], names),
    )
    right = np.array([guess.best in row.locations for row, guess in zip(rows, guesses, strict=True)])
    return {
        "accuracy": lambda n: float(right[n].mean()),
        "mean_recall": lambda n: scoring.mean_recall(truth[n], called[n]),
        "micro_f1": lambda n: scoring.micro_f1(truth[n], called[n]),
        "macro_f1": lambda n: scoring.macro_f1(truth[n], called[n]),
    }


def _estimate(measure: Callable[[Any], float], count: int) -> dict[str, float]:
    low, high = scoring.bootstrap_interval(measure, count)
    return {"value": measure(np.arange(count)), "low": low, "high": high}


def evaluate(
    rows: Sequence[Labelled], guesses: Sequence[Guess], baseline: Sequence[Guess] | None = None
) -> dict[str, Any]:
    """With a baseline, also the paired differences from it."""
    true_names = {name for row in rows for name in row.locations}
    names = sorted(true_names | {name for guess in (*guesses, *(baseline or ())) for name in guess.called})
    measures = _measures(rows, guesses, names)
    result: dict[str, Any] = {"rows": len(rows)}
    result["overall"] = {name: _estimate(measure, len(rows)) for name, measure in measures.items()}
    if baseline:
        others = _measures(rows, baseline, names)
        result["difference"] = {
            name: _estimate(lambda n, name=name: measures[name](n) - others[name](n), len(rows))  # type: ignore[misc]
            for name in measures
        }
    result["locations"] = {name: _location_figures(rows, guesses, name) for name in sorted(true_names)}
    result["confusion"] = {name: dict.fromkeys([*names, NO_CALL], 0) for name in sorted(true_names)}
    for row, guess in zip(rows, guesses, strict=True):
        # A protein with several locations counts under the one that was found, if any was.
        cells = result["confusion"][guess.best if guess.best in row.locations else row.locations[0]]
        cells[guess.best if guess.best in cells else NO_CALL] += 1
    sure = [
        (g.confidence, g.best in row.locations)
        for row, g in zip(rows, guesses, strict=True)
        if g.confidence is not None
    ]
    if sure:
        confidence, right = map(np.array, zip(*sure, strict=True))
        bins = scoring.confidence_bins(confidence)
        result["calibration_error"] = scoring.calibration_error(confidence, right)
        result["reliability"] = [
            {
                "rows": int((bins == n).sum()),
                "confidence": confidence[bins == n].mean(),
                "right": right[bins == n].mean(),
            }
            for n in np.unique(bins)
        ]
    return result


def _location_figures(rows: Sequence[Labelled], guesses: Sequence[Guess], name: str) -> dict[str, Any]:
    truth, called = (
        np.array([name in row.locations for row in rows]),
        np.array([name in g.called for g in guesses]),
    )
    return {
        "true": int(truth.sum()),
        "precision": float((truth & called).sum() / max(called.sum(), 1)),
        "recall": float(called[truth].mean()),
        "f1": _estimate(lambda n: scoring.micro_f1(truth[n], called[n]), len(rows)),
    }
