"""Reads the lines of a GFF3 or GTF file that bear on proteins."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote

from ..codons import KNOWN_CODES
from ..errors import InputError
from ..genes import Annotation, Attributes, Contig, Segment, first, is_number, taxon_id
from ..inputs import BYTE_ORDER_MARK, Source, chunks_of
from ..organelles import stated_organelle
from ..records import Taxon
from .dialects import Dialect

# The bulk of a large file, and never the parent of a CDS.
IRRELEVANT_TYPES = frozenset(
    [
        "exon",
        "intron",
        "five_prime_utr",
        "three_prime_utr",
        "utr",
        "5utr",
        "3utr",
        "match",
        "match_part",
        "cdna_match",
        "est_match",
        "protein_match",
        "expressed_sequence_match",
        "biological_region",
        "repeat_region",
    ]
)
SEQUENCE_TYPES = frozenset(["region", "chromosome", "contig", "supercontig", "scaffold", "source"])
CDS_TYPES = ("cds", "so:0000316")
CODON_TYPES = frozenset(
    ["start_codon", "stop_codon", "selenocysteine", "stop_codon_redefined_as_selenocysteine"]
)
PHASES = {".": 0, "0": 0, "1": 1, "2": 2}

_SEQUENCE_REGION = re.compile(r"##sequence-region\s+(\S+)\s+\d+\s+(\d{1,18})\s*$")
_PRODIGAL_CODE = re.compile(r"# Model Data:.*transl_table=(\d{1,2})")


@dataclass(slots=True)
class CdsLine:
    segment: Segment
    source: str
    column: str  # parsed when needed: as text it takes a tenth of the memory
    fault: str


@dataclass(slots=True)
class ParentLine:
    number: int
    type: str
    strand: str
    column: str


@dataclass(slots=True)
class CodonLine:
    type: str
    source: str
    start: int


@dataclass
class GffLines:
    annotation: Annotation
    dialect: Dialect
    cds: list[CdsLine] = field(default_factory=list)
    # These two are keyed by sequence and id, since joined files repeat their ids.
    parents: dict[tuple[str, str], list[ParentLine]] = field(default_factory=dict)
    codons: dict[tuple[str, str], list[CodonLine]] = field(default_factory=dict)
    embedded_fasta: Iterator[str] | None = None


def starts_fasta(line: str) -> bool:
    return line.startswith((">", "##FASTA"))


def read_lines(source: Source, dialect: Dialect) -> GffLines:
    lines = GffLines(Annotation(source.name), dialect)
    text = source.rewound()
    commented_code = None
    unreadable = []
    for number, line in enumerate(text, 1):
        columns = line.split("\t", 8)
        kind = _kind(columns[2]) if len(columns) >= 8 else ""
        if kind in IRRELEVANT_TYPES and len(columns) > 8:
            continue
        line = line.lstrip(BYTE_ORDER_MARK)
        if line.startswith(("#", ">")):
            if starts_fasta(line):
                lines.embedded_fasta = chain([line], chunks_of(text))
                break
            commented_code = _read_comment(line, lines.annotation) or commented_code
        elif len(columns) >= 8 and (len(columns) > 8 or line.endswith(("\n", "\r"))):
            contig = _contig_name(columns[0])
            _read_feature(lines, number, contig, kind, columns)
            if commented_code:
                lines.annotation.contig(contig).code = commented_code
        elif line.strip():
            if not line.endswith(("\n", "\r")):
                raise InputError(f"{source.name}: line {number} breaks off: the file is truncated")
            unreadable.append(number)
    if unreadable:
        lines.annotation.notes.append(
            f"Lines without nine tab-separated columns, left as they are: {len(unreadable):,}, "
            f"the first at line {unreadable[0]}"
        )
    return lines


@lru_cache(64)
def _kind(column: str) -> str:
    return sys.intern(column.strip().lower())


@lru_cache(64)
def _contig_name(column: str) -> str:
    return unquote(column.lstrip(BYTE_ORDER_MARK).strip())


def _read_comment(line: str, annotation: Annotation) -> int | None:
    """Returns the genetic code if Prodigal states it here, for the genes that follow."""
    if region := _SEQUENCE_REGION.match(line):
        annotation.contig(unquote(region[1])).declared_length = int(region[2])
    code = _PRODIGAL_CODE.match(line)
    return int(code[1]) if code and int(code[1]) in KNOWN_CODES else None


def _read_feature(lines: GffLines, number: int, contig: str, kind: str, columns: list[str]) -> None:
    column = columns[8].partition("\t")[0].strip() if len(columns) > 8 else "."
    if kind in CDS_TYPES:
        if lines.cds and lines.cds[-1].column == column:
            column = lines.cds[-1].column  # one copy
        lines.cds.append(_cds_line(number, contig, columns, column))
    elif kind in CODON_TYPES:
        if span := _span(columns):
            codon = CodonLine(kind, sys.intern(columns[1].strip()), span[0])
            for name in lines.dialect.parent_ids(column):
                lines.codons.setdefault((contig, name), []).append(codon)
    elif kind in SEQUENCE_TYPES:
        _read_sequence_facts(lines.annotation.contig(contig), lines.dialect.attributes(column))
    elif name := lines.dialect.own_id(kind, column):
        parent = ParentLine(number, kind, columns[6].strip(), column)
        lines.parents.setdefault((contig, name), []).append(parent)


def _span(columns: list[str]) -> tuple[int, int] | None:
    start, end = columns[3].strip(), columns[4].strip()
    if is_number(start) and is_number(end) and 1 <= (span := (int(start), int(end)))[0] <= span[1]:
        return span
    return None


def _cds_line(number: int, contig: str, columns: list[str], column: str) -> CdsLine:
    span, phase = _span(columns), columns[7].strip()
    fault = ""
    # Faults are also kept for the summary, so they quote little.
    if not span:
        fault = f"'{columns[3].strip():.30}' to '{columns[4].strip():.30}' is not a range of positions"
    elif phase not in PHASES:
        fault = f"the phase '{phase:.30}' is not 0, 1 or 2"
    segment = Segment(contig, *(span or (0, 0)), columns[6].strip(), PHASES.get(phase, 0), number)
    return CdsLine(segment, sys.intern(columns[1].strip()), column, fault)


def _read_sequence_facts(contig: Contig, attributes: Attributes) -> None:
    contig.circular |= first(attributes, "Is_circular", "is_circular").lower() == "true"
    contig.organelle = contig.organelle or stated_organelle(first(attributes, "organelle", "genome"))
    if ncbi_id := taxon_id(attributes):
        contig.taxon = Taxon(first(attributes, "organism"), ncbi_id)
