"""Reads a table with a header, as a spreadsheet or a script may have saved it."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .errors import InputError
from .inputs import BYTE_ORDER_MARK, PathLike, display_name, read_chunks


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, dict[str, str]]]  # each row's place in the file, and its cells that are not empty


def read_table(path: PathLike, required: Collection[str], synonyms: Mapping[str, str]) -> Table:
    """The header is the first row with the required columns. Names come back spelt `like-this`."""
    name = display_name(path)
    text = "".join(read_chunks(path)).lstrip(BYTE_ORDER_MARK)
    problem = f"has no header line with the columns {', '.join(required)}"
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = ((f"{name}: line {reader.line_num}", [cell.strip() for cell in row]) for row in reader)
        try:
            for place, row in rows:
                spelt = [re.sub(r"[\s_]+", "-", cell.lstrip("# ").lower()) for cell in row]
                header = [synonyms.get(column, column) for column in spelt]
                if set(required) <= set(header):
                    if repeated := [column for column in header if column and header.count(column) > 1]:
                        raise InputError(f"{place}: two columns mean '{repeated[0]}'")
                    body = [
                        (at, _cells(at, header, row))
                        for at, row in rows
                        if any(row) and not row[0].startswith("#")
                    ]
                    return Table(header, body)
        except csv.Error as error:
            problem = f"line {reader.line_num}: {error}"
    raise InputError(f"{name}: {problem}")


def _cells(place: str, header: list[str], row: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(f"{place}: has more cells than the header")
    return {column: cell for column, cell in zip(header, row, strict=False) if cell}
