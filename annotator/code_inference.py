"""Infers a genetic code from the CDS, where the file states none."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from .codons import genetic_code

STANDARD, BACTERIAL = 1, 11
VERTEBRATE_MITOCHONDRIAL, YEAST_MITOCHONDRIAL, MOULD_AND_MYCOPLASMA, INVERTEBRATE_MITOCHONDRIAL = 2, 3, 4, 5
# Stop codons can only reveal codes that reassign them: TGA (4), TAG (15), or TAA and TAG (6).
NUCLEAR_CODES: tuple[int, ...] = (STANDARD, MOULD_AND_MYCOPLASMA, 15, 6)
SAMPLED_GENES, FEWEST_SAMPLED = 1000, 50  # evenly spaced: in a genome, and on each of its sequences
FEWEST_WITNESSES = 3
LEAST_WITNESS_SHARE = 0.1
LEAST_BACTERIAL_START_SHARE = 0.01
LONGEST_ANIMAL_MITOCHONDRION = 25_000

Gene = TypeVar("Gene")


class Reading(NamedTuple):
    """A CDS's bases from its first whole codon on."""

    dna: str
    start_missing: bool
    spliced: bool


def infer_nuclear_codes(
    genes: Mapping[str, Sequence[Gene]], read: Callable[[Gene], Reading]
) -> dict[str, int]:
    """One code for all sequences, except those with enough genes to speak for themselves."""
    step = max(1, sum(map(len, genes.values())) // SAMPLED_GENES)
    readings = {
        name: list(map(read, own[:: max(1, min(step, len(own) // FEWEST_SAMPLED))]))
        for name, own in genes.items()
    }
    fits = {name: _fit(contig_readings) for name, contig_readings in readings.items()}
    overall: Counter[int] = Counter()
    for fit in fits.values():
        overall.update(fit)
    common = _best(overall, sum(map(len, readings.values())), STANDARD)
    usual = _by_starts([reading for group in readings.values() for reading in group])
    codes = {name: _best(fit, len(readings[name]), common) for name, fit in fits.items()}
    return {name: usual if code == STANDARD else code for name, code in codes.items()}


def _fit(readings: Sequence[Reading]) -> Counter[int]:
    """A point for each CDS that a code reads through, and another if it then finds the stop."""
    codes = {number: genetic_code(number) for number in NUCLEAR_CODES}
    points: Counter[int] = Counter()
    for dna, _, _ in readings:
        # The other codes' stops are among the standard ones, so most CDS need one translation.
        is_open_in_all = "*" not in codes[STANDARD].translate(dna)[:-1]
        last_codon = dna[len(dna) // 3 * 3 - 3 :][:3]
        for number, code in codes.items():
            if is_open_in_all or "*" not in code.translate(dna)[:-1]:
                points[number] += 1 + (last_codon in code.stops)
    return points


def _best(points: Counter[int], count: int, default: int) -> int:
    best = max(NUCLEAR_CODES, key=points.__getitem__)
    witnesses = (points[best] - points[default]) / 2
    return best if witnesses >= max(FEWEST_WITNESSES, LEAST_WITNESS_SHARE * count) else default


def _by_starts(readings: Sequence[Reading]) -> int:
    """Codes 1 and 11 differ only in their start codons."""
    if sum(reading.spliced for reading in readings) > 0.1 * len(readings) + 1:
        return STANDARD
    alternative = genetic_code(BACTERIAL).starts - {"ATG"}
    count = sum(reading.dna[:3] in alternative for reading in readings if not reading.start_missing)
    return BACTERIAL if count > LEAST_BACTERIAL_START_SHARE * len(readings) else STANDARD


def infer_mitochondrial_code(readings: Sequence[Reading], length: int) -> int:
    """Several codes share their stops, so the genome's size and make-up have to tell them apart."""
    codons = Counter(dna[i : i + 3] for dna, _, _ in readings for i in range(0, len(dna) - 5, 3))
    if not codons["TGA"]:
        return STANDARD
    if length <= LONGEST_ANIMAL_MITOCHONDRION and not any(reading.spliced for reading in readings):
        return INVERTEBRATE_MITOCHONDRIAL if codons["AGA"] + codons["AGG"] else VERTEBRATE_MITOCHONDRIAL
    # Budding yeasts gave CTN to threonine and all but lost CGN, in genomes very poor in G and C.
    gc_bases = sum(count * (codon.count("G") + codon.count("C")) for codon, count in codons.items())
    return YEAST_MITOCHONDRIAL if gc_bases < 0.25 * 3 * codons.total() else MOULD_AND_MYCOPLASMA
