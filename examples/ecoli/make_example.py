"""Rebuilds the example from the genome of Escherichia coli 536 (NC_008253.1). Needs `pyrodigal`.

Usage: python make_example.py NC_008253.fna.gz
"""

import gzip
import sys
from pathlib import Path

import pyrodigal
from Bio import SeqIO
from Bio.SeqRecord import SeqRecord

START, END = 4_300_000, 4_500_000  # holds the maltose operons and RNA polymerase
NAME = "NC_008253_part"


def main(genome_path: str) -> None:
    with gzip.open(genome_path, "rt") as stream:
        genome = SeqIO.read(stream, "fasta").seq
    finder = pyrodigal.GeneFinder()
    finder.train(bytes(genome))
    part, folder = genome[START:END], Path(__file__).parent
    description = f"Escherichia coli 536, NC_008253.1:{START + 1}-{END}"
    SeqIO.write(SeqRecord(part, NAME, description=description), folder / "genome.fa", "fasta")
    with (folder / "genome.gff").open("w") as annotation:
        finder.find_genes(bytes(part)).write_gff(annotation, NAME)


if __name__ == "__main__":
    main(sys.argv[1])
