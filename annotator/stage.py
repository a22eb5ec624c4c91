"""The protocol that every stage follows, built in or not."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, ClassVar, TypeVar, cast

from .jobs import Job
from .options import Option
from .records import Protein

Item = TypeVar("Item")
Result = TypeVar("Result")


class Context:
    """What the stages of one input share."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.scratch: dict[Hashable, Any] = {}  # lasts for this input only
        self._shared: dict[Hashable, object] = {}

    def for_another_input(self, threads: int) -> "Context":
        other = Context(threads)
        other._shared = self._shared
        return other

    def shared(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """Makes a costly thing, such as a model, only once for all of an annotator's inputs."""
        if key not in self._shared:
            self._shared[key] = make()
        return cast(Result, self._shared[key])

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(max(1, self.threads - 1))

    def start(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Job[Result]:
        """Like `map`, but returns at once. The job's `results()` waits."""
        return Job(function, items, self._pool, self.threads - 1)

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Runs on the user's threads, and keeps the order."""
        return self.start(function, items).results()


class Stage:
    """Adds results to proteins. One instance serves one input, and sees only its predictable proteins."""

    options: ClassVar[Sequence[Option]] = ()
    needs: ClassVar[Sequence[str]] = ()  # what earlier stages must provide
    follows: ClassVar[Sequence[str]] = ()  # what must come earlier, if any stage provides it
    provides: ClassVar[Sequence[str]] = ()
    results: ClassVar[Sequence[str]] = ()  # the names that it passes to `Protein.with_results`
    # It runs only if one of these options is on, and listing it turns on the first.
    switches: ClassVar[Sequence[str]] = ()
    continues: ClassVar[str] = ""  # an earlier stage, whose settings it gets besides its own

    @classmethod
    def settled(cls, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        """May fill in an option whose default depends on another, or refuse with a `UsageError`."""
        return settings

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        self.settings = settings
        self.context = context

    def survey(self, proteins: Iterable[Protein]) -> None:
        """May read through the whole input, as no stage has touched it, before the first batch."""

    def foresee(self, proteins: Sequence[Protein]) -> None:
        """Sees each batch early, as no stage has touched it, so that it may `start` work on spare threads."""

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        """Returns the same proteins in the same order, with results added."""
        raise NotImplementedError

    def finish(self) -> None:
        """Follows the last batch, and may still fail the run before any file appears."""

    def locations(self) -> Sequence[str]:
        """The locations that its calls may name. Each gets a column in the table."""
        return ()

    def notes(self) -> Sequence[str]:
        """Lines for the closing summary."""
        return ()

    def provenance(self) -> Mapping[str, object]:
        """The settings to record in annotated files. Override it to keep a path or a secret out."""
        return self.settings
