"""Reads the list of genomes for a batch."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .delimited_files import read_table
from .errors import InputError
from .inputs import PathLike, display_name

_SYNONYMS = {
    **dict.fromkeys(("sample-id", "sample-name"), "sample"),
    **dict.fromkeys(("annotation", "gff", "gff3", "gtf"), "input"),
    "fasta": "genome",
}


@dataclass(frozen=True)
class Sample:
    name: str
    input: Path
    genome: Path | None
    options: dict[str, str]


def read_samples(path: PathLike, option_names: Collection[str]) -> tuple[list[Sample], list[str]]:
    """The samples, and the columns that were ignored. Relative paths start at the sheet's folder."""
    columns, rows = read_table(path, ("sample", "input"), _SYNONYMS)
    samples: dict[str, Sample] = {}
    for place, cells in rows:
        if "sample" not in cells or "input" not in cells:
            raise InputError(f"{place}: needs both a sample and an input")
        sample = cells["sample"]
        if re.search(r'^\.|[\x00-\x1f/\\:*?"<>|]', sample):
            raise InputError(f"{place}: the sample name '{sample}' cannot be used as a file name")
        # Some file systems ignore case.
        if sample.casefold() in samples:
            raise InputError(f"{place}: the sample '{sample}' is listed twice")
        files = {key: Path(path).parent / cells[key] for key in ("input", "genome") if key in cells}
        options = {column: cell for column, cell in cells.items() if column in option_names}
        samples[sample.casefold()] = Sample(sample, files["input"], files.get("genome"), options)
    if not samples:
        raise InputError(f"{display_name(path)}: lists no samples")
    used = ("", "sample", "input", "genome", *option_names)
    return list(samples.values()), [column for column in columns if column not in used]
