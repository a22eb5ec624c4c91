"""Times every input, output, model and interface on real genomes.

Usage: python benchmarks/speed.py GENOMES [RUNS], where GENOMES holds a folder for each genome.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from command import COMMAND
from timing import HEADER, on_one_and_two_threads, timed

API = "import sys; from subloc.annotator import Annotator; Annotator(threads=1).predict(*sys.argv[1:])"
BACTERIA = (
    "ecoli_k12_refseq",
    "ecoli_o104_patric",
    "bsubtilis_ensembl",
    "pfluorescens_ensembl",
    "mtb_ensembl",
)


def main(genomes: Path, scratch: Path, runs: int) -> None:
    def pair(folder: str, annotation: str = "annotation.gff3.gz") -> list[Path]:
        return [genomes / folder / annotation, genomes / folder / "genome.fa.gz"]

    def show(name: str, arguments: Sequence[object]) -> None:
        print(min(timed(arguments) for _ in range(runs)).row(name), flush=True)

    command = [COMMAND, "--quiet", "--threads", 1]

    def show_threads(name: str, arguments: Sequence[object]) -> None:
        one, two = on_one_and_two_threads([COMMAND, "--quiet", *arguments], 2 * runs)
        print(one.row(name))
        print(two.row(f"the same on two threads: {one.seconds / two.seconds:.2f} times as fast"), flush=True)

    single, sheet, entries = scratch / "one.faa", scratch / "samples.tsv", scratch / "entries.dat"
    single.write_text(">one\n" + "MKTAYIAKQRQISFVKSHFSRQ" * 15 + "\n")
    sheet.write_text(
        "sample\tinput\tgenome\n" + "".join("{}\t{}\t{}\n".format(name, *pair(name)) for name in BACTERIA)
    )
    ecoli, bacillus, yeast = pair("ecoli_k12_refseq"), pair("bsubtilis_ensembl"), pair("scerevisiae_refseq")
    small, plant = genomes / "bakta_small", pair("braker_arabidopsis", "annotation.gtf.gz")
    timed([COMMAND, *bacillus, "--quiet", "--stages", "organism", "--format", "uniprot", "-o", entries])

    print(HEADER)
    show("`--version`", [COMMAND, "--version"])
    show("one protein", [*command, single])
    show_threads("E. coli K-12, GFF3", ecoli)
    show_threads("yeast, GFF3", yeast)
    show_threads("B. subtilis, GFF3", bacillus)
    show("B. subtilis through `Annotator.predict`", [sys.executable, "-c", API, *bacillus])
    extras = [f"--{name}={name}" for name in ("table", "proteins", "report", "multiqc", "candidates")]
    show("the same with all five extra outputs", [*command, *bacillus, *extras])
    for option in ("--ncbi", "--format uniprot", "--format psortb", "--model nnpsl", "--model bayes"):
        show(f"the same with `{option}`", [*command, *bacillus, *option.split()])
    show_threads("B. subtilis, protein FASTA", [bacillus[0].with_name("proteins.faa.gz")])
    show("B. subtilis, UniProt entries", [*command, entries])
    show("M. tuberculosis, EMBL", [*command, genomes / "embl_mtb/annotation.embl.gz"])
    show_threads("a batch of five bacteria", ["--batch", sheet, "--outdir", "out"])
    show("a small bacterial sequence, GenBank", [*command, small / "annotation.gbff.gz"])
    for form in ("psortb-terse", "deeplocpro"):
        show(f"the same as `{form}`", [*command, small / "annotation.gbff.gz", "--format", form])
    show("a slice of Arabidopsis, GTF", [*command, *plant])
    for form in ("deeploc", "funannotate"):
        show(f"the same as `{form}`", [*command, *plant, "--format", form])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder), int(sys.argv[2]) if sys.argv[2:] else 3)
