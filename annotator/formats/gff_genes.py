"""Groups the CDS lines of a GFF3 or GTF file into coding sequences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ..genes import Attributes, CodingSequence, apply_insdc_qualifiers, first, is_number
from .dialects import GTF
from .gff_lines import CdsLine, GffLines, ParentLine
from .gff_parents import Feature, ancestors_from, inherit, is_transcript, nesting_fault, owning_parents

LONGEST_FRAMESHIFT_OVERLAP = 30


@dataclass(slots=True)
class Member:
    line: CdsLine
    attributes: Attributes


def group_coding_sequences(lines: GffLines) -> list[CodingSequence]:
    families: dict[tuple[str, str, str], list[CdsLine]] = defaultdict(list)
    for line in lines.cds:
        contig, column = line.segment.contig, line.column
        parents = owning_parents(lines, contig, lines.dialect.parent_ids(column))
        if "splicing" in column and "trans-splicing" in first(lines.dialect.attributes(column), "exception"):
            contig = ""
        for parent in parents:
            families[contig, parent, ""].append(line)
        if not parents:
            name = lines.dialect.attributes(column).get("ID") or f"\t{line.segment.feature_number}"
            families[contig, "", name].append(line)
    lines.cds.clear()  # so that only the families that may be needed again stay in memory

    sources_marking_starts = {
        codon.source for codons in lines.codons.values() for codon in codons if codon.type == "start_codon"
    }
    coding_sequences = []
    for (_, parent, _), family in families.items():
        groups = _split([Member(line, lines.dialect.attributes(line.column)) for line in family])
        for members in groups:
            cds = _coding_sequence(lines, parent, members, len(groups) == 1, sources_marking_starts)
            if len(members) > 1 and not any(s.length % 3 for s in cds.segments) and not _shared_name(members):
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


def _shared_name(members: Sequence[Member]) -> str:
    for key in ("protein_id", "ID"):
        if len(names := {first(member.attributes, key) for member in members}) == 1 and all(names):
            return names.pop()
    return ""


def _split(family: list[Member]) -> list[list[Member]]:
    """One parent's CDS lines are one protein, unless their names or their overlaps say otherwise."""
    if len(family) == 1:
        return [family]
    by_protein, by_id = defaultdict(list), defaultdict(list)
    for member in family:
        by_protein[first(member.attributes, "protein_id")].append(member)
        by_id[first(member.attributes, "ID")].append(member)
    if len(by_protein) > 1 and "" not in by_protein:
        return list(by_protein.values())
    if "" not in by_id and len(by_id) > 1 and (len(by_id) < len(family) or _overlap(family)):
        return list(by_id.values())
    return [family]


def _overlap(family: list[Member]) -> bool:
    segments = sorted(member.line.segment for member in family)
    return any(left.end - right.start > LONGEST_FRAMESHIFT_OVERLAP for left, right in pairwise(segments))


def _coding_sequence(
    lines: GffLines, parent: str, members: list[Member], only_child: bool, sources_marking_starts: set[str]
) -> CodingSequence:
    contig = members[0].line.segment.contig
    parent_lines = lines.parents.get((contig, parent), [])
    transcripts = {line.number: line for line in parent_lines if is_transcript(line.type)}
    cds = CodingSequence("", [], transcript_numbers=tuple(transcripts))
    cds.transcript_id = parent if transcripts or not parent_lines else ""

    merged = _merged(members)
    apply_insdc_qualifiers(cds, merged, members[0].line.source)
    members = _place_segments(cds, members, parent_lines)
    nearest = [*transcripts.values(), *parent_lines]
    ancestors = ancestors_from(lines, contig, nearest[0]) if nearest else []
    if ancestors and "Parent" in ancestors[-1][1] and lines.dialect is not GTF:
        cds.fault = cds.fault or nesting_fault(lines, contig, parent)
    inherit(cds, merged, ancestors)
    _read_ends(cds, members, ancestors)

    if codons := lines.codons.get((contig, parent), ()):
        cds.stop_annotated = any(codon.type == "stop_codon" for codon in codons)
        cds.recoded |= {codon.start: "U" for codon in codons if codon.type.endswith("selenocysteine")}
    if parent and members[0].line.source in sources_marking_starts:
        cds.start_missing |= not any(codon.type == "start_codon" for codon in codons)

    cds.id = (
        merged.get("protein_id")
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


def _read_ends(cds: CodingSequence, members: list[Member], ancestors: list[Feature]) -> None:
    tags = [member.attributes["tag"] for member in members if "tag" in member.attributes]
    tags = ",".join([*tags, ancestors[0][1].get("tag", "") if ancestors else ""]).split(",")
    cds.start_missing = (
        _is_open(members[0], left=cds.segments[0].strand == "+")
        or members[0].attributes.get("start_type") == "Edge"
        or "cds_start_NF" in tags
    )
    cds.end_missing = _is_open(members[-1], left=cds.segments[-1].strand == "-") or "cds_end_NF" in tags


def _is_open(member: Member, left: bool) -> bool:
    prodigal = member.attributes.get("partial")
    if prodigal in ("10", "01", "11"):
        return prodigal[0 if left else 1] == "1"
    return ("start_range" if left else "end_range") in member.attributes
