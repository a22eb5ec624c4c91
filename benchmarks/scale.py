"""Times generated inputs at two sizes, a factor of ten apart, on two threads. Needs 6 GB of temporary space.

Usage: python benchmarks/scale.py [WORD ...], to run only the rows whose names hold one of the words.
The word `threads` chooses the comparison of one thread with two.
"""

import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import generated
from command import COMMAND
from timing import on_one_and_two_threads, timed

Inputs = Callable[[Path, int], Sequence[object]]

CASES: list[tuple[str, int, Inputs]] = [
    ("proteins in FASTA", 5000, lambda path, n: [generated.protein_fasta(path, n)]),
    ("UniProt entries", 5000, lambda path, n: [generated.uniprot_entries(path, n)]),
    ("contigs, with a short gene each", 50_000, generated.short_contigs),
    (
        "genomes of 4,000 genes in one GenBank file",
        1,
        lambda path, n: [generated.genbank_genomes(path, n, 4000)],
    ),
    (
        "genomes of 500 genes in a batch",
        10,
        lambda path, n: ["--batch", generated.sample_sheet(path, n, 500), "--outdir", "out"],
    ),
    ("spliced transcripts, with 30 kb and 30 GFF lines each", 10_000, generated.spliced_genome),
]


def main(words: Sequence[str]) -> None:
    print("| input | seconds | ratio | peak MB |\n|---|---|---|---|")
    for name, count, inputs in CASES:
        if words and not any(word in name for word in words):
            continue
        timings = []
        for size in (count, 10 * count):
            with tempfile.TemporaryDirectory() as folder:
                timings.append(
                    timed([COMMAND, "--quiet", "--threads", 2, *inputs(Path(folder) / "input", size)])
                )
        small, large = timings
        print(
            f"| {count:,} and {10 * count:,} {name} | {small.seconds:.1f} and {large.seconds:.1f} "
            f"| {large.seconds / small.seconds:.1f} | {small.megabytes:.0f} and {large.megabytes:.0f} |",
            flush=True,
        )


def show_threads(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [COMMAND, "--quiet", generated.protein_fasta(Path(folder) / "input", count)]
        one, two = (timing.seconds for timing in on_one_and_two_threads(command, 3))
    print(
        f"\n{count:,} proteins: {one:.1f} s on one thread, {two:.1f} s on two, {one / two:.2f} times as fast"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
    if not sys.argv[1:] or "threads" in sys.argv:
        show_threads(20_000)
