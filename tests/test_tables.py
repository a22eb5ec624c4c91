import csv
import os
import subprocess
from pathlib import Path

import pytest
from Bio import SeqIO
from helpers import COMMAND, EXAMPLE, LAMB, MALE, RPLA, by_id, fasta, table


def test_table_has_a_row_for_each_protein_in_order(run, write, sequences):
    text = fasta(
        {"b first": sequences[MALE].lower() + "*", "stop": "MK*LL", "empty": "", "a": sequences[RPLA]}
    )
    rows = table(run(write("p.faa", text), "--organism", "gram-positive").out)
    assert [(row["id"], row["status"], bool(row["location"])) for row in rows] == [
        ("b", "ok", True),
        ("stop", "internal_stop", False),
        ("empty", "bad_sequence", False),
        ("a", "ok", True),
    ]
    assert (rows[0]["p_periplasm"], rows[0]["product"], rows[3]["reliability"]) == ("0.0000", "first", "5")


def test_users_text_stays_text(run, write, sequences):
    (row,) = table(run(write("p.faa", f'>=1+1 "a"\tb\n{sequences[RPLA]}\n')).out)
    assert (row["id"], row["product"]) == ("'=1+1", '"a" b')


def test_selected_mature_proteins(run, sequences):
    rows = by_id(
        run(
            *EXAMPLE,
            "--format",
            "tsv",
            "--proteins",
            "p.faa",
            "--select",
            "periplasm,outer_membrane",
            "--mature",
        ).out
    )
    with Path("p.faa").open() as stream:
        written = {record.id: record.seq for record in SeqIO.parse(stream, "fasta")}
    assert set(written) == {
        name for name, row in rows.items() if row["location"] in ("periplasm", "outer_membrane")
    }
    assert written[MALE] == sequences[MALE][26:]


def test_psortb_formats(run):
    terse = {row["SeqID"].strip(): row for row in table(run(*EXAMPLE, "--format", "psortb-terse").out)}
    assert terse[LAMB]["Localization"] == "OuterMembrane"
    assert 7.5 < float(terse[LAMB]["Score"]) <= 10
    *blocks, rest = run(*EXAMPLE, "--format", "psortb").out.split("-" * 79)
    assert (len(blocks), rest.strip()) == (168, "")
    for block in blocks:
        row, final = terse[block.split()[1]], block.partition("Final Prediction:")[2].split()
        assert final == (
            [row["Localization"], row["Score"]] if final != ["Unknown"] else [row["Localization"]]
        )
        scores = block.partition("Scores:")[2].partition("Final")[0].split()
        assert (len(scores), sum(map(float, scores[1::2]))) == (10, pytest.approx(10, abs=0.03))


def test_deeploc_formats(run):
    rows = list(csv.reader(run(*EXAMPLE, "--format", "deeploc", "--organism", "animal").out.splitlines()))
    assert {len(row) for row in rows} == {13}
    assert all(set(row[1].split("|")) <= set(rows[0][3:]) for row in rows[1:])
    assert next(row for row in rows if row[0] == MALE)[2] == "Signal peptide"
    rows = list(csv.DictReader(run(*EXAMPLE, "--format", "deeplocpro").out.splitlines()))
    assert [row[""] for row in rows] == [str(number) for number in range(168)]
    assert next(row for row in rows if row["ACC"] == MALE)["Localization"] == "Periplasmic"


def test_funannotate_format(run):
    rows = [text.split("\t") for text in run(*EXAMPLE, "--format", "funannotate").out.splitlines()]
    assert {(len(row), row[1]) for row in rows} == {(3, "note")}
    assert "location periplasm" in next(row[2] for row in rows if row[0] == MALE)


def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    subprocess.run([COMMAND, *EXAMPLE, "-o", tmp_path / "out.gff"], stderr=terminal, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"/168" in shown
