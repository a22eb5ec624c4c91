"""Reads the list of genomes for a batch."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .inputs import BYTE_ORDER_MARK, PathLike, display_name, read_chunks

_SYNONYMS = {
    **dict.fromkeys(("name", "id", "sample-id", "sample-name"), "sample"),
    **dict.fromkeys(("annotation", "gff", "gff3", "gtf"), "input"),
    "fasta": "genome",
}
_FILE_COLUMNS = ("sample", "input", "genome")


@dataclass(frozen=True)
class Sample:
    name: str
    input: Path
    genome: Path | None
    options: dict[str, str]


def read_samples(path: PathLike, option_names: Collection[str]) -> tuple[list[Sample], list[str]]:
    """The samples, and the columns that were ignored. Relative paths start at the sheet's folder."""
    name = display_name(path)
    text = "".join(read_chunks(path)).lstrip(BYTE_ORDER_MARK)
    header, rows = _table(name, text)
    for column in (*_FILE_COLUMNS, *option_names):
        if header.count(column) > 1:
            raise InputError(f"{name}: two columns mean '{column}'")
    samples: dict[str, Sample] = {}
    for number, row in rows:
        place = f"{name}: line {number}"
        if any(row[len(header) :]):
            raise InputError(f"{place}: has more cells than the header")
        cells = {column: cell for column, cell in zip(header, row, strict=False) if cell}
        if "sample" not in cells or "input" not in cells:
            raise InputError(f"{place}: needs both a sample and an input")
        sample = cells["sample"]
        if re.search(r'^\.|[\x00-\x1f/\\:*?"<>|]', sample):
            raise InputError(f"{place}: the sample name '{sample}' cannot be used as a file name")
        # Some file systems ignore case.
        if sample.casefold() in samples:
            raise InputError(f"{place}: the sample '{sample}' is listed twice")
        files = {
            key: Path(path).parent / Path(cells[key]).expanduser()
            for key in ("input", "genome")
            if key in cells
        }
        options = {column: cell for column, cell in cells.items() if column in option_names}
        samples[sample.casefold()] = Sample(sample, files["input"], files.get("genome"), options)
    if not samples:
        raise InputError(f"{name}: lists no samples")
    return list(samples.values()), [
        column for column in header if column not in ("", *_FILE_COLUMNS, *option_names)
    ]


def _table(name: str, text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the first row that names the two columns, under any delimiter of spreadsheets."""
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{name}: line {reader.line_num}: {error}") from error
        for index, (_, row) in enumerate(rows):
            spelt = [re.sub(r"[\s_]+", "-", cell.lstrip("# ").lower()) for cell in row]
            header = [_SYNONYMS.get(column, column) for column in spelt]
            if {"sample", "input"} <= set(header):
                return header, [
                    (n, row) for n, row in rows[index + 1 :] if any(row) and not row[0].startswith("#")
                ]
    raise InputError(f"{name}: has no header line with the columns sample, input and, where needed, genome")
