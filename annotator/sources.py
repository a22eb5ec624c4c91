"""Opens whatever the Python API accepts as a document."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, runtime_checkable

from .document import Document
from .errors import InputError
from .formats.fasta import checked_dna, count_proteins, read_genome
from .formats.recognition import read_document, refuse_genome
from .genes import Annotation
from .genome import Genome, GenomeSequence
from .inputs import PathLike, display_name, open_source, read_chunks
from .proteome import TranslationSettings
from .residues import given_protein

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord


@runtime_checkable
class FeatureDatabase(Protocol):
    """What is used of a gffutils `FeatureDB`."""

    directives: list[str]

    def all_features(self) -> Iterable[Any]: ...


Sequences: TypeAlias = "Mapping[str, Any] | Iterable[str | SeqRecord] | SeqRecord"
GenomeInput: TypeAlias = "PathLike | Sequences"
AnyInput: TypeAlias = "PathLike | Sequences | FeatureDatabase"


def paths_among(*inputs: object) -> list[PathLike]:
    return [item for item in inputs if isinstance(item, str | os.PathLike)]


@contextmanager
def open_document(
    given: AnyInput, genome: "GenomeInput | None", settings: TranslationSettings
) -> Iterator[Document]:
    opened = None if genome is None else open_genome(genome)
    if isinstance(given, str | os.PathLike):
        name, chunks = display_name(given), read_chunks(given)
    elif isinstance(given, FeatureDatabase):
        lines = itertools.chain((f"##{directive}" for directive in given.directives), given.all_features())
        name, chunks = "the feature database", (f"{line}\n" for line in lines)
    else:
        yield _memory_document(given, opened, settings)
        return
    start = next(chunks, "")
    refuse_genome(name, start, opened)  # before gigabytes of it are copied
    with open_source(name, itertools.chain([start], chunks)) as source:
        yield read_document(source, opened, settings)


def open_genome(genome: GenomeInput) -> Genome:
    if isinstance(genome, str | os.PathLike):
        name = display_name(genome)
        return Genome(name, read_genome(name, read_chunks(genome)))
    return Genome("the genome", checked_dna("the genome", (_sequence(*item) for item in _named(genome))))


def _named(sequences: Sequences) -> Iterator[tuple[str, Any]]:
    if isinstance(sequences, Mapping):
        return ((str(name), item) for name, item in sequences.items())
    items: Iterable[Any] = [sequences] if hasattr(sequences, "features") else sequences
    return ((getattr(item, "id", f"sequence_{number}"), item) for number, item in enumerate(items, 1))


def _sequence(name: str, item: Any) -> GenomeSequence:
    description = getattr(item, "description", "").removeprefix(name).replace("<unknown description>", "")
    return GenomeSequence(name, description.strip(), str(getattr(item, "seq", item)))


def _memory_document(given: Sequences, genome: Genome | None, settings: TranslationSettings) -> Document:
    items = list(_named(given))
    if any(_has_genes(item) for _, item in items):
        from .formats.seq_records import counted, translate_records

        annotation = Annotation("the records", unit="CDS")
        records = [item for _, item in items]
        proteins = translate_records(annotation, lambda: counted(records), genome, settings)
        return Document(annotation.name, "tsv", len(proteins), proteins.__iter__, notes=annotation.notes)
    if genome:
        raise InputError("the sequences: have no CDS features, so a genome is of no use")
    sequences = [_sequence(*item) for item in items]
    count = count_proteins("the sequences", sequences)
    proteins = [given_protein(name, sequence[:], description) for name, description, sequence in sequences]
    return Document("the sequences", "tsv", count, proteins.__iter__)


def _has_genes(item: Any) -> bool:
    """A GenPept record has a CDS feature too, which points at its gene."""
    features = getattr(item, "features", ())
    return (
        any(feature.type == "CDS" for feature in features)
        and item.annotations.get("molecule_type") != "protein"
    )
