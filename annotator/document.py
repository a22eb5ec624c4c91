"""An input, whatever its format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from .records import Protein
from .writer import Run, Writer


@dataclass
class Document:
    name: str
    format_name: str  # of its result, when the user names none
    count: int
    proteins: Callable[[], Iterator[Protein]]  # each call starts from the first
    rewriter: Callable[[Run], Writer] | None = None  # writes results into the input's own text
    notes: Sequence[str] = field(default_factory=list)
