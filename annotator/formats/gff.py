"""A GFF3 or GTF file as a document: proteins out of it, results back into it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..document import Document
from ..errors import InputError
from ..genome import Genome
from ..inputs import BYTE_ORDER_MARK, Source, chunks_of
from ..proteome import TranslationSettings, translate_annotation
from ..qualifiers import Qualifiers, qualifiers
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
    def __init__(self, run: Run, source: Source, dialect: Dialect) -> None:
        super().__init__(run)
        self.source, self.dialect = source, dialect
        self.proteins: list[Protein] = []
        self._latest: tuple[Protein | None, Qualifiers] = None, {}

    def entry(self, protein: Protein) -> str:
        self.proteins.append(protein)
        return ""

    def closing(self) -> Iterator[str]:
        owners = _sole_owners(self.proteins, with_transcripts=not self.run.ncbi)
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
            if number in owners or "subloc" in line:
                line = self._rewritten(line, owners.get(number))
            yield line
        yield from chunks_of(text)

    def _qualifiers(self, protein: Protein) -> Qualifiers:
        """A protein's lines mostly follow one another."""
        if protein is not self._latest[0]:
            self._latest = protein, qualifiers(protein)
        return self._latest[1]

    def _rewritten(self, line: str, protein: Protein | None) -> str:
        content = line.rstrip("\r\n")
        columns = content.split("\t")
        if len(columns) < 9 or line.startswith("#"):
            return line
        if "subloc" in columns[8]:
            columns[8] = self.dialect.without_own(columns[8])
        if protein and self.run.ncbi:
            existing = self.dialect.parse(columns[8])
            note_key = "note" if self.dialect is GTF or "note" in existing else "Note"
            columns[8] = self.dialect.with_own(columns[8], submission_qualifiers(protein, existing, note_key))
        elif protein:
            columns[8] = self.dialect.with_own(columns[8], self._qualifiers(protein))
        return "\t".join(columns) + line[len(content) :]


def _sole_owners(proteins: Sequence[Protein], with_transcripts: bool) -> dict[int, Protein]:
    """The protein of each line that describes exactly one."""
    claims = [
        (number, protein)
        for protein in proteins
        if (locus := protein.locus)
        for number in locus.feature_numbers + (locus.transcript_numbers if with_transcripts else ())
    ]
    counts = Counter(number for number, _ in claims)
    return {number: protein for number, protein in claims if counts[number] == 1}
