"""What an annotation says about its genes and sequences, whatever its format."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from Bio.Data.IUPACData import protein_letters_3to1_extended

from .records import Taxon

Attributes = Mapping[str, str]  # several values are joined by commas

MOST_DIGITS = 18

_RESIDUES = {name.lower(): letter for name, letter in protein_letters_3to1_extended.items()} | {
    "sec": "U",
    "term": "*",
}
_GENE_FINDERS = re.compile(
    "ab initio|prodigal|pyrodigal|augustus|genemark|glimmer|snap|geneid|fgenesh|genscan|helixer|phanotate"
)
_RECODING = re.compile(r"pos:((?:(?!pos:).)*?),\s*aa:\s*(\w+)")
_HOMOLOGY = re.compile("similar to|protein motif|uniref|uniprot", re.I)


class Segment(NamedTuple):
    contig: str
    start: int  # 1-based
    end: int
    strand: str
    phase: int
    feature_number: int  # the line, or the index of a record's feature

    @property
    def length(self) -> int:
        return self.end - self.start + 1

    def fits(self, sequence_length: int) -> bool:
        """On a circle, it may run past the end once."""
        return 0 < self.end <= 2 * sequence_length and 0 <= self.length <= sequence_length


@dataclass(slots=True)
class CodingSequence:
    """One CDS. Its segments run from 5' to 3', as far as the file tells."""

    id: str
    segments: list[Segment]
    product: str = ""
    gene: str = ""
    locus_tag: str = ""
    transcript_id: str = ""
    transcript_numbers: tuple[int, ...] = ()
    code: int | None = None
    recoded: dict[int, str] = field(default_factory=dict)  # a base of a codon, and that codon's residue
    start_missing: bool = False
    end_missing: bool = False
    stop_annotated: bool = False
    start_edited: bool = False
    reads_last_two_bases: bool = False  # NCBI names a last residue from them where it can; Ensembl does not
    open_at_edges: bool = (
        False  # Prodigal lets a gene run off a contig even if a start codon lies right there
    )
    start_unsupported: bool = False
    pseudo: bool = False
    disrupted: bool = False  # a pseudogene for a stated reason other than being cut short
    non_coding: bool = False
    trans_spliced: bool = False
    fault: str = ""
    # Lines that share nothing but a parent are exons, unless each proves to be a whole gene.
    as_separate_genes: Callable[[], Iterator["CodingSequence"]] | None = None

    @property
    def length(self) -> int:
        return sum([segment.length for segment in self.segments])


@dataclass(slots=True)
class Contig:
    declared_length: int | None = None
    circular: bool = False
    organelle: str = ""
    taxon: Taxon = field(default_factory=Taxon)
    code: int | None = None


@dataclass
class Annotation:
    name: str
    unit: str = "line"  # what `feature_number` counts
    coding_sequences: list[CodingSequence] = field(default_factory=list)
    contigs: dict[str, Contig] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def contig(self, name: str) -> Contig:
        return self.contigs.get(name) or self.contigs.setdefault(name, Contig())


def first(attributes: Attributes, *names: str) -> str:
    for name in names:
        if text := attributes.get(name):
            return text
    return ""


def apply_insdc_qualifiers(cds: CodingSequence, attributes: Attributes, source: str = "") -> None:
    """Reads the qualifiers that GFF3, GTF, GenBank and EMBL spell alike."""
    cds.product = attributes.get("product", "")
    cds.gene = first(attributes, "gene", "gene_name")
    cds.locus_tag = attributes.get("locus_tag", "")
    if table := attributes.get("transl_table"):
        if is_number(table):
            cds.code = int(table)
        else:
            cds.fault = f"transl_table '{table}' is not a number"
    if recodings := attributes.get("transl_except"):
        for place, residue in _RECODING.findall(recodings):
            bases = filter(is_number, re.findall(r"\d+", place))
            cds.recoded |= dict.fromkeys(map(int, bases), _RESIDUES.get(residue.lower(), "X"))
    exception = attributes.get("exception", "").lower()
    cds.trans_spliced = "trans-splicing" in exception or "trans_splicing" in attributes
    cds.start_edited = "rna editing" in exception
    cds.pseudo = is_pseudo(attributes)
    cds.disrupted = "pseudogene" in attributes or (
        cds.pseudo and bool(re.search("frameshift|internal( |%20)stop", first(attributes, "Note", "note")))
    )
    cds.reads_last_two_bases = (
        "gbkey" in attributes or "start_range" in attributes or "end_range" in attributes
    )
    cds.open_at_edges = "rodigal" in source
    cds.start_unsupported = _start_unsupported(attributes, source)


def is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= MOST_DIGITS


def taxon_id(attributes: Attributes) -> str:
    match = re.search(r"\btaxon:(\d+)", first(attributes, "Dbxref", "db_xref"))
    return match[1] if match else ""


def is_pseudo(attributes: Attributes) -> bool:
    return attributes.get("pseudo", "no").lower() not in ("false", "0", "no") or "pseudogene" in attributes


def _start_unsupported(attributes: Attributes, source: str) -> bool:
    if start_score := attributes.get("sscore"):
        return start_score.startswith("-")
    inference = attributes.get("inference", "")
    return _names_gene_finder(source, inference) and not _HOMOLOGY.search(
        inference + first(attributes, "Dbxref", "db_xref")
    )


@lru_cache(64)
def _names_gene_finder(source: str, inference: str) -> bool:
    return bool(_GENE_FINDERS.search(f"{source} {inference}".lower()))
