"""`subloc-models evaluate`: scores models and other tools' predictions on the same rows."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from subloc.models.evaluation import Guess, evaluate
from subloc.models.labelled import Labelled
from subloc.models.loading import locator_of
from subloc.models.model_folder import ModelError, load_model
from subloc.models.vocabulary import PROKARYOTES

from ..api import Annotator
from ..errors import InputError
from .labelled_tables import location_names, read_guesses, read_labelled


def _model_guesses(model: str, variant: str, rows: Sequence[Labelled]) -> dict[Labelled, Guess]:
    """For the rows whose organism and locations the model covers."""
    annotator = Annotator(
        stages=["organism", "location"], model=model, min_confidence=0, bayes_variant=variant
    )
    guesses = {}
    for organism in _covered_organisms(model) & {row.organism for row in rows}:
        own = [row for row in rows if row.organism == organism]
        proteins = annotator.with_options(organism=organism).predict([row.sequence for row in own])
        for row, protein in zip(own, proteins, strict=True):
            if (call := protein.call) and set(row.locations) <= set(call.probabilities):
                called = (call.best_location,) if organism in PROKARYOTES else call.locations
                guesses[row] = Guess(call.best_location, called, call.confidence)
    return guesses


def _covered_organisms(model: str) -> set[str]:
    try:
        return set(locator_of(load_model(model)).organisms)
    except ModelError as error:
        raise InputError(str(error)) from error


def run_evaluation(arguments: argparse.Namespace) -> None:
    given = read_labelled(arguments.tables, None if arguments.split == "all" else arguments.split)
    wanted = set(location_names(arguments.locations))
    rows = [row for row in given if not wanted or set(row.locations) <= wanted]
    contenders = {}
    for model in arguments.model or ([] if arguments.predictions else ["network"]):
        contenders[model] = _model_guesses(model, arguments.bayes_variant, rows)
    for path in arguments.predictions:
        by_id = read_guesses(path, given)
        contenders[path] = {row: by_id[row.id] for row in rows if row.id in by_id}
    rows = [row for row in rows if all(row in guesses for guesses in contenders.values())]
    if not rows:
        raise InputError(f"{arguments.tables[0]}: no row is covered by every model and prediction file")
    if len(rows) < len(given):
        print(
            f"Scoring the {len(rows):,} of {len(given):,} rows that are chosen and covered by all",
            file=sys.stderr,
        )
    lists = {name: [guesses[row] for row in rows] for name, guesses in contenders.items()}
    first = next(iter(lists))
    results = {
        name: evaluate(rows, own, None if name == first else lists[first]) for name, own in lists.items()
    }
    if arguments.json:
        print(json.dumps(results, indent=1))
    else:
        print("\n".join(line for name, result in results.items() for line in _described(name, result, first)))


def _interval(estimate: dict[str, float], sign: str = "") -> str:
    return "{value:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})".format(**estimate, sign=sign)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    lines = [
        [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield from ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    yield ""


def _described(name: str, result: dict[str, Any], first: str) -> Iterator[str]:
    yield f"== {name}: {result['rows']:,} rows, with 95% bootstrap intervals\n"
    differences = result.get("difference", {})
    yield from _table(
        ["measure", "value", f"minus {first}" if differences else ""],
        (
            [key, _interval(value), _interval(differences[key], "+") if differences else ""]
            for key, value in result["overall"].items()
        ),
    )
    yield from _table(
        ["location", "true", "precision", "recall", "F1"],
        (
            [key, own["true"], own["precision"], own["recall"], _interval(own["f1"])]
            for key, own in result["locations"].items()
        ),
    )
    confusion = result["confusion"]
    yield from _table(
        ["true \\ best", *next(iter(confusion.values()))],
        ([key, *cells.values()] for key, cells in confusion.items()),
    )
    if "reliability" in result:
        yield f"Calibration error: {result['calibration_error']:.3f}"
        yield from _table(
            ["confidence", "right", "rows"],
            ([b["confidence"], b["right"], b["rows"]] for b in result["reliability"]),
        )
