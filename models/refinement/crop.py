"""The part of a protein that the language model reads."""

FIRST_RESIDUES, LAST_RESIDUES = 270, 112


def cropped(sequence: str, first: int = FIRST_RESIDUES, last: int = LAST_RESIDUES) -> str:
    """Both termini, which hold most sorting signals."""
    return sequence[:first] + sequence[first:][-last:]
