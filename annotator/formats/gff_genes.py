"""Groups the CDS lines of a GFF3 or GTF file into coding sequences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..genes import Attributes, CodingSequence, apply_insdc_qualifiers, first, is_pseudo
from .dialects import GTF
from .gff_lines import CdsLine, GffLines, ParentLine, parent_ids

LONGEST_FRAMESHIFT_OVERLAP = 30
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
        attributes = lines.dialect.parse(line.column)
        contig = "" if "trans-splicing" in first(attributes, "exception") else line.segment.contig
        parents = _owning_parents(lines, line.segment.contig, parent_ids(attributes, lines.dialect))
        for parent in parents:
            families[contig, parent, ""].append(line)
        if not parents:
            families[contig, "", first(attributes, "ID") or f"\t{line.segment.feature_number}"].append(line)

    sources_marking_starts = {
        codon.source for codons in lines.codons.values() for codon in codons if codon.type == "start_codon"
    }
    coding_sequences = []
    for (_, parent, _), family in families.items():
        groups = list(_split([Member(line, lines.dialect.parse(line.column)) for line in family]))
        for members in groups:
            cds = _coding_sequence(lines, parent, members, len(groups) == 1, sources_marking_starts)
            if len(members) > 1 and not _shared_name(members):
                cds.as_separate_genes = [_coding_sequence(lines, parent, [m], False, set()) for m in members]
            coding_sequences.append(cds)
    return coding_sequences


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

    merged: dict[str, Sequence[str]] = {}
    for member in members:
        merged |= member.attributes
    if "transl_except" in merged:
        merged["transl_except"] = [value for m in members for value in m.attributes.get("transl_except", ())]
    apply_insdc_qualifiers(cds, merged, members[0].line.source)
    members = _place_segments(cds, members, parent_lines)
    ancestors = _ancestors(lines, contig, transcripts or parent_lines)
    _read_kind(cds, [*ancestors[:1], Ancestor("", merged), *ancestors[1:]])
    _read_ends(cds, members, ancestors)

    codons = lines.codons.get((contig, parent), [])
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
    segments = list(placed)
    cds.trans_spliced |= len({segment.strand for segment in segments}) > 1
    if len(segments) > 1 and all(first(member.attributes, "part").isdecimal() for member in members):
        segments.sort(key=lambda segment: int(first(placed[segment].attributes, "part")))
    elif not cds.trans_spliced:
        segments.sort(reverse=segments[0].strand == "-")
    if len({segment[:4] for segment in segments}) < len(segments):
        cds.fault = cds.fault or "a segment of the CDS is listed twice"
    cds.segments = segments
    return [placed[segment] for segment in segments]


def _ancestors(lines: GffLines, contig: str, parents: list[ParentLine]) -> list[Ancestor]:
    """The parent and its own parent. Looking no further makes cycles harmless."""
    if not parents:
        return []
    ancestors = [Ancestor(parents[0].type, lines.dialect.parse(parents[0].column))]
    for name in ancestors[0].attributes.get("gene_id" if lines.dialect is GTF else "Parent", ())[:1]:
        for line in lines.parents.get((contig, name), [])[:1]:
            ancestors.append(Ancestor(line.type, lines.dialect.parse(line.column)))
    return ancestors


def _read_kind(cds: CodingSequence, lineage: list[Ancestor]) -> None:
    for kind, attributes in lineage:
        biotype = first(
            attributes, "transcript_biotype", "transcript_type", "biotype", "gene_biotype", "gene_type"
        )
        for word in (kind, biotype.lower()):
            cds.pseudo |= "pseudogen" in word
            cds.non_coding |= word.removesuffix("_gene").endswith("rna") and word != "mrna"
        cds.pseudo |= is_pseudo(attributes)
        if biotype == "protein_coding":
            return  # a coding transcript counts for more than its gene's class


def _read_ends(cds: CodingSequence, members: list[Member], ancestors: list[Ancestor]) -> None:
    def is_open(member: Member, left: bool) -> bool:
        prodigal = first(member.attributes, "partial")
        if prodigal in ("10", "01", "11"):
            return prodigal[0 if left else 1] == "1"
        return ("start_range" if left else "end_range") in member.attributes

    tags = {
        tag
        for _, attributes in (*members, *ancestors[:1])
        for text in attributes.get("tag", ())
        for tag in text.split(",")
    }
    cds.start_missing = (
        is_open(members[0], left=cds.segments[0].strand == "+")
        or first(members[0].attributes, "start_type") == "Edge"
        or "cds_start_NF" in tags
    )
    cds.end_missing = is_open(members[-1], left=cds.segments[-1].strand == "-") or "cds_end_NF" in tags
