import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml
from helpers import COMMAND, EXAMPLE, LAMB, MALE, MALF, ROOT, RPLA, by_id, text_of

from subloc.annotator import Annotator, Option, Stage, StageError


def test_printed_configuration_is_accepted_and_flags_override_it(run, write):
    options = "--trim", 5, "--transmembrane", "off", "--min-confidence", 0.9, "--genetic-code", 11
    printed = run("--print-config", *options).out
    assert yaml.safe_load(printed)["stages"][1] == {"trim": {"trim": 5, "trim-scope": "uncertain"}}
    config = write("c.yaml", printed)
    assert run("--print-config", "--config", config).out == printed
    assert run(*EXAMPLE, "--config", config).out == run(*EXAMPLE, *options).out
    assert run("--print-config", "--config", config, "--trim", 7).out == printed.replace("trim: 5", "trim: 7")


def test_version_1_configuration_chooses_stages(run, write):
    config = write(
        "c.yaml", "version: 1\norganism: archaea\nstages:\n- organism\n- location:\n    min-confidence: 0\n"
    )
    row = by_id(run(*EXAMPLE, "--config", config, "--format", "tsv").out)[MALF]
    assert (row["organism"], row["location"], row["tm_helices"]) == ("archaea", "cell_membrane", "")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("stages: [organism, locaton]", "did you mean 'location'"),
        ("stages:\n- trim: {trim-scop: all}", "did you mean 'trim-scope'"),
        ("stagse: [trim]", "did you mean 'stages'"),
        ("stages: [location, organism]", "'location' must come after 'organism'"),
        ("stages: [organism, location, trim]", "'location' must come after 'trim'"),
        ("stages: [location]", "needs 'organism'"),
        ("stages: [trim, trim]", "listed twice"),
        ("trim: 1\ntrim: 2", "line 2"),
        ("trim: many", "c.yaml: trim: 'many'"),
        ("stages: [", "not valid YAML"),
        ("version: 2", "version 2"),
    ],
)
def test_wrong_configuration_is_refused_before_any_work(run, write, text, words):
    assert words in run("absent.gff", "--config", write("c.yaml", text), status=2).err


def test_accurate_names_its_extra_when_that_is_missing(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "subloc.models.refinement.language_model", None)
    assert 'pip install ".[accurate]"' in run(*EXAMPLE, "--accurate", status=2).err


def test_stages_are_listed(run):
    names = [row.split()[0] for row in run("--list-stages").out.splitlines() if not row.startswith(" ")]
    assert names[:4] == ["organism", "trim", "transmembrane", "location"]


def test_trim_changes_the_prediction_but_not_topology_or_proteins(run, tmp_path):
    def rows(*options):
        outcome = run(*EXAMPLE, "--format", "tsv", "--proteins", "p.faa", *options)
        return by_id(outcome.out), text_of(tmp_path / "p.faa"), outcome.err

    plain, proteins, _ = rows()
    everything, trimmed_proteins, summary = rows("--trim", 30, "--trim-scope", "all")
    assert everything[MALE]["p_periplasm"] != plain[MALE]["p_periplasm"]
    assert (everything[MALE]["signal_peptide"], trimmed_proteins) == ("1-26", proteins)
    assert "Trimmed: 16" in summary
    uncertain, *_ = rows("--trim", 30)
    assert uncertain[MALE] == plain[MALE]
    assert uncertain["NC_008253_part_1"]["trimmed"] == "30"  # it runs off the contig


def test_exclude_calls_membrane_proteins_membrane(run):
    rows = by_id(run(*EXAMPLE, "--format", "tsv", "--transmembrane", "exclude").out)
    assert [rows[name]["location"] for name in (MALF, LAMB, MALE)] == ["membrane", "membrane", "periplasm"]
    assert rows[MALF]["confidence"] == rows[MALF]["p_membrane"]


def test_min_confidence_changes_only_the_call(run):
    low, high = (by_id(run(*EXAMPLE, "--format", "tsv", "--min-confidence", p).out) for p in (0, 0.95))
    for name, row in low.items():
        assert row["location"] != "unknown"
        if abs(float(row["confidence"]) - 0.95) > 1e-4:
            assert high[name] == row | ({"location": "unknown"} if float(row["confidence"]) < 0.95 else {})


