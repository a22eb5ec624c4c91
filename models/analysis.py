"""What the network says of a protein, and a compact memory of the latest such answers."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .encoding import Chain
from .network import Logits, Reading
from .topology import Segments, decode
from .vocabulary import EUKARYOTE_LOCATIONS, ORGANISMS

REMEMBERED_PROTEINS = 20_000
_LOCATIONS_END = len(ORGANISMS) * (1 + len(EUKARYOTE_LOCATIONS))


class Analysis(NamedTuple):
    """All that can be said of a sequence before its organism is known."""

    numbers: bytes  # as arrays they would take twice the memory
    segments: Segments

    @property
    def organism(self) -> Logits:
        return np.frombuffer(self.numbers, np.float32, len(ORGANISMS))

    @property
    def locations(self) -> Logits:
        """By organism and location."""
        return np.ndarray(
            (len(ORGANISMS), len(EUKARYOTE_LOCATIONS)), np.float32, self.numbers, 4 * len(ORGANISMS)
        )

    @property
    def genuine(self) -> float:
        return memoryview(self.numbers).cast("f")[_LOCATIONS_END]

    @property
    def summary(self) -> Logits:
        return np.frombuffer(self.numbers, np.float32)[_LOCATIONS_END + 1 :]


def analyses_of(
    chains: Sequence[Chain], readings: Sequence[Reading], keep_summary: bool = False
) -> list[Analysis]:
    """Quicker for many proteins at once."""
    analyses = []
    for reading, segments in zip(
        readings, decode([sequence for sequence, _ in chains], readings), strict=True
    ):
        kept = [reading.organism, reading.locations, reading.genuine, *[reading.summary] * keep_summary]
        analyses.append(Analysis(b"".join([part.tobytes() for part in kept]), segments))
    return analyses


class RecentAnalyses:
    """Forgets the oldest first. Threads may share it.

    A chain is known by its 64-bit hash, which Python computes once, so that no sequence is held.
    """

    def __init__(self) -> None:
        self._room = REMEMBERED_PROTEINS
        self._by_hash: OrderedDict[int, Analysis] = OrderedDict()

    def make_room(self, count: int) -> None:
        """For this many more than usual, which will be asked for a second time."""
        self._room = max(self._room, REMEMBERED_PROTEINS + count)

    def get(self, chain: Chain) -> Analysis | None:
        return self._by_hash.get(hash(chain))

    def add(self, chain: Chain, analysis: Analysis) -> None:
        self._by_hash[hash(chain)] = analysis
        if len(self._by_hash) > self._room:
            self._by_hash.popitem(last=False)
