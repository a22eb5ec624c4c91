"""A GFF3 or GTF file as a document: proteins out of it, results back into it."""

from collections.abc import Iterator

from ..document import Document
from ..errors import InputError
from ..genome import Genome
from ..inputs import BYTE_ORDER_MARK, Source, chunks_of
from ..proteome import TranslationSettings, translate_annotation
from ..qualifiers import qualifiers
from ..records import Protein
from ..submission import submission_qualifiers
from ..writer import Run, Writer
from .dialects import GTF, Dialect
from .fasta import read_genome
from .gff_genes import group_coding_sequences
from .gff_lines import read_lines, starts_fasta

HEADER = "#!subloc-annotate"


def read_gff(
    source: Source, dialect: Dialect, genome: Genome | None, settings: TranslationSettings
) -> Document:
    lines = read_lines(source, dialect)
    if genome is None:
        if lines.embedded_fasta is None:
            raise InputError(
                f"{source.name}: no genome: the file has no ##FASTA section, so give a FASTA file after it"
            )
        name = f"{source.name} (##FASTA section)"
        genome = Genome(name, read_genome(name, lines.embedded_fasta))
    annotation = lines.annotation
    annotation.coding_sequences = group_coding_sequences(lines)
    del lines  # before the genome takes its share of memory
    proteins = translate_annotation(annotation, genome, settings)
    return Document(
        source.name,
        dialect.name,
        len(proteins),
        proteins.__iter__,
        lambda run: GffRewriter(run, source, dialect),
        annotation.notes,
    )


class GffRewriter(Writer):
    """Writes only at the end, so that a stopped run leaves no GFF that looks whole."""

    def __init__(self, run: Run, source: Source, dialect: Dialect) -> None:
        super().__init__(run)
        self.source, self.dialect = source, dialect
        # By line. Text is spelt while the network still runs; NCBI's form depends on the line.
        self._additions: dict[int, str | Protein] = {}

    def entry(self, protein: Protein) -> str:
        if locus := protein.locus:
            addition = protein if self.run.ncbi else self.dialect.spelt(qualifiers(protein))
            for number in locus.feature_numbers + (() if self.run.ncbi else locus.transcript_numbers):
                # A line that several proteins share gets nothing.
                self._additions[number] = "" if number in self._additions else addition
        return ""

    def closing(self) -> Iterator[str]:
        header: str | None = f"{HEADER} {self.run.provenance}"
        text = self.source.rewound()
        for number, line in enumerate(text, 1):
            if number == 1 and line.startswith(BYTE_ORDER_MARK):
                yield BYTE_ORDER_MARK
                line = line[1:]
            if line.startswith(HEADER):
                continue
            if header and line.strip() and not line.startswith("##gff-version"):
                yield header + (line[len(line.rstrip("\r\n")) :] or "\n")
                header = None
            if starts_fasta(line):
                yield line
                break
            addition = self._additions.get(number, "")
            yield self._rewritten(line, addition) if addition or "subloc" in line else line
        yield from chunks_of(text)

    def _rewritten(self, line: str, addition: str | Protein) -> str:
        content = line.rstrip("\r\n")
        columns = content.split("\t")
        if len(columns) < 9 or line.startswith("#"):
            return line
        if "subloc" in columns[8]:
            columns[8] = self.dialect.without_own(columns[8])
        if isinstance(addition, str):
            columns[8] = self.dialect.with_added(columns[8], addition)
        else:
            existing = self.dialect.parse(columns[8])
            note_key = "note" if self.dialect is GTF or "note" in existing else "Note"
            columns[8] = self.dialect.with_merged(
                columns[8], submission_qualifiers(addition, existing, note_key)
            )
        return "\t".join(columns) + line[len(content) :]
