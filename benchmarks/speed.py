"""Times the installed command and the Python API, as a Markdown table. Each figure is the best of three runs.

Usage: python benchmarks/speed.py GENOMES, where GENOMES holds a folder for each real genome.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from command import COMMAND

RUNS = 3
API = "import sys; from subloc.annotator import Annotator; Annotator(threads=1).predict(*sys.argv[1:])"


def measure(name: str, arguments: Sequence[object]) -> None:
    timings = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as scratch:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, arguments)), cwd=scratch, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            timings.append(
                (time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
            )
        if status:
            sys.exit(f"{name} failed")
    wall, cpu, megabytes = min(timings)
    print(f"| {name} | {wall:.2f} | {cpu:.2f} | {megabytes:.0f} |", flush=True)


def main(genomes: Path, scratch: Path) -> None:
    def pair(folder: str) -> list[Path]:
        return [genomes / folder / "annotation.gff3.gz", genomes / folder / "genome.fa.gz"]

    single, sheet = scratch / "one.faa", scratch / "samples.tsv"
    single.write_text(">one\n" + "MKTAYIAKQRQISFVKSHFSRQ" * 15 + "\n")
    bacteria = (
        "ecoli_k12_refseq",
        "ecoli_o104_patric",
        "bsubtilis_ensembl",
        "pfluorescens_ensembl",
        "mtb_ensembl",
    )
    sheet.write_text(
        "sample\tinput\tgenome\n" + "".join("{}\t{}\t{}\n".format(name, *pair(name)) for name in bacteria)
    )
    ecoli, one_thread = pair("ecoli_k12_refseq"), [COMMAND, "--quiet", "--threads", 1]

    print("| work | seconds | CPU seconds | peak MB |\n|---|---|---|---|")
    measure("`--version`", [COMMAND, "--version"])
    measure("one protein", [*one_thread, single])
    measure("E. coli K-12, GFF3", [*one_thread, *ecoli])
    measure("the same on two threads", [*one_thread, *ecoli, "--threads", 2])
    measure("the same through `Annotator.predict`", [sys.executable, "-c", API, *ecoli])
    measure(
        "the same with table, proteins and report",
        [*one_thread, *ecoli, "--table", "t", "--proteins", "p", "--report", "r"],
    )
    measure("the same as UniProt entries", [*one_thread, *ecoli, "--format", "uniprot"])
    measure("E. coli K-12, protein FASTA", [*one_thread, ecoli[0].with_name("proteins.faa.gz")])
    measure("M. tuberculosis, EMBL", [*one_thread, genomes / "embl_mtb/annotation.embl.gz"])
    measure("yeast, GFF3", [*one_thread, *pair("scerevisiae_refseq")])
    measure("a batch of five bacteria", [*one_thread, "--batch", sheet, "--outdir", "out"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