def test_example_plugin_installs_and_reaches_the_outputs(tmp_path):
    source = shutil.copytree(ROOT / "examples/hydropathy-plugin", tmp_path / "source")
    install = [
        "install",
        "--quiet",
        "--no-index",
        "--no-build-isolation",
        "--target",
        tmp_path / "site",
        source,
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    arguments = [
        COMMAND,
        *EXAMPLE,
        "--add-stage",
        "hydropathy",
        "--skip-signal",
        "--table",
        tmp_path / "t.tsv",
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    gff = subprocess.run(arguments, env=environment, check=True, capture_output=True, text=True).stdout
    rows = by_id(text_of(tmp_path / "t.tsv"))
    assert float(rows[MALF]["hydropathy"]) > 0 > float(rows[MALE]["hydropathy"])
    assert f"subloc_hydropathy={rows[MALE]['hydropathy']};" in next(
        r for r in gff.splitlines() if f"={MALE};" in r
    )


class Measure(Stage):
    provides = ("size",)

    def survey(self, proteins):
        self.longest = max(len(protein.sequence) for protein in proteins)

    def process(self, proteins):
        return [
            replace(protein, features={"size": len(protein.sequence) / self.longest}) for protein in proteins
        ]


class Label(Stage):
    needs = ("size",)
    results = ("verdict",)

    def process(self, proteins):
        return [p.with_results(verdict="longest" if p.features["size"] == 1 else "shorter") for p in proteins]


def test_a_stage_may_have_switches_and_continue_another():
    class Again(Stage):
        options, switches, continues, results = (Option("again", False, ""),), ("again",), "trim", ("cut",)

        def process(self, proteins):
            return [protein.with_results(cut=self.settings["trim"]) for protein in proteins]

    annotator = Annotator(stages=["trim", Again], trim=3)
    assert annotator.predict(["MKLW"])[0].results == {"cut": 3}
    assert annotator.with_options(again=False).predict(["MKLW"])[0].results == {}


def test_a_plugin_named_refine_fails_only_the_runs_that_name_it(run, tmp_path, monkeypatch):
    (tmp_path / "rival-1.dist-info").mkdir()
    (tmp_path / "rival-1.dist-info/METADATA").write_text("Name: rival\nVersion: 1\n")
    (tmp_path / "rival-1.dist-info/entry_points.txt").write_text("[subloc.stages]\nrefine = rival:Refine\n")
    plain = run("--print-config").out
    monkeypatch.syspath_prepend(tmp_path)
    assert run("--print-config").out == plain
    assert "rival 1" in run("--print-config", "--add-stage", "refine", status=1).err


def test_surveys_and_features_reach_later_stages():
    proteins = Annotator(stages=[Measure, Label]).predict(["MKL", "MKLW", "MK*W"])
    assert [protein.results for protein in proteins] == [{"verdict": "shorter"}, {"verdict": "longest"}, {}]


@pytest.mark.parametrize("form", ["genbank", "uniprot", "tsv", "psortb", "funannotate"])
def test_results_reach_every_format_with_room_for_them(record, write, tmp_path, form):
    annotator = Annotator(add_stages=[Measure, Label])
    annotator.annotate(write("a.gb", record.format("genbank")), output=tmp_path / "out", format=form)
    assert text_of(tmp_path / "out").count("longest") == 1


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"process": lambda self, proteins: proteins[1:]}, "must return the proteins"),
        ({"process": lambda self, proteins: [p.with_results(x=1) for p in proteins]}, "must declare 'x'"),
        ({"process": lambda self, proteins: 1 / 0}, "'Broken' failed: ZeroDivisionError"),
        ({"results": ("confidence",)}, "is taken"),
        ({"results": "verdict"}, "not one string"),
        ({"switches": ("absent",)}, "options of its own"),
    ],
)
def test_a_broken_stage_is_named(sequences, members, words):
    with pytest.raises(StageError, match=words):
        Annotator(stages=[type("Broken", (Stage,), members)]).predict([sequences[RPLA]])
