import gzip
import os
import random
import re
import subprocess
import sys
import tracemalloc
from collections import Counter

import pytest
from Bio.Seq import reverse_complement
from helpers import COMMAND, EXAMPLE, RPLA, TRANSLATOR, by_id, coding, fasta, line, text_of

from subloc.annotator import inputs
from subloc.annotator.formats import fasta as fasta_format

GFF, GENOME = EXAMPLE
GENE = coding("MKTAYIAKQRQISFVKSHFSRQ")
MEGABYTE = 1 << 20


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / MEGABYTE
    finally:
        tracemalloc.stop()


def repeated(start, piece, megabytes, end=""):
    """Joined gzip members, so that the test itself needs no memory."""
    middle = gzip.compress(piece.encode() * (MEGABYTE // len(piece)))
    return gzip.compress(start.encode()) + middle * megabytes + gzip.compress(end.encode())


def family(*parents):
    """A CDS below p0, where each pN has the given parent."""
    lines = [line("mRNA", 1, len(GENE), f"ID=p{n};Parent=p{above}") for n, above in enumerate(parents)]
    return "".join(lines) + line("CDS", 1, len(GENE), "Parent=p0")


@pytest.mark.parametrize(
    ("parents", "words"),
    [((0,), "cycle"), ((1, 0), "cycle"), ((1, 2, 3, 1), "cycle"), (range(1, 5000), "100 deep")],
)
def test_cycles_and_deep_nesting_are_refused(run, write, parents, words):
    genome = write("g.fa", fasta({"c": GENE}))
    assert words in run(write("a.gff", family(*parents)), genome, status=1).err
    outcome = run(
        write("b.gff", family(*parents) + line("CDS", 1, len(GENE), "ID=a")), genome, "--format", "tsv"
    )
    assert {name: row["status"] for name, row in by_id(outcome.out).items()} == {
        "p0": "bad_feature",
        "a": "ok",
    }
    assert words in outcome.err


@pytest.mark.parametrize(
    "text", [family(*range(1, 100)), line("gene", 1, len(GENE), "ID=p0") + family(0)], ids=["deep", "one id"]
)
def test_real_families_are_not(write, text):
    assert [protein.status for protein in TRANSLATOR.predict(write("a.gff", text), {"c": GENE})] == ["ok"]


@pytest.mark.parametrize("form", ["genbank", "embl"])
def test_absurd_positions_in_a_flat_file(write, record, form):
    text = re.sub(r"(CDS +\d+\.\.)\d+", rf"\g<1>{10**25}", record.format(form), count=1)
    assert Counter(protein.status for protein in TRANSLATOR.predict(write("a", text)))["out_of_bounds"] == 1


def test_a_message_quotes_little_of_the_input(run, write):
    assert len(run(write("a.embl", f"ID   {'x' * 100_000}\n//\n"), status=1).err) < 1100


@pytest.mark.parametrize("start", ["", line("CDS", 1, 9, "ID=a")[:-1], ">header ", "LOCUS ", ">a\nMK\n#"])
def test_an_endless_line_is_refused_in_little_memory(run, write, start):
    path = write("long.gz", repeated(start, "x", 2000))
    assert peak_megabytes(lambda: run(path, status=1)) < 20
    assert "more than 10,000,000 characters" in run(path, status=1).err


@pytest.mark.parametrize("genome", [[], [GFF]])
def test_a_genome_in_the_wrong_place_is_refused_by_its_start(run, write, genome):
    path = write("genome.gz", repeated(">c\n", "ACGT", 5) + b"not gzip, and never reached")
    assert ("swapped" if genome else "is DNA") in run(path, *genome, status=1).err


def test_a_giant_protein_is_skipped_in_little_memory(write, sequences):
    path, proteins = write("p.gz", repeated(">giant\n", "MKLE", 80, f"\n>b\n{sequences[RPLA]}\n")), []
    assert peak_megabytes(lambda: proteins.extend(TRANSLATOR.predict(path))) < 40
    assert [protein.status for protein in proteins] == ["too_long", "ok"]


@pytest.mark.parametrize("newline", ["", "\n"])
def test_chromosomes_and_giant_genes_are_not_held_in_memory(write, newline):
    piece = "ACGT" * 16 + newline
    length = 80 * (MEGABYTE // len(piece)) * 64 + 2 * len(GENE)
    genome = write("g.gz", repeated(f">c\n{GENE}", piece, 80, reverse_complement(GENE)))
    lines = line("CDS", 1, len(GENE), "ID=a") + line("CDS", length - len(GENE) + 1, length, "ID=b", "-")
    annotation, proteins = write("a.gff", lines + line("CDS", 1, length, "ID=giant")), []
    assert peak_megabytes(lambda: proteins.extend(TRANSLATOR.predict(annotation, genome))) < 40
    assert [protein.status for protein in proteins] == ["ok", "ok", "too_long"]
    assert proteins[0].sequence == proteins[1].sequence == "MKTAYIAKQRQISFVKSHFSRQ"


@pytest.mark.parametrize("seed", range(20))
def test_fasta_reads_alike_however_it_is_cut(monkeypatch, seed):
    rng = random.Random(seed)
    pieces = [">a b>c\n", "ACGT", "acgtn" * 5, "\n", "\r\n", "\n; note\n", " ", "\n>", "*", "T>", "T#"]
    text = ">first\n" + "".join(rng.choices(pieces, k=60))
    whole = list(fasta_format.read_records("text", [text]))
    monkeypatch.setattr(fasta_format, "MOST_LETTERS_HELD", 10)
    size = rng.randint(1, 9)
    cut = fasta_format.read_records("text", [text[n : n + size] for n in range(0, len(text), size)])
    assert [(name, description, bases[:]) for name, description, bases in cut] == whole


def test_an_embedded_chromosome_may_be_one_long_line(run, write, monkeypatch):
    monkeypatch.setattr(inputs, "CHUNK", 1000)
    monkeypatch.setattr(inputs, "LONGEST_LINE", 5000)
    header, _, bases = text_of(GENOME).partition("\n")
    tail = f"##FASTA\n{header}\n{''.join(bases.split())}\n"
    assert run(write("a.gff", text_of(GFF) + tail)).out == run(*EXAMPLE).out + tail


WATCHED = """
import os, sys
def watch(event, arguments):
    if event.startswith("socket.") or event == "subprocess.Popen":
        print("outside:", event, file=sys.stderr)
sys.addaudithook(watch)
from subloc.annotator.cli.annotate import main
sys.exit(main())
"""


def test_it_opens_no_connection_and_writes_only_its_outputs(tmp_path):
    folders = {name: tmp_path / name for name in ("home", "inputs", "temporary", "work")}
    for folder in folders.values():
        folder.mkdir()
    copies = [folders["inputs"] / path.name for path in EXAMPLE]
    for copy, path in zip(copies, EXAMPLE, strict=True):
        copy.write_bytes(gzip.compress(path.read_bytes()))
    for name in ("home", "inputs"):
        folders[name].chmod(0o555)
    environment = {"PATH": os.environ["PATH"], "HOME": folders["home"], "TMPDIR": folders["temporary"]}
    arguments = [sys.executable, "-c", WATCHED, *copies, "-q", "-o", "out.gff.gz", "--report", "r.html"]
    finished = subprocess.run(arguments, cwd=folders["work"], env=environment, capture_output=True)
    assert (finished.returncode, finished.stderr) == (0, b"")
    written = {path for path in tmp_path.glob("*/*") if path not in copies}
    assert written == {folders["work"] / "out.gff.gz", folders["work"] / "r.html"}


def test_a_full_temporary_folder_is_one_line(write, tmp_path):
    resource = pytest.importorskip("resource")
    path = write("big.gz", repeated("", ">a\nMKLEMKLEMKLE\n", 8))
    finished = subprocess.run(
        [COMMAND, path, "-o", tmp_path / "out.tsv"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MEGABYTE, MEGABYTE)),
    )
    assert (finished.returncode, finished.stderr.count("\n")) == (1, 1)
    assert "temporary" in finished.stderr
    assert list(tmp_path.iterdir()) == [path]
