"""Passes a document's proteins through the stages, a batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, pairwise

from .configuration import Configuration
from .document import Document
from .errors import StageError, SublocError
from .records import Protein
from .stage import Context, Stage

BATCH_PROTEINS, BATCH_RESIDUES = 512, 400_000


class Pipeline:
    """Serves one input."""

    def __init__(self, configuration: Configuration, context: Context) -> None:
        context = context.for_another_input(configuration.threads)
        self.stages: dict[str, Stage] = {}
        self.provenance: dict[str, object] = {"stages": tuple(configuration.stages)}
        for name, (kind, settings) in configuration.stages.items():
            with _blamed(name):
                self.stages[name] = kind(settings, context)
                for key, value in self.stages[name].provenance().items():
                    self.provenance[key if self.provenance.get(key, value) == value else f"{name}.{key}"] = (
                        value
                    )

    @property
    def result_names(self) -> tuple[str, ...]:
        return tuple(result for stage in self.stages.values() for result in stage.results)

    @property
    def locations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for stage in self.stages.values() for name in stage.locations()))

    def survey(self, document: Document) -> None:
        for name, stage in self.stages.items():
            with _blamed(name):
                stage.survey(protein for protein in document.proteins() if protein.predictable)

    def batches(self, document: Document) -> Iterator[list[Protein]]:
        # Pairs, so that the next batch is foreseen before this one is processed.
        for batch, _ in pairwise(chain(map(self._foreseen, _batched(document.proteins())), [[]])):
            for name in self.stages:
                if places := [place for place, protein in enumerate(batch) if protein.predictable]:
                    processed = self._process(name, [batch[place] for place in places])
                    for place, protein in zip(places, processed, strict=True):
                        batch[place] = protein
            yield batch
        for name, stage in self.stages.items():
            with _blamed(name):
                stage.finish()

    def notes(self) -> list[str]:
        notes: list[str] = []
        for name, stage in self.stages.items():
            with _blamed(name):
                notes += stage.notes()
        return notes

    def _foreseen(self, batch: list[Protein]) -> list[Protein]:
        if predictable := [protein for protein in batch if protein.predictable]:
            for name, stage in self.stages.items():
                with _blamed(name):
                    stage.foresee(predictable)
        return batch

    def _process(self, name: str, proteins: Sequence[Protein]) -> Sequence[Protein]:
        stage, declared = self.stages[name], set(self.result_names)
        identities = [(protein.id, protein.locus) for protein in proteins]
        with _blamed(name):
            processed = list(stage.process(proteins))
            if [(protein.id, protein.locus) for protein in processed] != identities:
                raise StageError(f"stage '{name}' must return the proteins that it was given, in their order")
        if undeclared := {result for protein in processed for result in protein.results} - declared:
            raise StageError(f"stage '{name}' must declare '{min(undeclared)}' in its `results`")
        return processed


def _batched(proteins: Iterator[Protein]) -> Iterator[list[Protein]]:
    batch, residues = [], 0
    for protein in proteins:
        batch.append(protein)
        residues += len(protein.sequence)
        if len(batch) == BATCH_PROTEINS or residues >= BATCH_RESIDUES:
            yield batch
            batch, residues = [], 0
    if batch:
        yield batch


@contextmanager
def _blamed(name: str) -> Iterator[None]:
    try:
        yield
    except SublocError:
        raise
    except Exception as error:
        raise StageError(f"stage '{name}' failed: {type(error).__name__}: {error}") from error
