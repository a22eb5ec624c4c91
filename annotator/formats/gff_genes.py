"""Groups the CDS lines of a GFF3 or GTF file into coding sequences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from ..genes import Attributes, CodingSequence, apply_insdc_qualifiers, first, is_number, is_pseudo
from .dialects import GTF
from .gff_lines import CdsLine, GffLines, ParentLine

LONGEST_FRAMESHIFT_OVERLAP = 30
DEEPEST_NESTING = 100
PRODUCT_TYPES = ("protein", "polypeptide")


class Member(NamedTuple):
    line: CdsLine
    attributes: Attributes


class Ancestor(NamedTuple):
    type: str
    attributes: Attributes


def group_coding_sequences(lines: GffLines) -> list[CodingSequence]:
    families: dict[tuple[str, str, str], list[CdsLine]] = defaultdict(list)
    for line in lines.cds:
        contig, column = line.segment.contig, line.column
        parents = _owning_parents(lines, contig, lines.dialect.parent_ids(column))
        if "splicing" in column and "trans-splicing" in first(lines.dialect.attributes(column), "exception"):
            contig = ""
        for parent in parents:
            families[contig, parent, ""].append(line)
        if not parents:
            families[
                contig,
                "",
                first(lines.dialect.attributes(column), "ID") or f"\t{line.segment.feature_number}",
            ].append(line)

    sources_marking_starts = {
        codon.source for codons in lines.codons.values() for codon in codons if codon.type == "start_codon"
    }
    coding_sequences = []
    for (_, parent, _), family in families.items():
        groups = list(_split([Member(line, lines.dialect.attributes(line.column)) for line in family]))
        for members in groups:
            cds = _coding_sequence(lines, parent, members, len(groups) == 1, sources_marking_starts)
            if len(members) > 1 and not _shared_name(members):
                cds.as_separate_genes = partial(
                    _separately, lines, parent, [member.line for member in members]
                )
            coding_sequences.append(cds)
    return coding_sequences


def _separately(lines: GffLines, parent: str, family: list[CdsLine]) -> Iterator[CodingSequence]:
    for line in family:
        yield _coding_sequence(
            lines, parent, [Member(line, lines.dialect.attributes(line.column))], False, set()
        )


def _is_transcript(kind: str) -> bool:
    return kind not in PRODUCT_TYPES and not kind.endswith("gene") and kind != "operon"


def _owning_parents(lines: GffLines, contig: str, names: list[str]) -> list[str]:
    if len(names) < 2:
        return names
    # A parent may be absent from a slice of a file; TAIR's proteins are then known by their names.
    kinds = [
        found[-1].type if (found := lines.parents.get((contig, name))) else name.lower().rpartition("-")[2]
        for name in names
    ]
    transcripts = [name for name, kind in zip(names, kinds, strict=True) if _is_transcript(kind)]
    return transcripts or [min(zip(names, kinds, strict=True), key=lambda pair: pair[1] in PRODUCT_TYPES)[0]]


def _shared_name(members: Sequence[Member]) -> str:
    for key in ("protein_id", "ID"):
        if len(names := {first(member.attributes, key) for member in members}) == 1 and all(names):
            return names.pop()
    return ""


def _split(family: list[Member]) -> Iterator[list[Member]]:
    """One parent's CDS lines are one protein, unless their names or their overlaps say otherwise."""
    if len(family) == 1:
        yield family
        return
    by_protein, by_id = defaultdict(list), defaultdict(list)
    for member in family:
        by_protein[first(member.attributes, "protein_id")].append(member)
        by_id[first(member.attributes, "ID")].append(member)
    if len(by_protein) > 1 and "" not in by_protein:
        yield from by_protein.values()
    elif "" not in by_id and len(by_id) > 1 and (len(by_id) < len(family) or _overlap(family)):
        yield from by_id.values()
    else:
        yield family


def _overlap(family: list[Member]) -> bool:
    segments = sorted(member.line.segment for member in family)
    return any(left.end - right.start > LONGEST_FRAMESHIFT_OVERLAP for left, right in pairwise(segments))


