"""Keeps helper threads running the network while the main thread does everything else."""

import weakref
from collections import deque
from collections.abc import Iterable, Sequence

from subloc.annotator import Context
from subloc.annotator.jobs import Job
from subloc.models.analysis import Analysis
from subloc.models.encoding import Chain
from subloc.models.network import Reading, stacks
from subloc.models.predictor import Predictor

STACKS_PER_JOB = 48


class ReadAhead:
    def __init__(self, predictor: Predictor, context: Context) -> None:
        self._predictor, self._context = predictor, weakref.proxy(context)  # which holds this in turn
        self._jobs: deque[tuple[list[Chain], Job[list[Reading]]]] = deque()
        self._awaited: set[Chain] = set()

    def start(self, chains: Iterable[Chain]) -> None:
        remembered = self._predictor.recent.get
        new = [chain for chain in dict.fromkeys(chains) if not (chain in self._awaited or remembered(chain))]
        self._awaited.update(new)
        unread = stacks(new)
        for first in range(0, len(unread), STACKS_PER_JOB):
            part = unread[first : first + STACKS_PER_JOB]
            job = self._context.start(self._predictor.network.read, part)
            self._jobs.append(([chain for stack in part for chain in stack], job))

    def analyses(self, chains: Sequence[Chain]) -> list[Analysis]:
        self.start(chains)
        while not self._awaited.isdisjoint(chains):
            part, job = self._jobs.popleft()
            self._predictor.interpret(part, [reading for stack in job.results() for reading in stack])
            self._awaited.difference_update(part)
        return [self._predictor.analyse(*chain) for chain in chains]
