"""FASTA: genomes and proteins in, proteins out."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..document import Document
from ..errors import InputError
from ..genome import GenomeSequence
from ..inputs import BYTE_ORDER_MARK, Source
from ..long_sequence import LongSequence
from ..qualifiers import called
from ..records import Locus, Protein, Status
from ..residues import given_protein, nucleotide_count
from ..writer import Run, Writer

LINE_WIDTH = 60
MOST_LETTERS_HELD = 16_000_000

_HEADER_MARK = re.compile(r">(?<![^\n]>)")  # at the start of a line
_PRODIGAL_HEADER = re.compile(r"# (\d{1,18}) # (\d{1,18}) # (-?)1 # ID=.*partial=([01])([01])")
_PROTEIN_ONLY_LETTERS = re.compile("[EFILPQ]", re.I)


def read_records(name: str, chunks: Iterable[str]) -> Iterator[GenomeSequence]:
    """Works on large chunks, since a genome has tens of millions of lines."""
    header: str | None = None
    parts: list[str] = []
    long: LongSequence | None = None
    for block in _blocks(chunks):
        for index, text in enumerate(_HEADER_MARK.split(block) if ">" in block else [block]):
            if index:
                if header is not None:
                    yield _record(header, parts, long)
                (header, _, text), long = text.partition("\n"), None
            if ";" in text or "#" in text:
                text = re.sub(r"(?m)^[;#].*", "", text)
            if header is None and text.strip():
                raise InputError(f"{name}: not FASTA: the first line does not start with '>'")
            parts.append(text.replace("\n", "").replace(" ", "").replace("\t", ""))
        if sum(map(len, parts)) > MOST_LETTERS_HELD:
            long = long or LongSequence()
            long.extend(parts)
            parts.clear()
    if header is None:
        raise InputError(f"{name}: has no sequences")
    yield _record(header, parts, long)


def _blocks(chunks: Iterable[str]) -> Iterator[str]:
    """Whole lines, except that a long line of sequence may be broken between two letters."""
    rest = ""
    for chunk in chunks:
        # Joined files have a byte order mark in the middle.
        block, _, rest = (rest + chunk.replace(BYTE_ORDER_MARK, "").replace("\r", "\n")).rpartition("\n")
        yield block
        if not rest.startswith((">", ";", "#")) and rest[-1:].isalpha():
            yield rest[:-1]
            rest = rest[-1]
    yield rest


def _record(header: str, parts: list[str], long: LongSequence | None) -> GenomeSequence:
    name, description = [*header.split(maxsplit=1), "", ""][:2]
    if long:
        long.extend(parts)
    record = GenomeSequence(name, description.strip(), long or "".join(parts))
    parts.clear()
    return record


def read_genome(name: str, chunks: Iterable[str]) -> Iterator[GenomeSequence]:
    return checked_dna(name, read_records(name, chunks))


def checked_dna(name: str, records: Iterable[GenomeSequence]) -> Iterator[GenomeSequence]:
    for index, record in enumerate(records):
        # Only the first is judged: a GFF3 may embed proteins after its contigs.
        start = record.bases[:1000]
        if index == 0 and len(_PROTEIN_ONLY_LETTERS.findall(start)) > 0.1 * len(start):
            raise InputError(f"{name}: sequence '{record.name}' is a protein, but the genome must be DNA")
        yield record


class Census(NamedTuple):
    records: int
    letters: int
    is_dna: bool
    first_name: str


def census(records: Iterable[GenomeSequence]) -> Census:
    count = letters = nucleotides = 0
    example = ""
    for record in records:
        start = record.bases[:1000].upper()
        count, letters, nucleotides = count + 1, letters + len(start), nucleotides + nucleotide_count(start)
        example = example or record.name
    return Census(count, letters, nucleotides > 0.9 * letters, example)


def count_proteins(name: str, records: Iterable[GenomeSequence]) -> int:
    """Also refuses DNA, before any work is done."""
    found = census(records)
    if found.records and not found.letters:
        raise InputError(f"{name}: has headers but no sequences; it may be truncated")
    refuse_dna(name, found)
    return found.records


def refuse_dna(name: str, found: Census) -> None:
    if found.is_dna:
        raise InputError(
            f"{name}: sequence '{found.first_name}' is DNA, not protein: genes must be called first "
            "(with Prodigal, Bakta or BRAKER, say); then give the annotation and this genome"
        )


def _read_proteins(source: Source) -> Iterator[Protein]:
    for number, (name, description, sequence) in enumerate(read_records(source.name, source.chunks()), 1):
        name = name or f"unnamed_{number}"
        if isinstance(sequence, LongSequence):
            yield Protein(name, "", Status.TOO_LONG, product=description)
        elif prodigal := _PRODIGAL_HEADER.match(description):
            start, end, minus, left_cut, right_cut = prodigal.groups()
            protein = given_protein(name, sequence, partial="1" in (left_cut, right_cut))
            complete = protein.start_complete and (right_cut if minus else left_cut) == "0"
            locus = Locus(name.rpartition("_")[0], int(start), int(end), minus or "+")
            has_end = (left_cut if minus else right_cut) == "0"
            yield replace(
                protein,
                locus=locus,
                start_complete=complete,
                end_complete=has_end,
                start_uncertain=not complete,
            )
        else:
            yield given_protein(name, sequence, description)


def read_protein_fasta(source: Source) -> Document:
    count = count_proteins(source.name, read_records(source.name, source.chunks()))
    return Document(source.name, "tsv", count, lambda: _read_proteins(source))


class ProteinWriter(Writer):
    """`select` keeps only the proteins called to one of its locations; `mature` cuts signal peptides off."""

    def __init__(self, run: Run, select: Collection[str] = (), mature: bool = False) -> None:
        super().__init__(run)
        self.select, self.mature = set(select), mature

    def entry(self, protein: Protein) -> str:
        if not protein.sequence or (
            self.select and not (protein.call and self.select & {*called(protein.call)})
        ):
            return ""
        sequence = protein.sequence
        if self.mature and protein.topology and protein.topology.signal_peptide:
            sequence = sequence[protein.topology.signal_peptide[1] :]
        header = " ".join(["_".join(protein.id.split()), *protein.product.split()])
        lines = [sequence[start : start + LINE_WIDTH] for start in range(0, len(sequence), LINE_WIDTH)]
        return "\n".join([f">{header}", *lines, ""])
