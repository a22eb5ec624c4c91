"""Cuts the annotated segments out of a genome, holding one sequence at a time."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .codons import reverse_complement
from .errors import InputError
from .genes import Annotation, Segment
from .long_sequence import LongSequence
from .residues import LONGEST_PROTEIN

LONGEST_CDS = 3 * LONGEST_PROTEIN + 5  # with a phase and a stop
FLANK = 3  # one codon


class GenomeSequence(NamedTuple):
    name: str
    description: str
    bases: str | LongSequence


class Genome(NamedTuple):
    name: str
    sequences: Iterable[GenomeSequence]


@dataclass(slots=True)
class Piece:
    """A segment's bases and their flanks, on its own strand. A flank is short at a sequence end."""

    before: str
    bases: str
    after: str


@dataclass(slots=True)
class Excerpt:
    """What translation needs of one genome sequence. Segments that cannot be translated have no piece."""

    name: str
    description: str
    length: int
    pieces: dict[Segment, Piece]


def cut_excerpts(annotation: Annotation, genome: Genome) -> dict[str, Excerpt]:
    """Excerpts by the annotation's sequence names."""
    wanted: dict[str, list[Segment]] = defaultdict(list)
    for cds in annotation.coding_sequences:
        is_wanted = cds.length <= LONGEST_CDS
        for segment in cds.segments:
            wanted[segment.contig] += [segment] * is_wanted
    namesakes = defaultdict(list)
    for name in wanted:
        namesakes[_bare_name(name)].append(name)

    exact: dict[str, Excerpt] = {}
    similar = defaultdict(list)
    example = ""
    for sequence in genome.sequences:
        example = example or sequence.name
        if sequence.name in exact:
            raise InputError(f"{genome.name}: two sequences are named '{sequence.name}'")
        if sequence.name in wanted:
            exact[sequence.name] = _excerpt(sequence, wanted[sequence.name])
        elif len(names := namesakes.get(_bare_name(sequence.name), [])) == 1:
            similar[names[0]].append(_excerpt(sequence, wanted[names[0]]))

    resolved = {name: found[0] for name, found in similar.items() if len(found) == 1 and name not in exact}
    if resolved:
        name, excerpt = next(iter(resolved.items()))
        annotation.notes.append(
            f"Sequence names: matched {len(resolved):,} by ignoring a prefix, "
            f"such as '{name}' to '{excerpt.name}'"
        )
    if not exact and not resolved:
        raise InputError(
            f"{annotation.name}: sequence names do not match those in {genome.name}: "
            f"the annotation has '{next(iter(wanted))}', the genome has '{example}'"
        )
    return exact | resolved


def _bare_name(name: str) -> str:
    bare = re.sub(r"^chr(omosome)?_?(?=.)", "", name.rstrip("|").rpartition("|")[2], flags=re.I)
    return "MT" if bare == "M" else bare


def _excerpt(sequence: GenomeSequence, segments: list[Segment]) -> Excerpt:
    bases, length = sequence.bases, len(sequence.bases)
    pieces = {}
    for segment in segments:
        if not segment.fits(length):
            continue
        start = (segment.start - 1) % length
        end = start + (size := segment.length)
        text = bases[max(0, start - FLANK) : end + FLANK]
        if end > length:
            text += bases[: end - length + FLANK]
        text = text.upper().replace("U", "T")
        before = min(start, FLANK)
        if segment.strand == "-":
            text, before = reverse_complement(text), len(text) - before - size
        after = before + size
        pieces[segment] = Piece(sys.intern(text[:before]), text[before:after], sys.intern(text[after:]))
    return Excerpt(sequence.name, sequence.description, length, pieces)