def _coding_sequence(
    lines: GffLines, parent: str, members: list[Member], only_child: bool, sources_marking_starts: set[str]
) -> CodingSequence:
    contig = members[0].line.segment.contig
    parent_lines = lines.parents.get((contig, parent), [])
    transcripts = [line for line in parent_lines if _is_transcript(line.type)]
    cds = CodingSequence("", [], transcript_numbers=tuple(line.number for line in transcripts))
    cds.transcript_id = parent if transcripts or not parent_lines else ""

    merged = _merged(members)
    apply_insdc_qualifiers(cds, merged, members[0].line.source)
    members = _place_segments(cds, members, parent_lines)
    ancestors = _ancestors(lines, contig, transcripts or parent_lines)
    if ancestors and "Parent" in ancestors[-1].attributes and lines.dialect is not GTF:
        cds.fault = cds.fault or _nesting_fault(lines, contig, parent)
    _read_kind(cds, [*ancestors[:1], Ancestor("", merged), *ancestors[1:]])
    _read_ends(cds, members, ancestors)

    if codons := lines.codons.get((contig, parent), ()):
        cds.stop_annotated = any(codon.type == "stop_codon" for codon in codons)
        cds.recoded |= {codon.start: "U" for codon in codons if codon.type.endswith("selenocysteine")}
    if parent and members[0].line.source in sources_marking_starts:
        cds.start_missing |= not any(codon.type == "start_codon" for codon in codons)

    for ancestor in ancestors:
        cds.product = cds.product or first(ancestor.attributes, "product", "description")
        cds.locus_tag = cds.locus_tag or first(ancestor.attributes, "locus_tag", "gene_id")
        cds.gene = cds.gene or first(ancestor.attributes, "gene", "gene_name")
        if ancestor.type.endswith("gene"):
            cds.gene = cds.gene or first(ancestor.attributes, "Name")
    cds.id = (
        first(merged, "protein_id")
        or (cds.transcript_id if only_child else "")
        or _shared_name(members)
        or parent
        or first(merged, "locus_tag", "Name")
        or f"{contig}:{cds.segments[0].start}-{cds.segments[0].end}"
    )
    return cds


def _merged(members: list[Member]) -> Attributes:
    if len(members) == 1:
        return members[0].attributes
    merged: dict[str, str] = {}
    for member in members:
        merged |= member.attributes
    if "transl_except" in merged:
        merged["transl_except"] = ",".join({m.attributes.get("transl_except", ""): None for m in members})
    return merged


def _place_segments(cds: CodingSequence, members: list[Member], parents: list[ParentLine]) -> list[Member]:
    """Sets the segments in 5' to 3' order, and returns their lines in that order."""
    placed = {}
    for member in members:
        segment = member.line.segment
        if segment.strand not in ("+", "-") and parents:
            segment = segment._replace(strand=parents[0].strand)
        if segment.strand not in ("+", "-"):
            cds.fault = cds.fault or "the CDS has no strand"
        cds.fault = member.line.fault or cds.fault
        placed[segment] = member
    cds.segments = segments = list(placed)
    if len(segments) == 1:
        return members
    cds.trans_spliced |= len({segment.strand for segment in segments}) > 1
    if all(is_number(first(member.attributes, "part")) for member in members):
        segments.sort(key=lambda segment: int(first(placed[segment].attributes, "part")))
    elif not cds.trans_spliced:
        segments.sort(reverse=segments[0].strand == "-")
    if len({segment[:4] for segment in segments}) < len(segments):
        cds.fault = cds.fault or "a segment of the CDS is listed twice"
    return [placed[segment] for segment in segments]


def _ancestors(lines: GffLines, contig: str, parents: list[ParentLine]) -> list[Ancestor]:
    """The parent and its own parent: those further up say nothing of the protein."""
    if not parents:
        return []
    attributes = lines.dialect.attributes(parents[0].column)
    ancestors = [Ancestor(parents[0].type, attributes)]
    names = (
        [attributes.get("gene_id", "")]
        if lines.dialect is GTF
        else lines.dialect.parent_ids(parents[0].column)
    )
    if found := names and lines.parents.get((contig, names[0])):
        ancestors.append(Ancestor(found[0].type, lines.dialect.attributes(found[0].column)))
    return ancestors


def _nesting_fault(lines: GffLines, contig: str, parent: str) -> str:
    generation, earlier = frozenset([parent]), set()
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


def _read_kind(cds: CodingSequence, lineage: list[Ancestor]) -> None:
    for kind, attributes in lineage:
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


def _read_ends(cds: CodingSequence, members: list[Member], ancestors: list[Ancestor]) -> None:
    def is_open(member: Member, left: bool) -> bool:
        prodigal = member.attributes.get("partial")
        if prodigal in ("10", "01", "11"):
            return prodigal[0 if left else 1] == "1"
        return ("start_range" if left else "end_range") in member.attributes

    tags = ",".join([attributes.get("tag", "") for _, attributes in (*members, *ancestors[:1])]).split(",")
    cds.start_missing = (
        is_open(members[0], left=cds.segments[0].strand == "+")
        or members[0].attributes.get("start_type") == "Edge"
        or "cds_start_NF" in tags
    )
    cds.end_missing = is_open(members[-1], left=cds.segments[-1].strand == "-") or "cds_end_NF" in tags
