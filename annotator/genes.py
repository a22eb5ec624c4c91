"""What an annotation says about its genes and sequences, whatever its format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from Bio.Data.IUPACData import protein_letters_3to1_extended

from .records import Taxon

Attributes = Mapping[str, Sequence[str]]

_RESIDUES = {name.lower(): letter for name, letter in protein_letters_3to1_extended.items()} | {
    "sec": "U",
    "term": "*",
}
_GENE_FINDERS = re.compile(
    "ab initio|prodigal|pyrodigal|augustus|genemark|glimmer|snap|geneid|fgenesh|genscan|helixer|phanotate",
    re.I,
)
_HOMOLOGY = re.compile("similar to|protein motif|uniref|uniprot", re.I)


class Segment(NamedTuple):
    contig: str
    start: int  # 1-based
    end: int
    strand: str
    phase: int
    feature_number: int  # the line, or the index of a record's feature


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
    as_separate_genes: Sequence["CodingSequence"] = ()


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
        if values := attributes.get(name):
            return ",".join(values)
    return ""


def apply_insdc_qualifiers(cds: CodingSequence, attributes: Attributes, source: str = "") -> None:
    """Reads the qualifiers that GFF3, GTF, GenBank and EMBL spell alike."""
    cds.product = first(attributes, "product")
    cds.gene = first(attributes, "gene", "gene_name")
    cds.locus_tag = first(attributes, "locus_tag")
    if table := first(attributes, "transl_table"):
        if table.isdecimal():
            cds.code = int(table)
        else:
            cds.fault = f"transl_table '{table}' is not a number"
    for place, residue in re.findall(r"pos:(.*?),\s*aa:\s*(\w+)", first(attributes, "transl_except")):
        cds.recoded |= {int(base): _RESIDUES.get(residue.lower(), "X") for base in re.findall(r"\d+", place)}
    exception = first(attributes, "exception").lower()
    cds.trans_spliced = "trans-splicing" in exception or "trans_splicing" in attributes
    cds.start_edited = "rna editing" in exception
    cds.pseudo = is_pseudo(attributes)
    cds.disrupted = "pseudogene" in attributes or (
        cds.pseudo and bool(re.search("frameshift|internal stop", first(attributes, "Note", "note")))
    )
    cds.reads_last_two_bases = any(key in attributes for key in ("gbkey", "start_range", "end_range"))
    cds.open_at_edges = "rodigal" in source
    cds.start_unsupported = _start_unsupported(attributes, source)


def taxon_id(attributes: Attributes) -> str:
    match = re.search(r"\btaxon:(\d+)", first(attributes, "Dbxref", "db_xref"))
    return match[1] if match else ""


def is_pseudo(attributes: Attributes) -> bool:
    flagged = "pseudo" in attributes and first(attributes, "pseudo").lower() not in ("false", "0", "no")
    return flagged or "pseudogene" in attributes


def _start_unsupported(attributes: Attributes, source: str) -> bool:
    if start_score := first(attributes, "sscore"):
        return start_score.startswith("-")
    inference = first(attributes, "inference")
    evidence = inference + first(attributes, "Dbxref", "db_xref")
    return bool(_GENE_FINDERS.search(f"{source} {inference}")) and not _HOMOLOGY.search(evidence)
