"""The tables that `subloc-models` reads: labelled proteins, and other tools' predictions."""

import re
from collections.abc import Sequence

from subloc.models.evaluation import NO_CALL, Guess
from subloc.models.labelled import Labelled
from subloc.models.locator import place_in
from subloc.models.vocabulary import ORGANISMS, PROKARYOTES

from ..delimited_files import read_table
from ..errors import InputError, unknown_name
from ..inputs import PathLike
from ..options import names, probability
from ..residues import given_protein

CALL_THRESHOLD = 0.5


def location_names(cell: str) -> tuple[str, ...]:
    return tuple(sorted({re.sub(r"[\s-]+", "_", name.lower()) for name in names(cell)}))


def read_labelled(paths: Sequence[PathLike], split: str | None) -> list[Labelled]:
    """A table without a `split` column gives all its rows."""
    found = []
    for path in paths:
        columns, rows = read_table(path, ("organism", "location", "sequence"), {})
        for number, (place, cells) in enumerate(rows, 1):
            if split and "split" in columns and cells.get("split", "").lower() != split:
                continue
            protein, organism = (
                given_protein("", cells.get("sequence", "")),
                cells.get("organism", "").lower(),
            )
            locations = location_names(cells.get("location", ""))
            if organism not in ORGANISMS:
                raise InputError(f"{place}: {unknown_name('organism', organism, ORGANISMS)}")
            if not protein.predictable:
                raise InputError(f"{place}: the sequence is not a usable protein ({protein.status})")
            if not locations or not all(
                re.fullmatch(r"[a-z0-9_]+", name) and name != NO_CALL for name in locations
            ):
                raise InputError(
                    f"{place}: give known locations, named with letters and digits and joined by commas"
                )
            flags = (
                cells.get(column, "").lower() in ("1", "true", "yes") for column in ("membrane", "recent")
            )
            name = cells.get("id", f"row_{number}")
            found.append(
                Labelled(name, protein.sequence, organism, locations, cells.get("split", ""), *flags)
            )
    if not found:
        raise InputError(f"{paths[0]}: has no rows" + (f" in the split '{split}'" if split else ""))
    return found


def read_guesses(path: PathLike, rows: Sequence[Labelled]) -> dict[str, Guess]:
    """By id, from the columns `best_location`, `location` and `p_<location>`, whichever there are."""
    organisms = {row.id: row.organism for row in rows}
    columns, table = read_table(path, ("id",), {})
    if not any(column in ("location", "best-location") or column.startswith("p-") for column in columns):
        raise InputError(f"{path}: needs a column `location`, `best_location` or `p_<location>`")
    guesses = {}
    for place, cells in table:
        if (organism := organisms.get(cells.get("id", ""))) is None:
            continue
        if cells["id"] in guesses:
            raise InputError(f"{place}: '{cells['id']}' is listed twice")
        try:
            chances = {
                key[2:].replace("-", "_"): probability(text)
                for key, text in cells.items()
                if key.startswith("p-")
            }
        except ValueError as error:
            raise InputError(f"{place}: {error}") from error
        called = tuple(name for name in location_names(cells.get("location", "")) if name != NO_CALL)
        best = cells.get("best-location") or max(
            chances or called, key=lambda name: chances.get(name, 0), default=""
        )
        confidence = chances.get(best)
        best = place_in(organism, best) or best
        if organism in PROKARYOTES:
            called = (best,) if best else ()
        elif "location" not in columns:
            called = tuple({best, *(name for name, chance in chances.items() if chance >= CALL_THRESHOLD)})
        guesses[cells["id"]] = Guess(best, called, confidence)
    if not guesses:
        raise InputError(f"{path}: has none of the scored rows' ids, such as '{rows[0].id}'")
    return guesses
