"""Writes inputs of any size. Their proteins are mutants of the example's, so that no two are alike."""

import random
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from Bio import SeqIO
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from subloc.annotator import Annotator
from subloc.annotator.codons import reverse_complement

EXAMPLE = Path(__file__).parent.parent / "examples/ecoli"
CODONS = str.maketrans({residue: codon for codon, residue in unambiguous_dna_by_id[1].forward_table.items()})
RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
GENE_SLOT, LINE_WIDTH, EXONS, CHROMOSOMES = 30_000, 60, 14, 12


def mutants() -> Iterator[str]:
    rng = random.Random(0)
    found = Annotator(stages=[]).predict(EXAMPLE / "genome.gff", EXAMPLE / "genome.fa")
    originals = [protein.sequence for protein in found if protein.status == "ok"]
    while True:
        letters = list(rng.choice(originals))
        for place in rng.sample(range(1, min(60, len(letters))), 8):
            letters[place] = rng.choice(RESIDUES)
        yield "".join(letters)


def gene(protein: str) -> str:
    return protein.translate(CODONS) + "TAA"


def protein_fasta(path: Path, count: int) -> Path:
    path.write_text("".join(f">p{n}\n{protein}\n" for n, protein in enumerate(islice(mutants(), count))))
    return path


def uniprot_entries(path: Path, count: int) -> Path:
    proteins = list(islice(mutants(), count))
    Annotator(stages=["organism"], organism="gram-negative").annotate(proteins, output=path, format="uniprot")
    return path


def short_contigs(stem: Path, count: int) -> list[Path]:
    """A gene of up to 80 codons on each."""
    paths = [stem.with_suffix(".gff"), stem.with_suffix(".fa")]
    with paths[0].open("w") as annotation, paths[1].open("w") as genome:
        for n, protein in enumerate(islice(mutants(), count)):
            bases = gene(protein[:80])
            annotation.write(f"c{n}\t.\tCDS\t11\t{10 + len(bases)}\t.\t+\t0\tID=g{n}\n")
            genome.write(f">c{n}\n{'C' * 10}{bases}{'C' * 10}\n")
    return paths


def bacterium(name: str, proteins: list[str]) -> SeqRecord:
    features, start = [], 0
    for n, protein in enumerate(proteins):
        place, tag = SimpleLocation(start, start + len(gene(protein)), 1), {"locus_tag": [f"{name}_{n}"]}
        qualifiers = tag | {
            "product": ["hypothetical protein"],
            "transl_table": ["11"],
            "translation": [protein],
        }
        features += [
            SeqFeature(place, "gene", qualifiers=tag),
            SeqFeature(place, "CDS", qualifiers=qualifiers),
        ]
        start = int(place.end) + 100
    bases = Seq("".join(gene(protein) + "ACGT" * 25 for protein in proteins))
    return SeqRecord(bases, name, name, features=features, annotations={"molecule_type": "DNA"})


def genbank_genomes(path: Path, count: int, genes: int) -> Path:
    proteins = mutants()
    SeqIO.write((bacterium(f"b{n}", list(islice(proteins, genes))) for n in range(count)), path, "genbank")
    return path


def sample_sheet(folder: Path, count: int, genes: int) -> Path:
    folder.mkdir()
    proteins = mutants()
    for n in range(count):
        SeqIO.write(bacterium(f"b{n}", list(islice(proteins, genes))), folder / f"{n}.gbk", "genbank")
    (folder / "samples.tsv").write_text("sample\tinput\n" + "".join(f"b{n}\t{n}.gbk\n" for n in range(count)))
    return folder / "samples.tsv"


def spliced_genome(stem: Path, transcripts: int) -> list[Path]:
    """30 kb and 30 GFF lines for each transcript, whose protein is about as long as a human one."""
    rng, proteins = random.Random(0), mutants()
    background = "".join(rng.choices("acgt", k=GENE_SLOT))
    per_chromosome = -(-transcripts // CHROMOSOMES)
    paths = [stem.with_suffix(".gff"), stem.with_suffix(".fa")]
    with paths[0].open("w") as annotation, paths[1].open("wb") as genome:
        annotation.write("##gff-version 3\n")
        for n in range(transcripts):
            chromosome, slot = divmod(n, per_chromosome)
            bases, strand = gene(next(proteins) + next(proteins)[:200]), "+-"[n % 2]
            cuts = [0, *sorted(rng.sample(range(1, len(bases)), EXONS - 1)), len(bases)]
            text, exons = "", []
            for start, end in pairwise(cuts):
                text += background[len(text) : len(text) + 1500]
                first = len(text) if strand == "+" else GENE_SLOT - len(text) - (end - start)
                exons.append(
                    (slot * GENE_SLOT + first + 1, slot * GENE_SLOT + first + end - start, -start % 3)
                )
                text += bases[start:end]
            text += background[len(text) :]
            text = text if strand == "+" else reverse_complement(text.upper())
            rows = np.full((GENE_SLOT // LINE_WIDTH, LINE_WIDTH + 1), ord("\n"), np.uint8)
            rows[:, :-1] = np.frombuffer(text.encode(), np.uint8).reshape(-1, LINE_WIDTH)
            genome.write(f">chr{chromosome + 1}\n".encode() * (slot == 0) + rows.tobytes())
            annotation.writelines(_gene_lines(f"chr{chromosome + 1}", n, strand, exons))
    return paths


def _gene_lines(chromosome: str, n: int, strand: str, exons: list[tuple[int, int, int]]) -> Iterator[str]:
    facts = f"gene_id=G{n:011};gene_type=protein_coding;gene_name=N{n};transcript_id=T{n:011};tag=CCDS"

    def line(kind: str, start: int, end: int, phase: object, names: str) -> str:
        return f"{chromosome}\tgenerated\t{kind}\t{start}\t{end}\t.\t{strand}\t{phase}\t{names};{facts}\n"

    yield line("gene", min(exons)[0], max(exons)[1], ".", f"ID=g{n}")
    yield line("mRNA", min(exons)[0], max(exons)[1], ".", f"ID=t{n};Parent=g{n}")
    for number, (start, end, phase) in enumerate(exons, 1):
        yield line("exon", start, end, ".", f"ID=e{n}.{number};Parent=t{n}")
        yield line("CDS", start, end, phase, f"ID=c{n}.{number};Parent=t{n}")
