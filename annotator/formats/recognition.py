"""Tells an input's format from its content, and reads it."""

import io
import re
from collections.abc import Iterable
from contextlib import closing
from itertools import islice

from ..document import Document
from ..errors import InputError
from ..genome import Genome
from ..inputs import BYTE_ORDER_MARK, PathLike, Source, display_name, read_chunks
from ..proteome import TranslationSettings
from .dialects import GFF3, GTF
from .fasta import census, read_protein_fasta, read_records, refuse_dna
from .gff import read_gff

MOST_FEATURES_READ = 1000

_SPACED_FEATURE = re.compile(r"[ ,;]\d+[ ,;]+\d+[ ,;]+\S+[ ,;]+[+.-][ ,;]+[012.][ ,;]")


def recognise(name: str, lines: Iterable[str]) -> str:
    """`fasta`, or the name of an annotation format."""
    declared = has_features = False
    content = (
        (number, text)
        for number, line in enumerate(lines, 1)
        if (text := line.lstrip(BYTE_ORDER_MARK).strip("\r\n")).strip()
        and (not text.startswith(("#", ";")) or text.startswith("##gff-version"))
    )
    first_line = 0
    spaced = False
    for number, line in islice(content, MOST_FEATURES_READ):
        if line.startswith("##gff-version"):
            declared = True
            continue
        first_line = first_line or number
        columns = line.split("\t")
        if len(columns) >= 8 and columns[3].strip().isdecimal():
            has_features = True
            attributes = "".join(columns[8:9])
            if re.search(r"(^|; *)(gene|transcript)_id +[^ =;]", attributes):
                return "gtf"
            if re.search(r"(^|;) *(ID|Parent)=", attributes):
                return "gff3"
        elif line.startswith(">"):
            if not (has_features or declared) and number == first_line:
                return "fasta"
            break
        elif line.startswith("LOCUS "):
            return "genbank"
        elif line.startswith("ID   "):
            return "uniprot" if re.search(r"\bAA\.?\s*$", line) else "embl"
        spaced |= bool(_SPACED_FEATURE.search(line, 0, 500))
    if spaced and not has_features:
        raise InputError(f"{name}: line {first_line}: the columns of GFF3 and GTF must be separated by tabs")
    if has_features or declared:
        return "gff3"
    if not first_line:
        raise InputError(f"{name}: the file is empty, apart from comments and blank lines")
    raise InputError(f"{name}: line {first_line}: not GFF3, GTF, GenBank, EMBL, UniProt or FASTA")


def result_format(path: PathLike) -> str:
    """The format of a file's result, when the user names none."""
    with closing(read_chunks(path)) as chunks:
        kind = recognise(display_name(path), next(chunks).splitlines())
    return "tsv" if kind == "fasta" else kind


def refuse_genome(name: str, start: str, genome: Genome | None) -> None:
    """Judges by the start of an input."""
    try:
        if recognise(name, io.StringIO(start, newline="")) != "fasta":
            return
    except InputError:
        return  # the rest may tell more
    found = census(read_records(name, [start]))
    if found.is_dna and genome:
        raise InputError(
            f"{name}: is a genome, but the annotation comes first: "
            f"the arguments may be swapped ({genome.name} {name})"
        )
    refuse_dna(name, found)


def read_document(source: Source, genome: Genome | None, settings: TranslationSettings) -> Document:
    kind = recognise(source.name, source.rewound())
    if kind in ("gff3", "gtf"):
        return read_gff(source, GTF if kind == "gtf" else GFF3, genome, settings)
    if kind in ("genbank", "embl"):
        from .insdc import EMBL, GENBANK, read_insdc  # Bio.SeqIO is slow to import

        return read_insdc(source, EMBL if kind == "embl" else GENBANK, genome, settings)
    if genome:
        raise InputError(f"{source.name}: holds proteins, which need no genome: leave out {genome.name}")
    if kind == "uniprot":
        from .uniprot import read_uniprot

        return read_uniprot(source)
    return read_protein_fasta(source)
