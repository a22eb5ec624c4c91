"""Runs the installed command on sequences, as a user would."""

import csv
import gzip
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("subloc-annotate"))

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def predict(rows: Sequence[Row], *options: str) -> list[Row]:
    """The table's row for each input row, which gives a `sequence` and an `organism`."""
    results: dict[int, Row] = {}
    for organism in {row["organism"] for row in rows}:
        fasta = "".join(
            f">{n}\n{row['sequence']}\n" for n, row in enumerate(rows) if row["organism"] == organism
        )
        arguments = [COMMAND, "-", "--organism", organism, "--quiet", *options]
        table = subprocess.run(arguments, input=fasta, text=True, stdout=subprocess.PIPE, check=True).stdout
        results |= {int(row["id"]): row for row in csv.DictReader(table.splitlines(), delimiter="\t")}
    return [results[number] for number in range(len(rows))]
