"""Translates one CDS, and decides whether a location should be predicted for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from .codons import KNOWN_CODES, GeneticCode, genetic_code
from .genes import CodingSequence, Contig, Segment
from .genome import FLANK, Excerpt, Piece
from .organelles import MITOCHONDRION
from .records import Locus, Protein, Status
from .residues import sequence_fault

COMMON_STARTS = ("ATG", "GTG", "TTG")
MOST_SEGMENTS_PERMUTED, MOST_SEGMENTS_ROTATED = 5, 100


@dataclass(slots=True)
class Translation:
    residues: str
    first_codon: str
    has_start: bool
    has_stop: bool
    segments: Sequence[Segment]

    @property
    def is_whole_gene(self) -> bool:
        return self.has_start and self.has_stop and "*" not in self.residues


class Translator:
    def __init__(self, contigs: Mapping[str, Contig], excerpts: Mapping[str, Excerpt]) -> None:
        self.contigs, self.excerpts = contigs, excerpts

    def obstacle(self, cds: CodingSequence) -> Status | None:
        """Why the CDS's bases cannot be had."""
        if cds.fault or (cds.code is not None and cds.code not in KNOWN_CODES):
            return Status.BAD_FEATURE
        status = None
        for segment in cds.segments:
            if not (excerpt := self.excerpts.get(segment.contig)):
                return Status.MISSING_SEQUENCE
            if segment not in excerpt.pieces:
                if not segment.fits(excerpt.length):
                    return Status.OUT_OF_BOUNDS
                status = Status.TOO_LONG
        return status

    def bases(self, segments: Sequence[Segment]) -> str:
        return "".join([self.excerpts[segment.contig].pieces[segment].bases for segment in segments])

    def is_whole_gene(self, cds: CodingSequence, code_number: int) -> bool:
        code = genetic_code(code_number)
        dna = self.bases(cds.segments)
        return (
            len(dna) % 3 == 0
            and dna[-3:] in code.stops
            and self._read(cds, cds.segments, 0, code).is_whole_gene
        )

    def protein(self, cds: CodingSequence, code_number: int) -> Protein:
        status = self.obstacle(cds)
        residues, start_complete, end_complete, rare_start = "", False, False, False
        if status is None:
            translation = self._best_translation(cds, genetic_code(code_number))
            status, start_complete = self._status(cds, translation)
            end_complete = translation.has_stop and not cds.end_missing
            rare_start = translation.first_codon not in (COMMON_STARTS if code_number != 1 else ("ATG",))
            if status != Status.OUT_OF_BOUNDS and "*" not in translation.residues:
                residues = "M" + translation.residues[1:] if start_complete else translation.residues
        leading = cds.segments[0]
        start, end = leading.start, leading.end
        for segment in cds.segments[1:]:
            if segment.contig == leading.contig:
                start, end = min(start, segment.start), max(end, segment.end)
        return Protein(
            id=cds.id,
            sequence=residues,
            status=status,
            start_complete=start_complete,
            end_complete=end_complete,
            start_uncertain=not start_complete or rare_start or cds.start_unsupported,
            product=cds.product,
            gene=cds.gene,
            locus_tag=cds.locus_tag,
            organelle=self.contigs[leading.contig].organelle,
            genetic_code=code_number,
            taxon=self.contigs[leading.contig].taxon,
            locus=Locus(
                leading.contig,
                start,
                end,
                leading.strand,
                tuple([segment.feature_number for segment in cds.segments]),
                cds.transcript_numbers,
                cds.transcript_id,
            ),
        )

    def _piece(self, segment: Segment) -> Piece:
        return self.excerpts[segment.contig].pieces[segment]

    def _best_translation(self, cds: CodingSequence, code: GeneticCode) -> Translation:
        """The CDS as stated, unless that is broken and another reading of it is a flawless gene."""
        stated = self._read(cds, cds.segments, cds.segments[0].phase, code)
        if stated.is_whole_gene or cds.pseudo or cds.non_coding:
            return stated
        for order in self._other_orders(cds, "*" in stated.residues):
            other = self._read(cds, order, 0, code)
            if other.is_whole_gene and len(self.bases(order)) % 3 == 0:
                return other
        return stated

    def _other_orders(self, cds: CodingSequence, has_internal_stop: bool) -> Iterator[Sequence[Segment]]:
        segments = cds.segments
        if has_internal_stop and segments[0].phase:
            yield segments  # with the phase ignored
        if len(segments) == 1:
            return
        yield sorted(segments, key=lambda segment: segment.feature_number)
        if cds.trans_spliced and len(segments) <= MOST_SEGMENTS_PERMUTED:
            yield from permutations(segments)
        elif (
            len(segments) <= MOST_SEGMENTS_ROTATED
            and not self._piece(segments[0]).before
            and not self._piece(segments[-1]).after
        ):
            # A gene split at the origin of a circle begins somewhere in the middle of its sorted segments.
            yield from (segments[i:] + segments[:i] for i in range(1, len(segments)))

    def _read(
        self, cds: CodingSequence, segments: Sequence[Segment], phase: int, code: GeneticCode
    ) -> Translation:
        dna = self.bases(segments)[phase:]
        spare = dna[len(dna) // 3 * 3 :]
        residues = code.translate(dna)
        if len(spare) == 2 and cds.reads_last_two_bases:
            residues += code.translate(spare + "N").strip("X")
        for position, residue in cds.recoded.items():
            offset = self._offset(segments, position)
            if offset is not None and offset >= phase:
                index = (offset - phase) // 3
                residues = residues[:index] + residue + residues[index + 1 :]

        has_stop = residues.endswith("*") or (not spare and dna[-3:] in code.stops and not cds.recoded)
        if has_stop:
            residues = residues[:-1]
        elif spare:
            # In mitochondria, polyadenylation finishes a stop.
            has_stop = spare in ("T", "TA") and self.contigs[segments[0].contig].organelle == MITOCHONDRION
        else:
            # GTF, and some GFF3, leave the stop out of the CDS.
            has_stop = cds.stop_annotated or self._piece(segments[-1]).after in code.stops
        first_codon = dna[:3]
        is_start = (
            first_codon in code.starts
            or residues.startswith("M")
            or (cds.start_edited and first_codon == "ACG")
        )
        has_start = is_start and bool(residues) and not phase and not cds.start_missing
        return Translation(residues, first_codon, has_start, has_stop, segments)

    def _offset(self, segments: Sequence[Segment], position: int) -> int | None:
        passed = 0
        for segment in segments:
            for place in (position, position + self.excerpts[segment.contig].length):
                if segment.start <= place <= segment.end:
                    return passed + (segment.end - place if segment.strand == "-" else place - segment.start)
            passed += segment.end - segment.start + 1
        return None

    def _status(self, cds: CodingSequence, translation: Translation) -> tuple[Status, bool]:
        """The status, and whether the start is complete."""
        has_start, has_end = translation.has_start, translation.has_stop and not cds.end_missing
        fault = sequence_fault(translation.residues)
        # Not every file marks its circles: a flawless gene across the origin shows one.
        if not translation.is_whole_gene and any(
            segment.end > self.excerpts[segment.contig].length and not self.contigs[segment.contig].circular
            for segment in cds.segments
        ):
            return Status.OUT_OF_BOUNDS, False
        if cds.pseudo:
            start_cut = _is_edge(self._piece(translation.segments[0]).before) and not (
                has_start and translation.first_codon == "ATG" and not cds.open_at_edges
            )
            end_cut = _is_edge(self._piece(translation.segments[-1]).after) and not has_end
            if fault or cds.disrupted or not (start_cut or end_cut):
                return Status.PSEUDOGENE, has_start
            return Status.PARTIAL, has_start and not start_cut
        if cds.non_coding:
            return Status.NON_CODING, has_start
        return fault or (Status.OK if has_start and has_end else Status.PARTIAL), has_start


def _is_edge(flank: str) -> bool:
    """The end of a contig, or of its stretch of a scaffold."""
    return len(flank) < FLANK or "N" in flank
