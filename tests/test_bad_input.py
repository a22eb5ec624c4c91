import gzip
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import COMMAND, EXAMPLE, fasta, text_of

from subloc.annotator import SublocError

GFF, GENOME = EXAMPLE


@pytest.fixture
def files(write, sequences):
    header, _, bases = text_of(GENOME).partition("\n")
    write("empty", "")
    write("cut.gz", gzip.compress(GENOME.read_bytes())[:5000])
    write("cut.fa", GENOME.read_bytes()[:100_000])
    write("cut.gff", text_of(GFF).rpartition("\tCDS")[0])
    write("proteins.faa", fasta(sequences))
    write("renamed.fa", f">other\n{bases}")
    write("shifted.fa", f"{header}\nA{bases}")
    write("spaced.gff", text_of(GFF).replace("\t", " "))
    write("spaced.fa", f"  \n{header}\n{bases}")
    write("wide.gff", text_of(GFF).encode("utf-16"))
    write("genes.gff", text_of(GFF).replace("\tCDS\t", "\tgene\t"))
    write("prose.txt", "Dear colleague\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.gff", GENOME], ["absent.gff", "No such file"]),
        ([GFF, "absent.fa"], ["absent.fa", "No such file"]),
        ([".", GENOME], ["directory"]),
        (["empty", GENOME], ["empty: the file is empty"]),
        ([GFF, "empty"], ["empty: the file is empty"]),
        ([GFF, "cut.gz"], ["cut.gz", "truncated"]),
        ([GFF, "cut.fa"], ["cut.fa", "truncated"]),
        (["cut.gff", GENOME], ["cut.gff", "line 171", "truncated"]),
        ([GFF], ["genome.gff", "no genome"]),
        ([GENOME, GFF], ["genome.fa", "swapped"]),
        (["spaced.fa", GFF], ["spaced.fa", "swapped"]),
        ([GFF, "proteins.faa"], ["proteins.faa", "is a protein"]),
        (["proteins.faa", GENOME], ["proteins.faa", "need no genome"]),
        ([GENOME], ["genome.fa", "genes must be called first"]),
        ([GFF, "renamed.fa"], ["'NC_008253_part'", "'other'"]),
        ([GFF, "shifted.fa"], ["shifted.fa", "another assembly"]),
        (["spaced.gff", GENOME], ["spaced.gff", "tabs"]),
        (["wide.gff", GENOME], ["wide.gff", "UTF-8"]),
        (["genes.gff", GENOME], ["genes.gff", "no CDS"]),
        (["prose.txt"], ["prose.txt: line 1"]),
        (["proteins.faa", "--table", "./proteins.faa"], ["also an input"]),
        (["proteins.faa", "--table", "earlier.out"], ["two outputs"]),
        (["proteins.faa", "--table", "absent/table.tsv"], ["absent", "does not exist"]),
        (["proteins.faa", "--table", "/dev/full"], ["/dev/full", "No space"]),
        (["proteins.faa", "--format", "deeploc"], ["gram-negative", "eukaryotes"]),
    ],
)
def test_one_line_and_nothing_lost(run, write, files, tmp_path, arguments, words):
    if "/dev/full" in arguments and not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    write("earlier.out", "earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = run(*arguments, "-o", "earlier.out", status=1)
    assert outcome.err.count("\n") == 1
    assert [word for word in words if word not in outcome.err] == []
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--organsim", "plant"], "did you mean '--organism'"),
        (["--organism", "fungi"], "did you mean 'fungus'"),
        (["--format", "psort"], "did you mean 'psortb'"),
        (["--format", "gtf"], "only gtf input"),
        (["--min-confidence", "80"], "from 0 to 1"),
        (["--threads", "0"], "1 or more"),
        (["--genetic-code", "7"], "NCBI's tables"),
        (["--model", "netwrok"], "did you mean 'network'"),
        (["--select", "secreted"], "need --proteins"),
        (["--select", "secretd", "--proteins", "p.faa"], "did you mean 'secreted'"),
        (["--ncbi", "--format", "tsv"], "--ncbi applies only"),
        (["third.gff"], "one argument too many"),
    ],
)
def test_bad_usage(run, arguments, words):
    outcome = run(GFF, GENOME, *arguments, status=2)
    assert words in outcome.err
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)


@pytest.mark.parametrize("form", ["gff3", "genbank", "embl", "uniprot"])
def test_damaged_files_give_a_result_or_a_message(annotator, record, write, tmp_path, form):
    small = record[:6000]
    small.annotations["molecule_type"] = "DNA"
    if form == "uniprot":
        annotator.annotate([small], output=tmp_path / "entries", format=form)
        text = text_of(tmp_path / "entries")
    else:
        genome = "##FASTA\n" + small.format("fasta")
        text = "".join(text_of(GFF).splitlines(True)[:7]) + genome if form == "gff3" else small.format(form)
    rng, refused = random.Random(form), 0
    for _ in range(150):
        start = rng.randrange(min(len(text), 2500))
        inserted = rng.choice(["", "\t", "\n", "-", '"', "9" * 25, "²", "%", "//\n", "(", " ", "\r"])
        damaged = text[:start] + inserted + text[start + rng.choice([0, 1, 5, 80, 10**6]) :]
        try:
            annotator.annotate(write("damaged", damaged), output=tmp_path / "out", table=tmp_path / "table")
        except SublocError:
            refused += 1
    assert 0 < refused < 150


@pytest.fixture
def many_proteins(write):
    rng = random.Random(0)
    return write("many.faa", fasta({n: "M" + "".join(rng.choices("ADEGKLST", k=300)) for n in range(4000)}))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_file_and_no_traceback(many_proteins, tmp_path, number):
    os.mkfifo(tmp_path / "unread")  # opening it blocks the run, once the first output has its draft
    process = subprocess.Popen(
        [COMMAND, many_proteins, "-o", tmp_path / "out.tsv", "--table", tmp_path / "unread"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not list(tmp_path.glob(".unfinished*")) and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode) == (b"", 128 + number)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["many.faa", "unread"]


def test_a_closed_pipe_is_silent(many_proteins):
    with subprocess.Popen(
        [COMMAND, many_proteins], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
