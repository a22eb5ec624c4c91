"""Work that the caller's thread shares with helper threads."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class Job(Generic[Result]):
    """Helpers start on the items at once, and the caller joins in when it asks for the results."""

    def __init__(
        self, function: Callable[[Any], Result], items: Sequence[object], pool: Executor, helpers: int
    ) -> None:
        self._function, self._items = function, items
        self._untaken = iter(range(len(items)))
        self._results: dict[int, Result] = {}
        self._helpers = [pool.submit(self._work) for _ in range(min(helpers, len(items) - 1))]

    def _work(self) -> None:
        try:
            for place in self._untaken:
                self._results[place] = self._function(self._items[place])
        finally:
            deque(self._untaken, 0)  # a failure or Ctrl-C in one thread stops them all

    def results(self) -> list[Result]:
        self._work()
        for helper in self._helpers:
            if not helper.cancel():
                helper.result()
        return [self._results[place] for place in range(len(self._items))]
