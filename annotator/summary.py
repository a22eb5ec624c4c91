"""Counts what a run found."""

from collections import Counter
from dataclasses import dataclass, field

from .qualifiers import called
from .records import UNKNOWN, Protein, Status

SKIP_REASONS = {
    Status.PSEUDOGENE: "flagged as a pseudogene",
    Status.NON_CODING: "its parent is a non-coding RNA",
    Status.INTERNAL_STOP: "a stop codon inside the CDS",
    Status.MISSING_SEQUENCE: "its sequence is not in the genome",
    Status.OUT_OF_BOUNDS: "runs past the end of its sequence",
    Status.BAD_FEATURE: "the feature cannot be read",
    Status.BAD_SEQUENCE: "empty, mostly X, or not a protein",
    Status.TOO_LONG: "longer than any known protein",
    Status.VIRAL: "from a virus, which the models do not cover",
    Status.NOT_COVERED: "from an organism that the chosen model does not cover",
}


@dataclass
class Summary:
    name: str
    notes: list[str] = field(default_factory=list)
    statuses: Counter[Status] = field(default_factory=Counter)
    organisms: Counter[str] = field(default_factory=Counter)
    locations: Counter[str] = field(default_factory=Counter)  # a protein counts in each of its locations

    def add(self, protein: Protein) -> None:
        self.statuses[protein.status] += 1
        if protein.predictable and protein.organism:
            self.organisms[protein.organism] += 1
        if protein.call:
            self.locations.update(called(protein.call))

    @property
    def skipped(self) -> dict[Status, int]:
        return {status: count for status, count in self.statuses.most_common() if status in SKIP_REASONS}

    def __str__(self) -> str:
        total, skipped = self.statuses.total(), sum(self.skipped.values())
        lines = [
            f"{self.name}: {total:,} {'protein' if total == 1 else 'proteins'}, {total - skipped:,} analysed "
            f"({self.statuses[Status.PARTIAL]:,} partial), {skipped:,} skipped",
            *self.notes,
        ]
        if self.locations:
            lines.append("Locations:")
        for location, count in sorted(self.locations.most_common(), key=lambda item: item[0] == UNKNOWN):
            lines.append(f"  {location:<22}{count:>9,} {count / (total - skipped):>7.1%}")
        if skipped:
            lines.append("Skipped:")
        lines += [
            f"  {status:<22}{count:>9,}   {SKIP_REASONS[status]}" for status, count in self.skipped.items()
        ]
        return "\n".join(lines)
