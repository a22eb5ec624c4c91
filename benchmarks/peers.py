"""Times PSORTb beside the whole job, and gffread beside reading and translating.

Usage: python benchmarks/peers.py GENOMES. It needs Debian's psortb, ncbi-blast+-legacy and gffread.
"""

import gzip
import shutil
import sys
import tempfile
import time
from pathlib import Path

from command import COMMAND
from timing import timed

from subloc.annotator import Annotator

PSORTB_ROOT = Path("/usr/lib/psort")
PSORTB_SAMPLE = 100  # evenly spaced; a whole genome would take it most of an hour
RUNS = 5


def psortb(genome: Path, scratch: Path) -> None:
    files = genome / "annotation.gff3.gz", genome / "genome.fa.gz"
    proteins = [protein for protein in Annotator(stages=[]).predict(*files) if protein.predictable]
    sample = proteins[:: len(proteins) // PSORTB_SAMPLE]
    for name, chosen in (("one.faa", sample[:1]), ("sample.faa", sample)):
        (scratch / name).write_text("".join(f">{protein.id}\n{protein.sequence}\n" for protein in chosen))
    root = shutil.copytree(PSORTB_ROOT, scratch / "psort")
    timed(["makeblastdb", "-dbtype", "prot", "-in", root / "conf/analysis/sclblast/gramneg/sclblast"])
    psort = [shutil.which("psort"), "--negative", "--root", root]
    hiding_blast = ["env", f"PATH={scratch}", f"BLASTDIR={scratch}"]

    ours = min(timed([COMMAND, *files, "--quiet", "--threads", 1]).cpu_seconds for _ in range(3))
    for name, command in (("without BLAST", [*hiding_blast, *psort]), ("with BLAST", psort)):
        one, many = (timed([*command, scratch / fasta]).cpu_seconds for fasta in ("one.faa", "sample.faa"))
        theirs = one + (many - one) * (len(proteins) - 1) / (len(sample) - 1)
        print(
            f"| E. coli K-12, whole job | {ours:.2f} | PSORTb {name} | {theirs:,.0f} "
            f"| {theirs / ours:,.0f} times as fast |"
        )


def gffread(genome: Path, scratch: Path) -> None:
    annotation, bases, proteins = scratch / "genome.gff", scratch / "genome.fa", scratch / "proteins.faa"
    for plain, name in ((annotation, "annotation.gff3.gz"), (bases, "genome.fa.gz")):
        plain.write_bytes(gzip.decompress((genome / name).read_bytes()))
    annotator = Annotator(stages=[], threads=1)

    def own_run() -> float:
        start = time.process_time()
        annotator.annotate(annotation, bases, proteins=proteins)
        return time.process_time() - start

    def peer_run(is_indexed: bool) -> float:
        if not is_indexed:
            bases.with_suffix(".fa.fai").unlink(missing_ok=True)
        return timed(["gffread", "-y", proteins, "-g", bases, annotation]).cpu_seconds

    ours = min(own_run() for _ in range(RUNS))
    for name, is_indexed in (("", False), (", its index made earlier", True)):
        theirs = min(peer_run(is_indexed) for _ in range(RUNS))
        print(
            f"| yeast, reading and translating | {ours:.2f} | `gffread -y`{name} | {theirs:.2f} "
            f"| {ours / theirs:.1f} times as slow |"
        )


if __name__ == "__main__":
    genomes = Path(sys.argv[1]).resolve()
    print("| work | our CPU seconds | peer | its CPU seconds | we are |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        gffread(genomes / "scerevisiae_refseq", Path(folder))
        psortb(genomes / "ecoli_k12_refseq", Path(folder))
