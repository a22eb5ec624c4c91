import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import EXAMPLE, ROOT, fasta, table, text_of

GFF, GENOME = EXAMPLE
TOOLS = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program, path=TOOLS), reason=f"{program} is not installed")


@pytest.fixture
def sheet(write, sequences):
    write("my proteins.faa", fasta(sequences))
    return write(
        "samples.tsv",
        f"sample\tinput\tgenome\torganism\none\t{GFF}\t{GENOME}\ntwo\tmy proteins.faa\t\tarchaea\n",
    )


def matrix(folder):
    return {row["sample"]: row for row in table(text_of(folder / "locations.tsv"))}


def test_batch_matches_single_runs(run, sheet, tmp_path):
    run("--batch", sheet, "--outdir", "out", "--proteins", "proteins.faa")
    assert text_of(tmp_path / "out/one/one.gff3") == run(GFF, GENOME).out
    rows, counts = table(text_of(tmp_path / "out/one/table.tsv")), matrix(tmp_path / "out")
    assert int(counts["one"]["periplasm"]) == sum(row["location"] == "periplasm" for row in rows) > 0
    assert (counts["two"]["organism"], counts["two"]["periplasm"]) == ("archaea", "0")
    assert text_of(tmp_path / "out/two/proteins.faa").count(">") == 168


def test_only_unfinished_or_changed_samples_are_redone(run, sheet, write, sequences, tmp_path):
    def redone(*options):
        return int(run("--batch", sheet, "--outdir", "out", *options).err.split()[1])

    assert [redone(), redone(), redone("--threads", 1)] == [2, 0, 0]
    write("my proteins.faa", fasta(dict(list(sequences.items())[:9])))
    assert redone() == 1
    assert matrix(tmp_path / "out")["two"]["proteins"] == "9"
    write("out/one/table.tsv", "damaged")
    draft = write("out/one/.unfinished-0.tsv", "left by a kill")
    assert (redone(), draft.exists()) == (1, False)
    (tmp_path / "out/two/receipt.json").unlink()
    assert [
        redone(),
        redone("--min-confidence", 0),
        redone("--min-confidence", 0, "--format", "uniprot"),
    ] == [1, 2, 2]


def test_one_bad_genome_fails_the_status_but_not_the_rest(run, sheet, write, tmp_path):
    bad = write("bad.tsv", text_of(sheet).replace("\none\t", f"\nbad\t{GFF}\none\t"))
    assert "sample bad: " in run("--batch", bad, "--outdir", "out", status=1).err
    assert list(matrix(tmp_path / "out")) == ["one", "two"]


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_sheets_from_spreadsheets(run, sheet, write, tmp_path, delimiter):
    text = '\ufeffMy strains||\r\nSample |Annotation|Notes\r\n||\r\n 007 |"my proteins.faa"|"a|b"\r\n||\r\n'
    outcome = run("--batch", write("sheet.csv", text.replace("|", delimiter)), "--outdir", "out")
    assert list(matrix(tmp_path / "out")) == ["007"]
    assert "ignored in the sheet: notes" in outcome.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sample,input\n../up,a\n", "line 2: the sample name"),
        ("sample,input\na,x\nA,y\n", "line 3: the sample 'A' is listed twice"),
        ("sample,input\na,\n", "line 2: needs both"),
        ("a,b\n", "no header"),
    ],
)
def test_bad_sheets(run, write, text, words):
    assert words in run("--batch", write("sheet.csv", text), "--outdir", "out", status=1).err


def test_a_batch_never_overwrites_an_input(run, write, tmp_path):
    (tmp_path / "a").mkdir()
    original = write("a/a.gff3", GFF.read_bytes())
    sheet = write("sheet.csv", f"sample,input,genome\na,a/a.gff3,{GENOME}\n")
    assert "also an input" in run("--batch", sheet, "--outdir", ".", status=1).err
    assert original.read_bytes() == GFF.read_bytes()


@needs("multiqc")
def test_multiqc_reads_the_summary(run, sheet, tmp_path):
    run("--batch", sheet, "--outdir", "out")
    command = [
        shutil.which("multiqc", path=TOOLS),
        "out",
        "--no-version-check",
        "--strict",
        "--data-format",
        "json",
    ]
    subprocess.run(command, check=True, capture_output=True)
    (plot,) = json.loads(text_of(tmp_path / "multiqc_data/multiqc_data.json"))["report_plot_data"].values()
    bars = plot["datasets"][0]
    (periplasm,) = (category["data"] for category in bars["cats"] if category["name"] == "periplasm")
    assert periplasm[bars["samples"].index("one")] == int(matrix(tmp_path / "out")["one"]["periplasm"])


@needs("snakemake")
def test_snakemake_workflow(sheet, tmp_path):
    command = [
        shutil.which("snakemake", path=TOOLS),
        "--snakefile",
        ROOT / "examples/snakemake/Snakefile",
        "--cores",
        "2",
    ]
    command += ["--config", f"samples={sheet}", "batch_size=1", "options=--format uniprot"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": TOOLS}, check=True)
    assert [row["organism"] for row in matrix(tmp_path / "results").values()] == ["gram-negative", "archaea"]
    assert text_of(tmp_path / "results/batch_0002/two/two.dat").count("\n//\n") == 168
