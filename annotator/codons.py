"""Genetic codes as look-up tables, ambiguous bases included."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Data.IUPACData import ambiguous_dna_complement, ambiguous_dna_values

KNOWN_CODES = tuple(sorted(unambiguous_dna_by_id))

_BASES = "ACGT"
_COMPLEMENTS = str.maketrans(ambiguous_dna_complement)
_AMBIGUOUS_RESIDUES = {"DN": "B", "EQ": "Z", "IL": "J"}

# Each letter becomes four bits, one for each base that it may stand for.
_BASE_BITS = bytes(
    sum(1 << _BASES.index(base) for base in ambiguous_dna_values.get(chr(byte), _BASES))
    for byte in range(256)
)
# Three such bytes, read as one number, index the table of residues.
_CODON_MASK = np.array(0x0F0F0F)


@dataclass(frozen=True)
class GeneticCode:
    starts: frozenset[str]
    stops: frozenset[str]
    residues: np.ndarray[tuple[int, ...], np.dtype[np.uint8]]

    def translate(self, dna: str) -> str:
        """Whole codons only; a stop is `*`."""
        bits = (dna + "NNNNN").encode("ascii", "replace").translate(_BASE_BITS)
        words = np.ndarray(len(dna) // 3, "<i8", bits, 0, 3)
        return str(self.residues[words & _CODON_MASK].tobytes(), "ascii")


def reverse_complement(dna: str) -> str:
    return dna.translate(_COMPLEMENTS)[::-1]


@cache
def genetic_code(number: int) -> GeneticCode:
    table = unambiguous_dna_by_id[number]
    letters = "*ACDEFGHIKLMNPQRSTVWY"
    exact = [table.forward_table.get(a + b + c, "*") for a in _BASES for b in _BASES for c in _BASES]
    # For every codon, ambiguous or not, the set of residues that it may mean, as bits.
    meanings = np.array([1 << letters.index(letter) for letter in exact]).reshape(4, 4, 4)
    allowed = np.arange(16)[:, None] >> np.arange(4) & 1
    for _ in range(3):
        meanings = np.bitwise_or.reduce(np.moveaxis(meanings, 0, -1)[..., None, :] * allowed, -1)
    residues = np.zeros((16, 256, 256), np.uint8)
    used = residues[:, :16, :16].T  # by first, second and third base
    used[:] = ord("X")
    for group, letter in ({letter: letter for letter in letters} | _AMBIGUOUS_RESIDUES).items():
        used[meanings == sum(1 << letters.index(member) for member in group)] = ord(letter)
    return GeneticCode(frozenset(table.start_codons), frozenset(table.stop_codons), residues.ravel())
