"""What to write, and where."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from .document import Document
from .errors import UsageError, unknown_name
from .formats.candidates import CandidatesWriter
from .formats.catalogue import IN_PLACE_FORMATS, check_format, writer_for
from .formats.fasta import ProteinWriter
from .formats.multiqc import MultiqcWriter
from .formats.report import ReportWriter
from .formats.table import TableWriter
from .inputs import PathLike
from .outputs import whole_files, writing
from .records import UNKNOWN, Protein
from .writer import Run, Writer


@dataclass(frozen=True)
class Destinations:
    output: PathLike | None = None
    format: str | None = None
    table: PathLike | None = None
    proteins: PathLike | None = None
    report: PathLike | None = None
    multiqc: PathLike | None = None
    candidates: PathLike | None = None
    ncbi: bool = False
    select: Sequence[str] = ()
    mature: bool = False

    @property
    def paths(self) -> list[PathLike]:
        files = (self.output, self.table, self.proteins, self.report, self.multiqc, self.candidates)
        return [path for path in files if path is not None]

    def check(self, locations: Sequence[str]) -> None:
        check_format(self.format)
        if (self.select or self.mature) and self.proteins is None:
            raise UsageError("--select and --mature shape the protein FASTA, so they need --proteins")
        for location in self.select:
            if location not in (*locations, UNKNOWN):
                raise UsageError(unknown_name("location", location, (*locations, UNKNOWN)))

    def writers(self, document: Document, run: Run) -> list[Writer]:
        """One for each of `paths`."""
        if self.ncbi and (self.format or document.format_name) not in IN_PLACE_FORMATS:
            raise UsageError(f"--ncbi applies only to the formats {', '.join(IN_PLACE_FORMATS)}")
        return [
            make(run)
            for path, make in (
                (self.output, writer_for(self.format, document)),
                (self.table, TableWriter),
                (self.proteins, lambda run: ProteinWriter(run, self.select, self.mature)),
                (self.report, ReportWriter),
                (self.multiqc, MultiqcWriter),
                (self.candidates, CandidatesWriter),
            )
            if path is not None
        ]


def write_all(paths: Sequence[PathLike], writers: Sequence[Writer], batches: Iterator[list[Protein]]) -> None:
    def write(path: PathLike, stream: IO[str], pieces: Iterable[str]) -> None:
        with writing(path):
            stream.writelines(pieces)

    with whole_files(paths) as streams:
        outputs = list(zip(paths, streams, writers, strict=True))
        for path, stream, writer in outputs:
            write(path, stream, [writer.opening()])
        for batch in batches:
            for path, stream, writer in outputs:
                write(path, stream, map(writer.entry, batch))
        for path, stream, writer in outputs:
            write(path, stream, writer.closing())
