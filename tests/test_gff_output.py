import bz2
import gzip
import lzma
import random
import re
import shutil
import subprocess

import pytest
from gffutils.feature import feature_from_line
from helpers import COMMAND, EXAMPLE, LAMB, MALE, by_id, coding, line, text_of

from subloc.annotator.formats.dialects import GFF3, GTF

GFF, GENOME = EXAMPLE


def stripped(text):
    return re.sub(r'(?m)^#!subloc-annotate.*\n|;subloc\w*=[^;\r\n]*|; subloc\w* "[^"]*"', "", text)


def attributes_by_id(text):
    features = [feature_from_line(row) for row in text.splitlines() if "\t" in row]
    return {feature["ID"][0]: feature.attributes for feature in features}


def test_round_trip_and_idempotence_on_any_thread_count(run, write):
    once = run(GFF, GENOME, "--threads", 1).out
    assert stripped(once) == text_of(GFF)
    assert run(write("once.gff", once), GENOME, "--threads", 2).out == once
    assert once.splitlines()[1].startswith("#!subloc-annotate 0.")
    assert "threads" not in once
    found = attributes_by_id(once)[MALE]
    assert [found[key] for key in ("subloc", "subloc_go", "subloc_signal")] == [
        ["periplasm"],
        ["GO:0042597"],
        ["1-26"],
    ]


def test_new_options_replace_old_results(run, write):
    earlier = write("earlier.gff", run(GFF, GENOME, "--organism", "plant", "--ncbi").out)
    assert run(earlier, GENOME).out == run(GFF, GENOME).out


@pytest.mark.skipif(not shutil.which("gt"), reason="GenomeTools is not installed")
@pytest.mark.parametrize("options", [[], ["--ncbi"]])
def test_output_is_valid_gff3(run, options):
    run(GFF, GENOME, "-o", "out.gff", *options)
    assert subprocess.run(["gt", "gff3validator", "out.gff"], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n"),
        lambda data: data.rstrip(),
    ],
)
def test_files_as_users_save_them(run, write, save):
    genome = re.sub(rb"(?m)^[ACGT]+$", lambda match: match[0].lower(), GENOME.read_bytes())
    files = write("annotation.gz", save(GFF.read_bytes())), write("genome.dat", save(genome))
    assert run(*files, "--format", "tsv").out == run(GFF, GENOME, "--format", "tsv").out


def test_line_endings_and_foreign_bytes_survive(run, write, tmp_path):
    original = b"\xef\xbb\xbf" + GFF.read_bytes().replace(b"\n", b"\r\n").replace(
        b";partial", b";Note=caf\xe9;partial"
    )
    run(write("a.gff", original), GENOME, "-o", "out.gff.gz")
    written = gzip.decompress((tmp_path / "out.gff.gz").read_bytes())
    assert stripped(written.decode("latin-1")) == original.decode("latin-1")


def test_embedded_genome_through_a_pipe():
    content = gzip.compress(GFF.read_bytes() + b"##FASTA\n" + GENOME.read_bytes())
    result = subprocess.run([COMMAND, "-"], input=content, capture_output=True, check=True)
    assert stripped(result.stdout.decode()) == gzip.decompress(content).decode()
    assert attributes_by_id(result.stdout.decode())[LAMB]["subloc"] == ["outer_membrane"]
    assert b"\r" not in result.stderr  # no progress bar


def test_shared_lines_get_nothing_and_transcripts_get_results(run, write, sequences):
    gene = coding(sequences[MALE])
    lines = [line("mRNA", 1, len(gene), f"ID={name}") for name in "ab"] + [
        line("CDS", 1, len(gene), "ID=x;Parent=a,b")
    ]
    out = run(
        write("a.gff", "".join(lines)), write("g.fa", f">c\n{gene}\n"), "--organism", "gram-negative"
    ).out
    assert [found.get("subloc") for found in attributes_by_id(out).values()] == [
        ["periplasm"],
        ["periplasm"],
        None,
    ]


def test_gtf_leaves_bare_ids_alone(run, write, sequences):
    gene = coding(sequences[MALE])
    text = line("transcript", 1, len(gene), "t") + line(
        "CDS", 1, len(gene), 'transcript_id "t"; gene_id "g";'
    )
    out = run(write("a.gtf", text), write("g.fa", f">c\n{gene}\n"), "--organism", "gram-negative").out
    assert stripped(out) == text
    assert ['; subloc "periplasm";' in row for row in out.splitlines()[1:]] == [False, True]


def test_ncbi_form_merges_and_can_be_undone(run, write):
    text = text_of(GFF).replace(";partial", ";Note=theirs;go_component=cytoplasm|0005737||IEA;partial")
    plain = write("a.gff", text)
    once = run(plain, GENOME, "--ncbi").out
    found = attributes_by_id(once)[MALE]
    assert found["Note"][:2] == ["theirs", "subloc-annotate predicts location periplasm (GO:0042597)"]
    assert found["go_component"] == ["cytoplasm|0005737||IEA", "periplasmic space|0042597||IEA"]
    assert found["inference"][0].startswith("ab initio prediction:subloc-annotate:")
    assert not any(key.startswith("subloc") for key in found)
    assert max(row.count("Note=") for row in once.splitlines()) == 1
    assert run(write("once.gff", once), GENOME, "--ncbi").out == once
    assert stripped(run("once.gff", GENOME).out) == text


@pytest.mark.parametrize(
    ("dialect", "columns"),
    [
        (GFF3, [".", "ID=a", "ID=a;", "ID=a ", "ID=a; Name=b; "]),
        (GTF, ['gene_id "a";', 'gene_id "a#;b"', "gene_id a; # note"]),
    ],
)
def test_any_text_can_be_added_and_taken_out(dialect, columns):
    rng = random.Random(1)
    for _ in range(200):
        value = "x" + "".join(rng.choices('ab%;=&,"\t\n #é', k=8)) + "x"
        for column in columns:
            added = dialect.with_merged(column, {"subloc_x": [value]})
            assert not re.search("[\t\n]", added)
            assert dialect.without_own(added) == column
            assert dialect is GTF or dialect.parse(added)["subloc_x"] == [value]


def test_sequence_name_prefix_is_resolved_and_reported(run, write):
    outcome = run(write("a.gff", re.sub("(?m)^NC_", "accn|NC_", text_of(GFF))), GENOME, "--format", "tsv")
    assert by_id(outcome.out)[MALE]["location"] == "periplasm"
    assert "'accn|NC_008253_part' to 'NC_008253_part'" in outcome.err
