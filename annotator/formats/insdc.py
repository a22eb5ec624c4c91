"""GenBank and EMBL files. Biopython reads them; results go into the text, so that nothing else changes."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from Bio import SeqIO
from Bio.SeqRecord import SeqRecord

from ..document import Document
from ..errors import InputError
from ..genes import Annotation
from ..genome import Genome
from ..inputs import BYTE_ORDER_MARK, Source
from ..proteome import TranslationSettings
from ..qualifiers import OWN_NAME_PATTERN, Qualifiers, one_line, qualifiers
from ..records import Protein
from ..submission import own_submission_values, submission_qualifiers
from ..writer import Run, Writer
from .seq_records import NumberedRecord, coding_features, translate_records

QUALIFIER_COLUMN = 21
LINE_WIDTH = 79


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    first_word: str
    margin: str  # how each line of the feature table starts


GENBANK, EMBL = Layout("genbank", "GenBank", "LOCUS", "     "), Layout("embl", "EMBL", "ID", "FT   ")


def read_insdc(
    source: Source, layout: Layout, genome: Genome | None, settings: TranslationSettings
) -> Document:
    annotation = Annotation(source.name)
    proteins = translate_records(annotation, lambda: _records(source, layout), genome, settings)
    return Document(
        source.name,
        layout.name,
        len(proteins),
        proteins.__iter__,
        lambda run: InsdcRewriter(run, source, layout),
        annotation.notes,
    )


def _records(source: Source, layout: Layout) -> Iterator[NumberedRecord]:
    lines: list[str] = []
    first_line = 0
    for number, line in enumerate(source.rewound(), 1):
        line = line.lstrip(BYTE_ORDER_MARK)
        if line.startswith(f"{layout.first_word} "):
            if lines:
                break
            first_line = number
        elif not lines:
            continue
        lines.append(line)
        if line.startswith("//"):
            record = _record(lines, layout, f"{source.name}: the record at line {first_line}")
            numbers = [first_line + own - 1 for own, _, is_cds in _blocks(lines, layout) if is_cds]
            if len(numbers) != len(coding_features([record])):
                raise InputError(
                    f"{source.name}: the feature table is not laid out in {layout.title}'s columns"
                )
            lines = []
            yield record, numbers
    if lines:
        raise InputError(
            f"{source.name}: the record at line {first_line} has no closing //: the file is truncated"
        )


def _record(lines: list[str], layout: Layout, place: str) -> SeqRecord:
    lines = [line.rstrip("\r\n") for line in lines if not line.isspace()]
    if layout is GENBANK:
        lines[0] = _regular_locus_line(lines[0])
    try:
        with warnings.catch_warnings(action="ignore"):
            record: SeqRecord = SeqIO.read(io.StringIO("\n".join([*lines, ""])), layout.name)
    except Exception as error:  # the parser also fails by assertion and by index
        raise InputError(f"{place} is not valid {layout.title}: {' '.join(str(error).split())}") from error
    if record.annotations.get("molecule_type") == "protein":
        raise InputError(f"{place} is a protein, not DNA: give proteins as FASTA")
    return record


def _regular_locus_line(line: str) -> str:
    """Prokka runs a long name into the length, which Biopython refuses."""
    match = re.match(r"LOCUS\s+(\S+?)(\s+\d{1,18})? bp\b", line)
    if not match:
        return line
    shape = "circular" if " circular" in line else "linear"
    return f"LOCUS       {match[1]:<16} {int(match[2] or 0):>11} bp    DNA     {shape:<8} UNK 01-JAN-1980"


def _blocks(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str], bool]]:
    """Each CDS feature's lines together, and every other line alone, with the number of the first."""
    feature: list[str] = []
    in_table, start = False, 0
    continuation = layout.margin.ljust(QUALIFIER_COLUMN)
    for number, line in enumerate(lines, 1):
        if feature and (line.startswith(continuation) or not line.strip()):
            feature.append(line)
            continue
        if feature:
            yield start, feature, True
            feature = []
        if line[:1].isalpha():
            in_table = line.startswith(("FEATURES", "FT"))
        if in_table and line.startswith(f"{layout.margin}CDS "):
            feature, start = [line], number
        else:
            yield number, [line], False
    if feature:
        yield start, feature, True


class InsdcRewriter(Writer):
    def __init__(self, run: Run, source: Source, layout: Layout) -> None:
        super().__init__(run)
        self.source, self.layout = source, layout
        self.owners: dict[int, Protein] = {}

    def entry(self, protein: Protein) -> str:
        if protein.locus:
            self.owners[protein.locus.feature_numbers[0]] = protein
        return ""

    def closing(self) -> Iterator[str]:
        for number, lines, is_cds in _blocks(self.source.rewound(), self.layout):
            protein = self.owners.get(number) if is_cds else None
            yield self._rewritten(lines, protein) if protein else "".join(lines)

    def _rewritten(self, lines: list[str], protein: Protein) -> str:
        parts = _qualifier_parts(lines)
        if any("subloc" in line for line in lines):
            own = set(own_submission_values(_attributes(parts)))
            parts = [
                part for part in parts if not (re.fullmatch(OWN_NAME_PATTERN, part[0]) or part[:2] in own)
            ]
        added = (
            submission_qualifiers(protein, _attributes(parts), "note")
            if self.run.ncbi
            else qualifiers(protein)
        )
        newline = lines[0][len(lines[0].rstrip("\r\n")) :]
        kept = [line for _, _, own_lines in parts for line in own_lines]
        end = max(index for index, line in enumerate(kept) if line.strip()) + 1
        return "".join([*kept[:end], *(line + newline for line in self._lines(added)), *kept[end:]])

    def _lines(self, added: Qualifiers) -> Iterator[str]:
        indent = self.layout.margin.ljust(QUALIFIER_COLUMN)
        for name, values in added.items():
            for value in values:
                text = '/{}="{}"'.format(name, one_line(value).replace('"', '""'))
                if len(text) <= LINE_WIDTH - QUALIFIER_COLUMN:
                    yield indent + text
                    continue
                wrapped = textwrap.wrap(
                    text, LINE_WIDTH - QUALIFIER_COLUMN, break_long_words=False, break_on_hyphens=False
                )
                # Readers take a line that ends in a quote for the value's last.
                yield from (indent + line for line in re.sub('(?<=")\n', " ", "\n".join(wrapped)).split("\n"))


def _qualifier_parts(lines: list[str]) -> list[tuple[str, str, list[str]]]:
    """Each qualifier's name, value and lines. The location, and any blank line, has no name."""
    groups: list[list[str]] = [[]]
    quotes = 0
    for line in lines:
        if quotes % 2 == 0 and (line[QUALIFIER_COLUMN:].startswith("/") or not line.strip()):
            groups.append([])
        groups[-1].append(line)
        # A stray quote in a publisher's text must not swallow what was added after it.
        quotes = 0 if line.rstrip().endswith('"') else quotes + line.count('"')
    parts = []
    for group in groups:
        text = " ".join(line[QUALIFIER_COLUMN:].strip() for line in group)
        name, _, value = text.partition("=") if text.startswith("/") else ("", "", "")
        parts.append((name[1:], value.strip('"'), group))
    return parts


def _attributes(parts: list[tuple[str, str, list[str]]]) -> Qualifiers:
    attributes: dict[str, list[str]] = {}
    for name, value, _ in parts:
        attributes.setdefault(name, []).append(value)
    return attributes
