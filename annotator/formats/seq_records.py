"""Biopython's annotated records as genes and a genome."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from Bio.SeqFeature import AfterPosition, BeforePosition, SeqFeature
from Bio.SeqRecord import SeqRecord

from ..errors import InputError
from ..genes import (
    Annotation,
    Attributes,
    CodingSequence,
    Segment,
    apply_insdc_qualifiers,
    first,
    is_pseudo,
    taxon_id,
)
from ..genome import Genome, GenomeSequence
from ..organelles import stated_organelle
from ..proteome import TranslationSettings, translate_annotation
from ..records import Protein, Taxon

NumberedRecord = tuple[SeqRecord, Iterable[int]]  # with a feature number for each of its CDS


def coding_features(records: Sequence[SeqRecord]) -> list[SeqFeature]:
    return [feature for record in records for feature in record.features if feature.type == "CDS"]


def counted(records: Iterable[SeqRecord]) -> Iterator[NumberedRecord]:
    numbers = count(1)
    return ((record, numbers) for record in records)


def record_name(record: SeqRecord) -> str:
    """Prokka and its like leave the accession empty."""
    return next(
        (name for name in (record.id, record.name) if name and not re.match(r"<?unknown|\.$|XXX$", name)), ""
    )


def translate_records(
    annotation: Annotation,
    records: Callable[[], Iterable[NumberedRecord]],
    genome: Genome | None,
    settings: TranslationSettings,
    numbered_names: bool = False,
) -> list[Protein]:
    """Holds one record at a time. If two share a name it starts again, and numbers them all."""
    sequences: list[GenomeSequence] = []
    for place, (record, numbers) in enumerate(records(), 1):
        name = f"{record_name(record) or 'record'}_{place}" if numbered_names else record_name(record)
        if name in annotation.contigs:
            annotation.contigs.clear()
            annotation.coding_sequences.clear()
            sequences.clear()
            return translate_records(annotation, records, genome, settings, numbered_names=True)
        _describe_contig(annotation, name, record)
        genes = (_qualifiers(feature) for feature in record.features if feature.type == "gene")
        broken_genes = {gene.get("locus_tag") for gene in genes if is_pseudo(gene)}
        for feature, number in zip(coding_features([record]), numbers, strict=False):
            cds = _coding_sequence(name, feature, number)
            cds.pseudo |= bool(cds.locus_tag) and cds.locus_tag in broken_genes
            annotation.coding_sequences.append(cds)
        if record.seq and record.seq.defined:
            sequences.append(GenomeSequence(name, record.description, str(record.seq)))
    if not (genome or sequences):
        raise InputError(
            f"{annotation.name}: no genome: the records hold no sequence, so give the genome's FASTA file"
        )
    return translate_annotation(annotation, genome or Genome(annotation.name, sequences), settings)


def _qualifiers(feature: SeqFeature) -> Attributes:
    """Records made in Python often hold a bare value where a parser puts a list."""
    return {
        name: ",".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in feature.qualifiers.items()
    }


def _describe_contig(annotation: Annotation, name: str, record: SeqRecord) -> None:
    source = next((_qualifiers(feature) for feature in record.features if feature.type == "source"), {})
    contig = annotation.contig(name)
    contig.circular = record.annotations.get("topology") == "circular"
    contig.organelle = stated_organelle(first(source, "organelle"))
    lineage = record.annotations.get("taxonomy")
    contig.taxon = Taxon(
        first(source, "organism"), taxon_id(source), tuple(lineage) if isinstance(lineage, list) else ()
    )


def _coding_sequence(contig: str, feature: SeqFeature, number: int) -> CodingSequence:
    qualifiers = _qualifiers(feature)
    cds = CodingSequence("", [Segment(contig, 0, 0, "+", 0, number)])
    apply_insdc_qualifiers(cds, qualifiers)
    cds.reads_last_two_bases = True
    codon_start = first(qualifiers, "codon_start") or "1"
    parts = [] if feature.location is None else feature.location.parts
    if codon_start not in ("1", "2", "3"):
        cds.fault = f"codon_start '{codon_start}' is not 1, 2 or 3"
    elif not parts or not all(isinstance(end, int) for part in parts for end in (part.start, part.end)):
        cds.fault = "the location cannot be read"
    else:
        phase = int(codon_start) - 1
        cds.segments = [
            Segment(
                part.ref or contig,
                part.start + 1,
                int(part.end),
                "-" if part.strand == -1 else "+",
                phase,
                number,
            )
            for part in parts
        ]
        open_ends = [
            (isinstance(part.start, BeforePosition), isinstance(part.end, AfterPosition)) for part in parts
        ]
        cds.start_missing = open_ends[0][parts[0].strand == -1]
        cds.end_missing = open_ends[-1][parts[-1].strand != -1]
    place = f"{contig}:{cds.segments[0].start}-{cds.segments[0].end}"
    cds.id = first(qualifiers, "protein_id", "locus_tag", "gene") or place
    return cds
