"""Altered proteins and decoys, so that the network learns signals and not sequences."""

import numpy as np
from Bio.Align import substitution_matrices
from Bio.Data.CodonTable import unambiguous_dna_by_id
from numpy.typing import NDArray

from ..encoding import AMINO_ACIDS, PADDING, UNKNOWN

Codes = NDArray[np.int64]

METHIONINE = AMINO_ACIDS.index("M")
LONGEST = 1008
MOST_MUTATED = 0.25


def _substitutes() -> Codes:
    """For each residue, 256 draws of what replaces it in BLOSUM62's alignments."""
    blosum = substitution_matrices.load("BLOSUM62")
    background = np.array([83, 14, 55, 67, 39, 71, 23, 59, 58, 97, 24, 41, 47, 39, 55, 66, 53, 69, 11, 29])
    odds = np.array([[(a != b) * 2 ** (blosum[a][b] / 1.5) for b in AMINO_ACIDS] for a in AMINO_ACIDS])
    cumulative = (odds * background).cumsum(1)
    table = np.full((PADDING, 256), UNKNOWN)
    table[:UNKNOWN] = [np.searchsorted(row / row[-1], (np.arange(256) + 0.5) / 256) for row in cumulative]
    return table


SUBSTITUTES = _substitutes()
CODON_BASES = np.array([[a, b, c] for a in range(4) for b in range(4) for c in range(4)])
CODON_RESIDUES = np.array(
    [
        AMINO_ACIDS.find(unambiguous_dna_by_id[1].forward_table.get("".join("ACGT"[i] for i in bases), "*"))
        for bases in CODON_BASES
    ]
)


def mutate(codes: Codes, rng: np.random.Generator) -> Codes:
    rates = np.full(len(codes), rng.uniform(0, MOST_MUTATED))
    # One substitution can destroy a sorting signal, and those lie at the termini.
    rates[:40] *= 0.3
    rates[-8:] *= 0.2
    rates[0] = 0
    changed = np.flatnonzero(rng.random(len(codes)) < rates)
    codes = codes.copy()
    codes[changed] = SUBSTITUTES[codes[changed], rng.integers(256, size=len(changed))]
    if rng.random() < 0.01:
        gap = rng.integers(len(codes))
        codes[gap : gap + rng.integers(1, 30)] = UNKNOWN
    return codes


def cut(length: int, rng: np.random.Generator, keep_middle: bool) -> tuple[Codes, bool]:
    """The positions to keep, and whether the network is told that the start is complete."""
    positions = np.arange(length)
    draw = rng.random()
    if draw < 0.12:
        positions = positions[rng.integers(min(25, length // 3) + 1) :]
    elif draw < 0.17:
        positions = positions[rng.integers(2 * length // 3) :]
    if len(positions) > 120 and rng.random() < 0.03:
        positions = positions[: rng.integers(60, len(positions))]
    kept = LONGEST if keep_middle or rng.random() < 0.5 else int(rng.integers(220, 520))
    if len(positions) > kept:
        head = int(kept * rng.uniform(0.55, 0.8))
        positions = np.concatenate([positions[:head], positions[head - kept :]])
    return positions, draw < 0.05 or draw >= 0.17


def decoy(codes: Codes, rng: np.random.Generator) -> Codes:
    """The protein shuffled, or an open reading frame from a wrong frame of a gene that encodes it."""
    codes = codes[: rng.integers(40, 500)]
    if rng.random() < 0.6:
        return np.concatenate([[METHIONINE], rng.permutation(codes[1:])])
    gc_preference = np.exp(rng.uniform(-1.5, 2) * np.isin(CODON_BASES, (1, 2)).sum(1))
    weights = (codes[:, None] == CODON_RESIDUES) * gc_preference
    bases = CODON_BASES[(weights / rng.exponential(size=weights.shape)).argmax(1)].ravel()
    frame = rng.integers(1, 6)
    bases = (3 - bases[::-1] if frame >= 3 else bases)[frame % 3 :]
    residues = CODON_RESIDUES[bases[: len(bases) // 3 * 3].reshape(-1, 3) @ (16, 4, 1)]
    return np.concatenate([[METHIONINE], residues[residues >= 0]])
