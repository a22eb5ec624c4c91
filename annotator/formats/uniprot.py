"""A UniProt flat file as a document, streamed an entry at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..document import Document
from ..errors import InputError
from ..inputs import BYTE_ORDER_MARK, Source
from ..lineage import classified
from ..organelles import stated_organelle
from ..records import Protein, Taxon
from ..residues import given_protein
from ..writer import Run, Writer
from .uniprot_entry import ACCESSION_PREFIX
from .uniprot_lines import with_results

_READ_CODES = ("ID", "AC", "DE", "GN", "OS", "OG", "OC", "OX", "FT", "  ")


def read_uniprot(source: Source) -> Document:
    def proteins() -> Iterator[Protein]:
        return map(entry_protein, whole_entries(source))

    count = sum(1 for _ in whole_entries(source))
    return Document(source.name, "uniprot", count, proteins, lambda run: UniprotRewriter(run, source))


def whole_entries(source: Source) -> Iterator[list[str]]:
    return (lines for lines in _entries(source) if lines[-1].startswith("//"))


def is_fragment(lines: list[str]) -> bool:
    return any(
        line.startswith("DE") and re.search(r"Flags:.*Fragment|\(Fragments?\)", line, re.I) for line in lines
    )


def _entries(source: Source) -> Iterator[list[str]]:
    """Each entry's lines, with whatever precedes it; last, whatever follows the last entry."""
    lines: list[str] = []
    start = sequence_line = 0
    for number, line in enumerate(source.lines(), 1):
        lines.append(line)
        if line.startswith(("ID   ", f"{BYTE_ORDER_MARK}ID   ")):
            if start:
                break
            start = number
        elif line.startswith("SQ   "):
            sequence_line = number
        elif line.startswith("//"):
            if not sequence_line > start > 0:
                raise InputError(
                    f"{source.name}: the entry that ends at line {number} lacks its ID or SQ line"
                )
            yield lines
            lines, start = [], 0
    if start:
        raise InputError(f"{source.name}: the entry at line {start} has no closing //: the file is truncated")
    if lines:
        yield lines


def entry_protein(lines: list[str]) -> Protein:
    parts = defaultdict(list)
    for line in lines:
        if (line := line.lstrip(BYTE_ORDER_MARK)).startswith(_READ_CODES):
            parts[line[:2]].append(line[5:].strip())
    text = defaultdict(str, {code: " ".join(values) for code, values in parts.items()})

    def find(pattern: str, code: str) -> str:
        match = re.search(pattern, text[code])
        return match[1].strip() if match else ""

    accession = find(r"^([^;]+)", "AC")
    name = accession if accession and not accession.startswith(ACCESSION_PREFIX) else find(r"^(\S+)", "ID")
    protein = given_protein(name, text["  "], find(r"Full=(.*?)(?: \{ECO|;)", "DE"), is_fragment(lines))
    open_ends = re.findall(r"NON_TER +(\d+)", text["FT"])
    start_complete = protein.start_complete and "1" not in open_ends
    lineage = tuple(rank.strip() for rank in text["OC"].removesuffix(".").split(";"))
    return classified(
        replace(
            protein,
            start_complete=start_complete,
            start_uncertain=not start_complete,
            end_complete=str(len(protein.sequence)) not in open_ends,
            gene=find(r"\bName=(.*?)(?: \{ECO|;)", "GN"),
            locus_tag=find(r"(?:OrderedLocus|ORF)Names=(.*?)(?: \{ECO|[;,])", "GN"),
            organelle=stated_organelle(text["OG"]),
            taxon=Taxon(text["OS"].removesuffix("."), find(r"NCBI_TaxID=(\d+)", "OX"), lineage),
        )
    )


class UniprotRewriter(Writer):
    def __init__(self, run: Run, source: Source) -> None:
        super().__init__(run)
        self._entries = _entries(source)

    def entry(self, protein: Protein) -> str:
        lines = next(self._entries)
        bare = [line.rstrip("\r\n") for line in lines]
        annotated = with_results(bare, protein)
        if annotated == bare:
            return "".join(lines)
        newline = lines[-2][len(bare[-2]) :]
        return newline.join(annotated[:-1]) + newline + lines[-1]

    def closing(self) -> Iterable[str]:
        return map("".join, self._entries)
