"""Turns a protein into the network's input, for training and prediction alike."""

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN = len(AMINO_ACIDS)
PADDING = UNKNOWN + 1
STRIDE = 16  # residues per position of the coarsest layer

START_REACH = 96  # distances from a terminus are told apart this far
END_REACH = 24
MISSING_START = START_REACH + 1

_CODES = np.full(256, UNKNOWN, np.int64)
_CODES[list(AMINO_ACIDS.encode())] = range(UNKNOWN)
_CODES[list(b"UO")] = _CODES[list(b"CK")]


def residue_codes(sequence: str) -> NDArray[np.int64]:
    return _CODES[np.frombuffer(sequence.encode("ascii", "replace"), np.uint8)]


def residue_counts(sequence: str) -> NDArray[np.int64]:
    return np.bincount(residue_codes(sequence), minlength=PADDING)[:UNKNOWN]


def encode(codes: NDArray[np.int64], start_complete: bool, offset: int = 0) -> NDArray[np.int64]:
    """One row per residue: its code and its distances from the termini, padded to whole strides."""
    length = len(codes)
    tokens = np.empty((-(-(offset + length) // STRIDE) * STRIDE, 3), np.int64)
    tokens[:] = PADDING, START_REACH, END_REACH
    protein = tokens[offset : offset + length]
    protein[:, 0] = codes
    protein[:START_REACH, 1] = np.arange(min(length, START_REACH)) if start_complete else MISSING_START
    protein[-END_REACH:, 2] = np.arange(min(length, END_REACH))[::-1]
    return tokens
