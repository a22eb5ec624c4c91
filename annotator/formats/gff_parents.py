"""The transcripts and genes above a CDS, and what they say about it."""

from collections.abc import Sequence
from functools import lru_cache

from ..genes import Attributes, CodingSequence, first, is_pseudo
from .dialects import GTF
from .gff_lines import GffLines, ParentLine

DEEPEST_NESTING = 100
PRODUCT_TYPES = ("protein", "polypeptide")

Feature = tuple[str, Attributes]  # with its type


@lru_cache(256)
def is_transcript(kind: str) -> bool:
    return kind not in PRODUCT_TYPES and not kind.endswith("gene") and kind != "operon"


def owning_parents(lines: GffLines, contig: str, names: list[str]) -> list[str]:
    if len(names) < 2:
        return names
    # A parent may be absent from a slice of a file; TAIR's proteins are then known by their names.
    kinds = [
        found[-1].type if (found := lines.parents.get((contig, name))) else name.lower().rpartition("-")[2]
        for name in names
    ]
    transcripts = [name for name, kind in zip(names, kinds, strict=True) if is_transcript(kind)]
    return transcripts or [min(zip(names, kinds, strict=True), key=lambda pair: pair[1] in PRODUCT_TYPES)[0]]


def ancestors_from(lines: GffLines, contig: str, parent: ParentLine) -> list[Feature]:
    """The parent and its own parent: those further up say nothing of the protein."""
    dialect = lines.dialect
    attributes = dialect.attributes(parent.column)
    name = attributes.get("gene_id" if dialect is GTF else "Parent", "")
    if "," in name and dialect is not GTF:  # several parents, or a name with an escaped comma
        name = next(iter(dialect.parent_ids(parent.column)), "")
    if found := lines.parents.get((contig, name.strip())):
        return [(parent.type, attributes), (found[0].type, dialect.attributes(found[0].column))]
    return [(parent.type, attributes)]


def nesting_fault(lines: GffLines, contig: str, parent: str) -> str:
    generation = frozenset([parent])
    earlier: set[frozenset[str]] = set()
    while generation not in earlier:
        if len(earlier) > DEEPEST_NESTING:
            return f"its parents are nested more than {DEEPEST_NESTING} deep"
        earlier.add(generation)
        generation = frozenset(
            above
            for name in generation
            for namesakes in [lines.parents.get((contig, name), ())]
            for line in namesakes
            for above in lines.dialect.parent_ids(line.column)
            if above != name or len(namesakes) == 1  # some files give a gene and its transcript one id
        )
    return "its parents form a cycle" if generation else ""


def inherit(cds: CodingSequence, own: Attributes, ancestors: Sequence[Feature]) -> None:
    for kind, attributes in ancestors:
        cds.product = cds.product or first(attributes, "product", "description")
        cds.locus_tag = cds.locus_tag or first(attributes, "locus_tag", "gene_id")
        cds.gene = cds.gene or attributes.get("gene") or attributes.get("gene_name", "")
        if kind.endswith("gene"):
            cds.gene = cds.gene or attributes.get("Name", "")
    for kind, attributes in (*ancestors[:1], ("", own), *ancestors[1:]):
        biotype = first(
            attributes, "transcript_biotype", "transcript_type", "biotype", "gene_biotype", "gene_type"
        )
        is_pseudogene, is_non_coding = _class_of(kind, biotype)
        cds.pseudo |= is_pseudogene or is_pseudo(attributes)
        cds.non_coding |= is_non_coding
        if biotype == "protein_coding":
            return  # a coding transcript counts for more than its gene's class


@lru_cache(256)
def _class_of(kind: str, biotype: str) -> tuple[bool, bool]:
    """Whether either word means a pseudogene, and whether a non-coding RNA."""
    words = kind, biotype.lower()
    is_non_coding = any(word.removesuffix("_gene").endswith("rna") and word != "mrna" for word in words)
    return any("pseudogen" in word for word in words), is_non_coding
