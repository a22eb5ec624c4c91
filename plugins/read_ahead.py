"""Keeps helper threads running the network while the main thread does everything else."""

import weakref
from collections import deque
from collections.abc import Iterable, Sequence

from subloc.annotator import Context
from subloc.annotator.jobs import Job
from subloc.models.analysis import Analysis, Chain
from subloc.models.network import Reading
from subloc.models.predictor import Predictor

PROTEINS_PER_JOB = 256


class ReadAhead:
    def __init__(self, predictor: Predictor, context: Context) -> None:
        self._predictor, self._context = predictor, weakref.proxy(context)  # which holds this in turn
        self._jobs: deque[tuple[list[Chain], Job[Reading]]] = deque()
        self._awaited: set[Chain] = set()

    def start(self, chains: Iterable[Chain]) -> None:
        remembered, read = self._predictor.recent.get, self._predictor.network.read
        new = [chain for chain in dict.fromkeys(chains) if not (chain in self._awaited or remembered(chain))]
        self._awaited.update(new)
        for first in range(0, len(new), PROTEINS_PER_JOB):
            part = new[first : first + PROTEINS_PER_JOB]
            self._jobs.append((part, self._context.start(lambda chain: read(*chain), part)))

    def analyses(self, chains: Sequence[Chain]) -> list[Analysis]:
        self.start(chains)
        analyses = []
        for chain in chains:
            while chain in self._awaited:
                part, job = self._jobs.popleft()
                self._predictor.interpret(part, job.results())
                self._awaited.difference_update(part)
            analyses.append(self._predictor.analyse(*chain))
        return analyses
