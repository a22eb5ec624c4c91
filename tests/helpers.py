import csv
import gzip
import sys
from pathlib import Path

import pytest
from Bio.Data.CodonTable import unambiguous_dna_by_id

from subloc.annotator import Annotator

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples/ecoli/genome.gff", ROOT / "examples/ecoli/genome.fa"
COMMAND = str(Path(sys.executable).with_name("subloc-annotate"))
DATA = ROOT.parent / "shared/data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data set is not beside the checkout")

# Genes of the example.
RPLA, RPOB, MALF, MALE, LAMB = (f"NC_008253_part_{number}" for number in (77, 80, 131, 132, 134))

CODONS = {residue: codon for codon, residue in unambiguous_dna_by_id[1].forward_table.items()}
TRANSLATOR = Annotator(stages=[])


def coding(protein):
    return "".join(CODONS[residue] for residue in protein) + "TAA"


def line(kind, start, end, attributes, strand="+", phase=0, contig="c", source="."):
    return f"{contig}\t{source}\t{kind}\t{start}\t{end}\t.\t{strand}\t{phase if kind == 'CDS' else '.'}\t{attributes}\n"


def table(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def by_id(text):
    return {row["id"]: row for row in table(text)}


def text_of(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def fasta(sequences):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())
