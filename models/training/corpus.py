"""Merges the labelled tables into one list of distinct training proteins."""

import csv
import gzip
from dataclasses import dataclass
from pathlib import Path

SIGNAL_TABLE_RESIDUES = 70


@dataclass
class Entry:
    """One sequence with every label that any table gives it."""

    sequence: str
    organism: str | None = None
    locations: tuple[str, ...] = ()
    fold: str | None = None
    recent: bool = False
    weak_terms: tuple[str, ...] = ()
    topology: str | None = None
    signal_labels: str | None = None
    known_eukaryote: bool = False
    end_missing: bool = False


def read_table(folder: Path, name: str, split: str | None) -> list[dict[str, str]]:
    with gzip.open(folder / f"{name}.tsv.gz", "rt") as stream:
        return [row for row in csv.DictReader(stream, delimiter="\t") if row.get("split") == split]


def read_corpus(folder: Path) -> list[Entry]:
    """Only `train` rows are read, so nothing downstream can see a test row."""
    entries: dict[str, Entry] = {}

    def entry_for(row: dict[str, str]) -> Entry:
        return entries.setdefault(row["sequence"], Entry(row["sequence"], fold=row.get("fold")))

    for table in ("prokaryotes", "eukaryotes"):
        for row in read_table(folder, table, "train"):
            entry = entry_for(row)
            entry.organism = row["organism"]
            entry.locations = tuple(row["location"].split(","))
            entry.recent = row.get("recent") == "1"
    for row in read_table(folder, "topology", "train"):
        entry_for(row).topology = row["labels"]
    for row in read_table(folder, "swissprot_go_weak", "train"):
        entry_for(row).weak_terms = tuple(row["terms"].split(","))

    by_start = {sequence[:SIGNAL_TABLE_RESIDUES]: entry for sequence, entry in reversed(entries.items())}
    for row in read_table(folder, "signal_peptides", "train"):
        if row["sequence"] in by_start:
            entry = by_start[row["sequence"]]
        else:
            entry = entry_for(row)
            entry.end_missing = len(entry.sequence) == SIGNAL_TABLE_RESIDUES
        entry.signal_labels = row["labels"]
        # In this table `eukaryote` means any eukaryote, not a protist.
        entry.known_eukaryote = row["organism"] == "eukaryote"
        if not entry.known_eukaryote:
            entry.organism = entry.organism or row["organism"]
    return list(entries.values())
