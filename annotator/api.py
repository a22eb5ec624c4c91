"""The Python API, on which the command is built."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, Self
from urllib.parse import quote

from .config_file import ConfigFile, read_config
from .configuration import StageChoice, choose_stages, configure
from .destinations import Destinations, write_all
from .document import Document
from .errors import InputError, UsageError
from .inputs import STANDARD_STREAM, PathLike
from .interpreter import tuned_interpreter
from .options import as_text, names
from .organelles import MITOCHONDRION, PLASTID
from .outputs import check_destinations
from .pipeline import Pipeline
from .proteome import TranslationSettings
from .qualifiers import OWN_NAME_PATTERN, qualifiers
from .records import Protein
from .sources import AnyInput, GenomeInput, open_document, paths_among
from .stage import Context
from .summary import Summary
from .version import VERSION
from .writer import Run

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

Progress = Callable[[int, int], None]  # proteins done, and in all


class Annotator:
    """A configured pipeline. Keep one for many inputs: it loads the model once.

    `options` are the command's, with underscores: `Annotator(organism="plant", min_confidence=0.8)`.
    A stage is named, or given as its class.
    """

    def __init__(
        self,
        *,
        config: PathLike | ConfigFile | None = None,
        stages: Sequence[StageChoice] | None = None,
        add_stages: Sequence[StageChoice] = (),
        **options: object,
    ) -> None:
        self._file = (
            config if isinstance(config, ConfigFile) else read_config(config) if config else ConfigFile()
        )
        self._stages = choose_stages(self._file, stages, add_stages)
        self._options = options
        self.configuration = configure(self._stages, self._file, options)
        self._context = Context(self.configuration.threads)

    def with_options(self, **options: object) -> Self:
        """An annotator that differs in these options, and shares this one's model."""
        other = copy(self)
        other._options = {
            name.replace("-", "_"): value for name, value in (*self._options.items(), *options.items())
        }
        other.configuration = configure(self._stages, self._file, other._options)
        return other

    def predict(self, source: AnyInput, genome: "GenomeInput | None" = None) -> list[Protein]:
        """Every protein of the input with its results, in input order. A string is a path."""
        pipeline = Pipeline(self.configuration, self._context)
        with tuned_interpreter(), open_document(source, genome, self._translation_settings()) as document:
            pipeline.survey(document)
            return [protein for batch in pipeline.batches(document) for protein in batch]

    def add_qualifiers(self, records: "Iterable[SeqRecord]") -> list[Protein]:
        """Writes the results into the CDS features of Biopython records, replacing earlier ones."""
        from .formats.seq_records import coding_features

        records = list(records)
        if not (features := coding_features(records)):
            raise InputError("the records: have no CDS features; genes must be called first")
        proteins = self.predict(records)
        for feature, protein in zip(features, proteins, strict=True):
            kept = {
                key: value
                for key, value in feature.qualifiers.items()
                if not re.fullmatch(OWN_NAME_PATTERN, key)
            }
            feature.qualifiers = kept | qualifiers(protein)
        return proteins

    def annotate(
        self,
        source: AnyInput,
        genome: "GenomeInput | None" = None,
        *,
        output: PathLike | None = None,
        format: str | None = None,
        table: PathLike | None = None,
        proteins: PathLike | None = None,
        report: PathLike | None = None,
        multiqc: PathLike | None = None,
        candidates: PathLike | None = None,
        ncbi: bool = False,
        select: Sequence[str] = (),
        mature: bool = False,
        progress: Progress | None = None,
    ) -> Summary:
        """Writes the files that are named, whole or not at all. `-` is standard output."""
        destinations = Destinations(
            output, format, table, proteins, report, multiqc, candidates, ncbi, names(as_text(select)), mature
        )
        inputs = paths_among(source, genome, self._file.name or None)
        if inputs.count(STANDARD_STREAM) > 1:
            raise UsageError("only one input can come from standard input")
        check_destinations(destinations.paths, inputs)
        pipeline = Pipeline(self.configuration, self._context)
        destinations.check(pipeline.locations)
        with tuned_interpreter(), open_document(source, genome, self._translation_settings()) as document:
            summary = Summary(document.name)
            run = Run(
                self._provenance(pipeline, ncbi), pipeline.locations, pipeline.result_names, ncbi, summary
            )
            writers = destinations.writers(document, run)
            write_all(destinations.paths, writers, _counted(pipeline, document, summary, progress))
        return summary

    def locations(self) -> tuple[str, ...]:
        """Every location that the stages may call."""
        return Pipeline(self.configuration, self._context).locations

    def provenance(self) -> str:
        """The version, the model and the options that affect results, as annotated files record them."""
        return self._provenance(Pipeline(self.configuration, self._context), ncbi=False)

    def _provenance(self, pipeline: Pipeline, ncbi: bool) -> str:
        engine = {
            name: value for name, value in self.configuration.engine.items() if value and name != "threads"
        }
        settings = {**pipeline.provenance, **engine, **({"ncbi": True} if ncbi else {})}
        pairs = (
            f"{name}={quote(as_text(value), ',|:', errors='replace')}" for name, value in settings.items()
        )
        return " ".join([VERSION, *pairs])

    def _translation_settings(self) -> TranslationSettings:
        engine = self.configuration.engine
        organelles = dict.fromkeys(engine["mitochondrial"], MITOCHONDRION) | dict.fromkeys(
            engine["plastid"], PLASTID
        )
        return TranslationSettings(engine["genetic-code"], organelles)


def _counted(
    pipeline: Pipeline, document: Document, summary: Summary, progress: Progress | None
) -> Iterator[list[Protein]]:
    report = progress or (lambda done, total: None)
    report(0, document.count)
    pipeline.survey(document)
    for batch in pipeline.batches(document):
        for protein in batch:
            summary.add(protein)
        report(summary.statuses.total(), document.count)
        yield batch
    summary.notes += [*document.notes, *pipeline.notes()]
