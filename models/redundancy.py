"""Sequence identity, for thinning a set and for finding nearest relatives."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from Bio.Align import PairwiseAligner

from .labelled import Labelled

HIGHEST_IDENTITY = 0.9
ALIGNED_CANDIDATES = 5

_ALIGNER = PairwiseAligner(mode="global", match_score=1, mismatch_score=0, gap_score=-1, end_gap_score=0)


def identity(first: str, second: str) -> float:
    """Identical residues, less gaps, as a share of the shorter sequence."""
    return float(_ALIGNER.score(first, second)) / min(len(first), len(second))


class WordIndex:
    """Only the sequences that share the most words with a query are worth aligning to it."""

    def __init__(self, word_length: int) -> None:
        self._length = word_length
        self._sequences: list[str] = []
        self._owners: dict[str, list[int]] = defaultdict(list)

    def _words(self, sequence: str, step: int) -> list[str]:
        starts = range(0, max(1, len(sequence) - self._length + 1), step)
        return list(dict.fromkeys(sequence[start : start + self._length] for start in starts))

    def add(self, sequence: str) -> None:
        for word in self._words(sequence, 2):
            self._owners[word].append(len(self._sequences))
        self._sequences.append(sequence)

    def candidates(self, sequence: str, least_share: float = 0) -> list[str]:
        words = self._words(sequence, 1)
        hits = Counter(owner for word in words for owner in self._owners.get(word, ()))
        return [
            self._sequences[n]
            for n, count in hits.most_common(ALIGNED_CANDIDATES)
            if count >= least_share * len(words)
        ]


def without_redundancy(rows: Sequence[Labelled]) -> list[Labelled]:
    """Among rows of one organism and location, keeps the longest of any that are over 90% identical."""
    indexes: dict[object, WordIndex] = defaultdict(lambda: WordIndex(8))
    kept = set()
    for number, row in sorted(enumerate(rows), key=lambda item: (-len(item[1].sequence), item[1].sequence)):
        index = indexes[row.organism, row.locations]
        # At 90% identity at least a fifth of the words survive, and half of those are indexed.
        if all(
            identity(row.sequence, other) <= HIGHEST_IDENTITY
            for other in index.candidates(row.sequence, 0.05)
        ):
            index.add(row.sequence)
            kept.add(number)
    return [row for number, row in enumerate(rows) if number in kept]
