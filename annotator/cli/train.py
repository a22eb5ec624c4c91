"""`subloc-models train`: a model folder from labelled tables."""

import argparse
import sys
import tempfile
from pathlib import Path

from subloc.models.loading import locator_of
from subloc.models.model_folder import ModelError
from subloc.models.training.composition import train_nnpsl
from subloc.models.training.naive_bayes import train_bayes
from subloc.models.training.paper_sets import paper_set
from subloc.models.training.tuning import tune_network

from ..errors import InputError, UsageError
from ..outputs import DRAFT_PREFIX, writing
from .labelled_tables import read_labelled

TRAINERS = {"network": tune_network, "nnpsl": train_nnpsl, "bayes": train_bayes}


def train(arguments: argparse.Namespace) -> None:
    folder = Path(arguments.output)
    if arguments.as_published and arguments.kind == "network":
        raise UsageError("--as-published applies to nnpsl and bayes")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already; name a new or empty folder")
    given = read_labelled(arguments.tables, "train")
    rows = paper_set(given, arguments.kind) if arguments.as_published else given
    try:
        model = TRAINERS[arguments.kind](rows, arguments.seed)
    except ModelError as error:
        raise InputError(f"{arguments.tables[0]}: {error}") from error
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder.parent) as draft:
            model.save(Path(draft) / "model")
            (Path(draft) / "model").replace(folder)
    locator = locator_of(model)
    lines = [
        f"{folder}: {model.label}, trained on {sum(model.origin['rows'].values()):,} of {len(given):,} rows",
        f"Organisms: {', '.join(locator.organisms)}",
        f"Locations: {', '.join(locator.locations)}",
    ]
    if unlearnt := {name for row in rows for name in row.locations} - set(locator.locations):
        lines.append(f"Too few proteins to learn: {', '.join(sorted(unlearnt))}")
    print("\n".join(lines), file=sys.stderr)
