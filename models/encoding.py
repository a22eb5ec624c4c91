"""Turns a protein into the network's input, for training and prediction alike."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Chain = tuple[str, bool]  # a sequence, and whether its start is complete

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
UNKNOWN = len(AMINO_ACIDS)
PADDING = UNKNOWN + 1
STRIDE = 16  # residues per position of the coarsest layer

START_REACH = 96  # distances from a terminus are told apart this far
END_REACH = 24
MISSING_START = START_REACH + 1

_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(AMINO_ACIDS.encode())] = range(UNKNOWN)
_CODES[list(b"UO")] = _CODES[list(b"CK")]
_FROM_START = {True: bytes(range(START_REACH)), False: bytes([MISSING_START]) * START_REACH}
_TO_END = bytes(reversed(range(END_REACH)))


def residue_codes(sequence: str) -> NDArray[np.int64]:
    return np.frombuffer(_code_bytes(sequence), np.uint8).astype(np.int64)


def residue_counts(sequence: str) -> NDArray[np.int64]:
    return np.bincount(residue_codes(sequence), minlength=PADDING)[:UNKNOWN]


def padded_length(length: int) -> int:
    return -(-length // STRIDE) * STRIDE


def encode(codes: NDArray[np.int64], start_complete: bool, offset: int = 0) -> NDArray[np.int64]:
    """One row per residue: its code and its distances from the termini, padded to whole strides."""
    return _tokens([_columns(codes.astype(np.uint8).tobytes(), start_complete, offset)])[0, ...]


def encode_stack(chains: Iterable[Chain]) -> NDArray[np.int64]:
    """Like `encode`, for proteins of one padded length."""
    return _tokens([_columns(_code_bytes(sequence), start_complete) for sequence, start_complete in chains])


def _code_bytes(sequence: str) -> bytes:
    return sequence.encode("ascii", "replace").translate(_CODES.data)


def _columns(codes: bytes, start_complete: bool, offset: int = 0) -> bytes:
    """At this size, bytes are several times as quick as arrays."""
    length = len(codes)
    columns = (
        (codes, b"%c" % PADDING),
        (_FROM_START[start_complete][:length], b"%c" % START_REACH),
        (_TO_END[max(0, END_REACH - length) :].rjust(length, b"%c" % END_REACH), b"%c" % END_REACH),
    )
    size = padded_length(offset + length)
    return b"".join([(filler * offset + column).ljust(size, filler) for column, filler in columns])


def _tokens(proteins: list[bytes]) -> NDArray[np.int64]:
    columns = np.frombuffer(b"".join(proteins), np.uint8).reshape(len(proteins), 3, -1)
    return columns.swapaxes(1, 2).astype(np.int64, order="C")
