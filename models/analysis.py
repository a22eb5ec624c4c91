"""What the network says of a protein, and a compact memory of the latest such answers."""

from collections import OrderedDict
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from .network import Logits, Reading
from .topology import Segments
from .vocabulary import EUKARYOTE_LOCATIONS, ORGANISMS

Chain = tuple[str, bool]  # a sequence, and whether its start is complete

REMEMBERED_PROTEINS = 20_000
_LOCATIONS_END = len(ORGANISMS) * (1 + len(EUKARYOTE_LOCATIONS))


class Analysis(NamedTuple):
    """All that can be said of a sequence before its organism is known."""

    numbers: bytes  # as arrays they would take twice the memory
    segments: Segments

    @classmethod
    def of(cls, reading: Reading, segments: Segments, keep_summary: bool) -> "Analysis":
        kept = [reading.organism, reading.locations, reading.genuine, *[reading.summary] * keep_summary]
        return cls(b"".join([part.tobytes() for part in kept]), segments)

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


class RecentAnalyses:
    """Forgets the oldest first. Threads may share it."""

    def __init__(self) -> None:
        self._room = REMEMBERED_PROTEINS
        self._by_digest: OrderedDict[bytes, Analysis] = OrderedDict()

    def make_room(self, count: int) -> None:
        """For this many more than usual, which will be asked for a second time."""
        self._room = max(self._room, REMEMBERED_PROTEINS + count)

    def get(self, chain: Chain) -> Analysis | None:
        return self._by_digest.get(_digest(*chain))

    def add(self, chain: Chain, analysis: Analysis) -> None:
        self._by_digest[_digest(*chain)] = analysis
        if len(self._by_digest) > self._room:
            self._by_digest.popitem(last=False)


def _digest(sequence: str, start_complete: bool) -> bytes:
    return blake2b(sequence.encode(), digest_size=15, salt=bytes([start_complete])).digest()
