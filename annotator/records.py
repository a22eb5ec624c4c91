"""A protein and the results that stages add to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

Span = tuple[int, int]  # 1-based, both ends included
ResultValue = str | int | float

UNKNOWN = "unknown"


class Status(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    PSEUDOGENE = "pseudogene"
    NON_CODING = "non_coding"
    INTERNAL_STOP = "internal_stop"
    MISSING_SEQUENCE = "missing_sequence"
    OUT_OF_BOUNDS = "out_of_bounds"
    BAD_FEATURE = "bad_feature"
    BAD_SEQUENCE = "bad_sequence"
    TOO_LONG = "too_long"
    VIRAL = "viral"
    NOT_COVERED = "not_covered"


@dataclass(frozen=True, slots=True)
class Locus:
    """Where the gene lies, and which parts of the input describe it."""

    contig: str
    start: int
    end: int
    strand: str
    feature_numbers: tuple[int, ...] = ()
    transcript_numbers: tuple[int, ...] = ()
    transcript_id: str = ""


@dataclass(frozen=True, slots=True)
class Taxon:
    """What the input says about the species."""

    name: str = ""
    ncbi_id: str = ""
    lineage: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Topology:
    """Positions refer to the untrimmed protein."""

    signal_peptide: Span | None = None
    signal_type: str = ""
    helices: tuple[Span, ...] = ()
    strands: tuple[Span, ...] = ()
    n_terminus: str = ""  # `in` or `out`, for a protein that crosses a membrane


@dataclass(frozen=True, slots=True)
class Call:
    """Where a protein lives. `locations` is empty when the call is too unsure to be made."""

    locations: tuple[str, ...]
    probabilities: Mapping[str, float]
    reliability: int
    reason: str = ""

    @classmethod
    def of(cls, locations: tuple[str, ...], probabilities: Mapping[str, float], reason: str = "") -> Self:
        weakest_called = min(probabilities[location] for location in locations)
        strongest_other = max((p for name, p in probabilities.items() if name not in locations), default=0)
        reliability = min(5, max(1, 1 + int(5 * (weakest_called - strongest_other))))
        return cls(locations, probabilities, reliability, reason)

    @property
    def best_location(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def confidence(self) -> float:
        return max(self.probabilities.values())


@dataclass(frozen=True, slots=True)
class Protein:
    id: str
    sequence: str  # untrimmed; empty when there is no translation free of stops
    status: Status = Status.OK
    start_complete: bool = True
    end_complete: bool = True
    start_uncertain: bool = False
    product: str = ""
    gene: str = ""
    locus_tag: str = ""
    locus: Locus | None = None
    genetic_code: int | None = None
    organelle: str = ""  # `mitochondrion` or `plastid`, when that organelle's genome encodes it
    taxon: Taxon = Taxon()
    organism: str = ""
    organism_probabilities: Mapping[str, float] = field(default_factory=dict)  # empty when certain
    trimmed: int = 0
    topology: Topology | None = None
    call: Call | None = None
    results: Mapping[str, ResultValue] = field(default_factory=dict)  # written to every output
    features: Mapping[str, object] = field(default_factory=dict)  # for later stages; never written

    @property
    def predictable(self) -> bool:
        return self.status in (Status.OK, Status.PARTIAL)

    def with_results(self, **results: ResultValue) -> Self:
        return replace(self, results={**self.results, **results})
