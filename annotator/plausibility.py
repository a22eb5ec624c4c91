"""Refuses a genome that does not belong to its annotation."""

from collections import Counter
from collections.abc import Mapping, Sequence

from .errors import InputError
from .genes import Annotation
from .genome import Excerpt
from .records import Locus, Protein, Status

TOLERATED_SHARE = 0.15
TOLERATED_COUNT = 3  # so that a few faults never condemn a small file
MOST_PAST_ONE_END = 10

_BROKEN = (Status.INTERNAL_STOP, Status.OUT_OF_BOUNDS, Status.MISSING_SEQUENCE)
_NO_EVIDENCE = (Status.PSEUDOGENE, Status.NON_CODING, Status.BAD_FEATURE)


def check_genome_fits(
    annotation: Annotation, genome_name: str, excerpts: Mapping[str, Excerpt], proteins: Sequence[Protein]
) -> None:
    loci: dict[Status, list[Locus]] = {status: [] for status in _BROKEN}
    for protein in proteins:
        if protein.status in loci and protein.locus:
            loci[protein.status].append(protein.locus)

    overruns = Counter(locus.contig for locus in loci[Status.OUT_OF_BOUNDS])
    for locus in loci[Status.OUT_OF_BOUNDS]:
        length, declared = excerpts[locus.contig].length, annotation.contigs[locus.contig].declared_length
        if length < locus.end <= (declared or 0) or overruns[locus.contig] > MOST_PAST_ONE_END:
            raise InputError(
                f"{genome_name}: sequence '{locus.contig}' has {length:,} bases, but {annotation.name} "
                f"{annotation.unit} {locus.feature_numbers[0]} has a CDS ending at {locus.end:,}: "
                "the genome is truncated or from another assembly"
            )

    judged = sum(protein.status not in _NO_EVIDENCE for protein in proteins)
    broken = sum(map(len, loci.values()))
    missing = loci[Status.MISSING_SEQUENCE]
    if broken > TOLERATED_SHARE * judged + TOLERATED_COUNT or broken == judged >= TOLERATED_COUNT:
        if 2 * len(missing) > broken:
            raise InputError(
                f"{genome_name}: lacks the sequences of {len(missing):,} of {judged:,} CDS "
                f"in {annotation.name}: "
                f"it has '{next(iter(excerpts.values())).name}' but not '{missing[0].contig}'; "
                "it is truncated, or the names do not match"
            )
        example = max(loci.values(), key=len)[0]
        raise InputError(
            f"{genome_name}: {broken:,} of {judged:,} CDS in {annotation.name} ({broken / judged:.0%}) "
            "have internal stops or lie outside the genome, "
            f"as at {annotation.unit} {example.feature_numbers[0]}: "
            "the genome is from another assembly, or the genetic code is wrong"
        )
    if missing:
        absent = dict.fromkeys(locus.contig for locus in missing)
        annotation.notes.append(
            f"Sequences missing from the genome: {len(absent):,}, such as '{missing[0].contig}'"
        )
