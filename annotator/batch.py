"""Annotates many genomes with one model, and goes on where an earlier run stopped."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .api import Annotator, Progress
from .destinations import Destinations
from .errors import InputError, SublocError, UsageError
from .formats.catalogue import SUFFIXES
from .formats.multiqc import multiqc_json
from .formats.recognition import result_format
from .formats.table import delimited, inert
from .inputs import PathLike
from .outputs import DRAFT_PREFIX, check_destinations, whole_files, writing
from .records import UNKNOWN
from .sample_sheet import Sample, read_samples

MATRIX = "locations.tsv"
MULTIQC = "subloc_mqc.json"
RECEIPT = "receipt.json"

Receipt = dict[str, Any]


@dataclass
class BatchResult:
    annotated: list[str] = field(default_factory=list)
    up_to_date: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    ignored_columns: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        groups = {"annotated": self.annotated, "up to date": self.up_to_date, "failed": self.failures}
        counts = ", ".join(f"{len(samples):,} {state}" for state, samples in groups.items())
        ignored = (
            f"\nColumns ignored in the sheet: {', '.join(self.ignored_columns)}"
            if self.ignored_columns
            else ""
        )
        return f"Samples: {counts}{ignored}"


def run_batch(
    annotator: Annotator,
    sheet: PathLike,
    outdir: PathLike,
    *,
    format: str | None = None,
    table: str | None = None,
    proteins: str | None = None,
    report: str | None = None,
    multiqc: str | None = None,
    candidates: str | None = None,
    ncbi: bool = False,
    select: Sequence[str] = (),
    mature: bool = False,
    progress: Progress | None = None,
) -> BatchResult:
    """Each sample gets a folder. The arguments from `table` to `candidates` name files within it."""
    wanted = Destinations(
        None, format, table or "table.tsv", proteins, report, multiqc, candidates, ncbi, select, mature
    )
    for name in wanted.paths:
        if Path(name).name != name or name in (RECEIPT, "-"):
            raise UsageError(
                f"{name}: in a batch, give a bare file name, which is used in each sample's folder"
            )
    locations = annotator.locations()
    wanted.check(locations)
    samples, ignored = read_samples(sheet, annotator.configuration.option_names)
    if clash := {sample.name for sample in samples} & {MATRIX, MULTIQC}:
        raise InputError(f"{sheet}: the sample name '{min(clash)}' is taken by one of the batch's own files")
    folder = Path(outdir)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    inputs = [Path(sheet), *(path for sample in samples for path in (sample.input, sample.genome) if path)]
    check_destinations([folder / MATRIX, folder / MULTIQC], inputs)
    protected = {path.resolve() for path in inputs}

    result = BatchResult(ignored_columns=ignored)
    receipts = {}
    for done, sample in enumerate(samples):
        if progress:
            progress(done, len(samples))
        try:
            receipts[sample.name], is_new = _annotate(
                annotator, sample, folder / sample.name, wanted, protected
            )
            (result.annotated if is_new else result.up_to_date).append(sample.name)
        except SublocError as error:
            result.failures[sample.name] = str(error)
    with whole_files([folder / MATRIX, folder / MULTIQC]) as (matrix, plot), writing(folder):
        matrix.writelines(_matrix(receipts, locations))
        plot.write(multiqc_json({name: receipt["locations"] for name, receipt in receipts.items()}))
    return result


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _annotate(
    annotator: Annotator, sample: Sample, folder: Path, wanted: Destinations, protected: set[Path]
) -> tuple[Receipt, bool]:
    """The receipt is written last, so a sample that has a matching one is finished."""
    annotator = annotator.with_options(**sample.options)
    request = {
        "settings": annotator.provenance(),
        "inputs": [_checksum(path) for path in (sample.input, sample.genome) if path],
        "outputs": {name: list(value) if name == "select" else value for name, value in vars(wanted).items()},
    }
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, InputError):
        receipt: Receipt = json.loads((folder / RECEIPT).read_bytes())
        files = receipt["files"].items()
        if receipt["request"] == request and all(
            _checksum(folder / name) == digest for name, digest in files
        ):
            return receipt, False

    wanted = replace(wanted, output=sample.name + SUFFIXES[wanted.format or result_format(sample.input)])
    paths: dict[str, Any] = {
        name: folder / value
        for name, value in vars(wanted).items()
        if name != "format" and isinstance(value, str)
    }
    for path in (*paths.values(), folder / RECEIPT):
        if path.resolve() in protected:
            raise InputError(f"{path}: this output is also an input; choose another --outdir")
    with writing(folder):
        folder.mkdir(exist_ok=True)
        for left_by_a_kill in folder.glob(f"{DRAFT_PREFIX}*"):
            left_by_a_kill.unlink()
    summary = annotator.annotate(sample.input, sample.genome, **(vars(wanted) | paths))
    receipt = {
        "request": request,
        "files": {path.name: _checksum(path) for path in paths.values()},
        "organism": ",".join(name for name, _ in summary.organisms.most_common()),
        "proteins": summary.statuses.total(),
        "skipped": sum(summary.skipped.values()),
        "locations": dict(summary.locations.most_common()),
        "notes": summary.notes,
    }
    with whole_files([folder / RECEIPT]) as (stream,), writing(folder / RECEIPT):
        json.dump(receipt, stream, indent=1)
    return receipt, True


def _matrix(receipts: dict[str, Receipt], locations: Sequence[str]) -> list[str]:
    columns = dict.fromkeys(
        [*locations, UNKNOWN, *(name for receipt in receipts.values() for name in receipt["locations"])]
    )
    facts = ("organism", "proteins", "skipped")
    return [delimited(["sample", *facts, *columns])] + [
        delimited(
            [
                inert(name),
                *(receipt[fact] for fact in facts),
                *(receipt["locations"].get(c, 0) for c in columns),
            ]
        )
        for name, receipt in receipts.items()
    ]
