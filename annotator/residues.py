"""Judges amino acid sequences, whether translated here or given by the user."""

import re

from .records import Protein, Status

LONGEST_PROTEIN = 100_000  # titin has about 36,000 residues

_NUCLEOTIDES = str.maketrans("", "", "ACGTUN-")


def nucleotide_count(sequence: str) -> int:
    return len(sequence) - len(sequence.translate(_NUCLEOTIDES))


def _is_letters(sequence: str) -> bool:
    return sequence.encode("ascii", "replace").isalpha()


def sequence_fault(sequence: str) -> Status | None:
    if "*" in sequence:
        return Status.INTERNAL_STOP
    if len(sequence) > LONGEST_PROTEIN:
        return Status.TOO_LONG
    if not _is_letters(sequence) or 2 * sequence.count("X") > len(sequence):
        return Status.BAD_SEQUENCE
    return None


def given_protein(name: str, sequence: str, product: str = "", partial: bool = False) -> Protein:
    """A protein that came without its gene: only a methionine shows that its start is there."""
    sequence = "".join(sequence.upper().split()).rstrip("*.")
    fault = sequence_fault(sequence)
    if len(sequence) >= 50 and nucleotide_count(sequence) == len(sequence):
        fault = Status.BAD_SEQUENCE
    start_complete = sequence.startswith("M")
    # NCBI names the organelle that encodes a protein just before the species.
    organelle = re.search(r"\((mitochondrion|chloroplast|plastid|apicoplast)\) \[", product)
    return Protein(
        id=name,
        sequence=sequence if _is_letters(sequence) else "",
        status=fault or (Status.OK if start_complete and not partial else Status.PARTIAL),
        start_complete=start_complete,
        start_uncertain=not start_complete,
        product=product,
        organelle="" if not organelle else "mitochondrion" if organelle[1] == "mitochondrion" else "plastid",
    )
