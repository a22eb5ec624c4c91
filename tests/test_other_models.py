import json
import random

import numpy as np
import pytest
from helpers import DATA, EXAMPLE, LAMB, MALE, MALF, RPLA, by_id, fasta, needs_data, table, text_of

from subloc.annotator import Annotator
from subloc.annotator.cli.models import main
from subloc.annotator.formats.uniprot_locations import stated_locations
from subloc.models.bayes import VARIANTS, NaiveBayes, node_values
from subloc.models.encoding import AMINO_ACIDS
from subloc.models.labelled import Labelled
from subloc.models.redundancy import without_redundancy
from subloc.models.training.composition import Lesson, balanced, train_networks

FAVOURITES = {"cytoplasm": "DE", "secreted": "NS", "glycosome": "WC"}


@pytest.fixture
def models(run, capfd):
    def run_models(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status, capfd.readouterr().err
        return capfd.readouterr()

    return run_models


def invented(rng, location, length=120):
    return "M" + "".join(rng.choices(AMINO_ACIDS + FAVOURITES[location] * 6, k=length))


@pytest.fixture
def labelled(write):
    rng = random.Random(0)
    rows = [
        f"{location}{n}\t{'test' if n < 10 else 'train'}\tgram-negative\t{location}\t{invented(rng, location)}\n"
        for location in FAVOURITES
        for n in range(50)
    ]
    return write("labelled.tsv", "id\tsplit\torganism\tlocation\tsequence\n" + "".join(rows))


def test_nnpsl_excludes_membrane_proteins_and_locates_their_domains(run):
    rows = by_id(run(*EXAMPLE, "--model", "nnpsl", "--domains", "--format", "tsv").out)
    assert {row["location"] for row in rows.values()} == {"cytoplasm", "periplasm", "secreted", "membrane"}
    assert (rows[MALF]["location"], rows[RPLA]["domains"]) == ("membrane", "")
    span, location, _ = rows[MALF]["domains"].split("|")[0].split(":")  # its large periplasmic loop
    start, end = map(int, span.split("-"))
    assert (abs(start - 93) < 8, abs(end - 277) < 12, location != "membrane") == (True, True, True)
    assert "transmembrane: exclude" in run("--model", "nnpsl", "--print-config").out


@pytest.mark.parametrize(
    ("model", "organism"), [("nnpsl", "plant"), ("bayes", "animal"), ("bayes", "archaea")]
)
def test_an_organism_that_is_not_covered_is_refused(run, model, organism):
    outcome = run(*EXAMPLE, "--model", model, "--organism", organism, status=1)
    assert (outcome.out, f"does not cover the organism '{organism}'" in outcome.err) == ("", True)


@pytest.mark.parametrize("model", ["nnpsl", "bayes"])
def test_gram_positives_get_no_periplasm(sequences, model):
    for protein in Annotator(model=model, organism="gram-positive", transmembrane="off").predict(sequences):
        assert set(protein.call.probabilities) <= {"cytoplasm", "cell_membrane", "secreted"}
        assert sum(protein.call.probabilities.values()) == pytest.approx(1)


def test_every_bayes_variant_is_shipped_and_reads_only_its_window(annotator, sequences):
    chains = [sequences[MALE], sequences[MALE][:50] + "W" * 9000]
    for variant in VARIANTS:
        first, second = annotator.with_options(model="bayes", bayes_variant=variant).predict(chains)
        assert (first.call == second.call) != variant.endswith("all")


def test_naive_bayes_by_hand():
    classifier = NaiveBayes.fitted(
        "residues-10", node_values(["A", "A", "C"], "residues-10", 1), np.array([0, 0, 1]), 2
    )
    likelihood = np.exp(classifier.log_likelihood(node_values(["A"], "residues-10", 1)))
    assert likelihood[0] == pytest.approx([3 / 23, 1 / 22])


def test_hidden_units_learn_what_direct_wires_cannot():
    inputs, labels = np.array([[a, b, 1.0] for a in (-2, 2) for b in (-2, 2)]), np.array([0, 1, 1, 0])
    lessons = [Lesson(np.arange(4), np.arange(4), labels, units) for units in (0, 4)]
    networks = train_networks(inputs, lessons, 2, np.random.default_rng(0))
    assert [(network.outputs(inputs).argmax(1) == labels).all() for network in networks] == [False, True]
    assert balanced(np.arange(4), np.array([0, 0, 0, 1])).tolist() == [0, 1, 2, 3, 3, 3]


@pytest.mark.parametrize("model", ["network", "nnpsl", "bayes"])
def test_candidates_are_ranked_by_exposure(run, tmp_path, model):
    run(*EXAMPLE, "--model", model, "--candidates", "c.tsv")
    rows = table(text_of(tmp_path / "c.tsv"))
    exposures = [float(row["p_exposed"]) for row in rows]
    assert exposures == sorted(exposures, reverse=True)
    assert {MALF, RPLA}.isdisjoint(row["id"] for row in rows)
    assert model == "bayes" or by_id(text_of(tmp_path / "c.tsv"))[LAMB]["signal_type"] == "sec"


@pytest.mark.parametrize("kind", ["network", "nnpsl", "bayes"])
def test_a_trained_model_adds_a_location(run, models, write, labelled, kind):
    models("train", labelled, "--kind", kind, "-o", "mine")
    result = json.loads(models("evaluate", labelled, "--model", "mine", "--json").out)["mine"]
    assert (result["rows"], result["overall"]["accuracy"]["value"] > 0.85) == (30, True)
    query = write("q.faa", fasta({"q": invented(random.Random(5), "glycosome")}))
    (row,) = table(run(query, "--model", "mine", "--organism", "gram-negative", "--transmembrane", "off").out)
    assert (row["best_location"], row["p_glycosome"]) == ("glycosome", row["confidence"])
    assert "exists already" in models("train", labelled, "--kind", kind, "-o", "mine", status=1).err


def test_test_rows_do_not_reach_the_model(models, write, labelled, tmp_path):
    write("fewer.tsv", "".join(row for row in text_of(labelled).splitlines(True) if "\ttest\t" not in row))
    for name in ("labelled", "fewer"):
        models("train", f"{name}.tsv", "--kind", "bayes", "-o", name)
    assert text_of(tmp_path / "labelled/model.json") == text_of(tmp_path / "fewer/model.json")


def test_other_tools_predictions_are_scored_in_pairs(models, write, labelled):
    write(
        "a.csv",
        "id,p_cytoplasm,p_secreted\ncytoplasm0,0.9,0.1\ncytoplasm1,0.3,0.7\nsecreted0,0.1,0.9\nsecreted1,0,1\n",
    )
    write("b.csv", "id,location\ncytoplasm0,unknown\ncytoplasm1,cytoplasm\nsecreted0,secreted\n")
    arguments = "evaluate", labelled, "--predictions", "a.csv", "--predictions", "b.csv"
    first, second = json.loads(models(*arguments, "--json").out).values()
    assert (first["rows"], first["overall"]["mean_recall"]["value"]) == (3, 0.75)
    assert first["calibration_error"] == pytest.approx(0.3)
    assert second["confusion"]["cytoplasm"] == {"cytoplasm": 1, "secreted": 0, "unknown": 1}
    assert second["difference"]["accuracy"]["value"] == 0
    assert "minus a.csv" in models(*arguments).out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("organism,location,sequence\nfungi,nucleus,MKL\n", "line 2: unknown organism 'fungi'"),
        ("organism,location,sequence\nplant,,MKL\n", "line 2: give known locations"),
        ("organism,location,sequence\nplant,nucleus,MK*L\n", "line 2: the sequence"),
        ("organism,location,sequence\nplant,nucleus,MKL\n", "too few rows"),
        ("organism,sequence\n", "no header"),
    ],
)
def test_bad_training_tables(models, write, tmp_path, text, words):
    assert words in models("train", write("t.csv", text), "--kind", "nnpsl", "-o", "mine", status=1).err
    assert not (tmp_path / "mine").exists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CYTOPLASMIC.", (("cytoplasm",), False, False)),
        ("NUCLEAR (POTENTIAL).", (("nucleus",), True, False)),
        ("INTEGRAL MEMBRANE PROTEIN. INNER MEMBRANE.", (("cell_membrane",), False, True)),
        ("Secreted, cell wall (By similarity).", (("cell_wall",), True, False)),
        (
            "Glycosome {ECO:0000269|PubMed:1, ECO:0000305|Ref.2}. Note=Probably Nucleus.",
            (("glycosome",), False, False),
        ),
        ("Nucleus {ECO:0000269|PubMed:1}. Cytoplasm {ECO:0000250}.", (("cytoplasm", "nucleus"), True, False)),
        (
            "Mitochondrion outer membrane {ECO:0000269}; Multi-pass membrane protein {ECO:0000255}.",
            (("mitochondrion",), False, True),
        ),
        ("[Isoform 2]: Nucleus.", ((), False, False)),
    ],
)
def test_stated_locations(text, expected):
    assert (
        stated_locations([f"CC   -!- SUBCELLULAR LOCATION: {text}\n", "CC   -!- PTM: Probably.\n"])
        == expected
    )


def test_dataset_reports_each_filter(models, write, sequences):
    def entry(
        name, location="Periplasm.", lineage="Bacteria; Thermotogota.", flags="", sequence=sequences[MALE]
    ):
        return (
            f"ID   {name}  Reviewed;  9 AA.\nAC   {name};\nDE   RecName: Full=X;{flags}\nOC   {lineage}\n"
            f"CC   -!- SUBCELLULAR LOCATION: {location}\nSQ   SEQUENCE\n     {sequence}\n//\n"
        )

    entries = [
        entry("KEPT"),
        entry("TWIN", sequence=sequences[MALE][:200] + "W" + sequences[MALE][205:]),
        entry("A", flags=" Flags: Fragment;"),
        entry("B", sequence="MKXL"),
        entry("C", "Periplasm (Probable)."),
        entry("D", "Nucleus.", "Eukaryota; Viridiplantae."),
        entry("E", "Cytoplasm. Periplasm."),
        entry("F", "Cell membrane; Multi-pass membrane protein."),
    ]
    path = write("entries.dat", "".join(entries))
    out, err = models("dataset", path, "--no-plants", "--no-membrane", "--single-location")
    assert [(row["id"], row["organism"], row["location"]) for row in table(out)] == [
        ("KEPT", "gram-negative", "periplasm")
    ]
    assert [row.split()[-1] for row in err.splitlines()[1:]] == list("0001111111")
    assert table(models("dataset", path, "--taylor-gram-types").out)[0]["organism"] == "gram-positive"


@pytest.mark.parametrize("seed", range(5))
def test_redundancy_threshold(seed):
    rng = random.Random(seed)
    original = invented(rng, "cytoplasm", 300)

    def changed(count):
        places = set(rng.sample(range(301), count))
        return "".join(("H" if a != "H" else "F") if n in places else a for n, a in enumerate(original))

    rows = [
        Labelled(str(n), text, "plant", ("nucleus",))
        for n, text in enumerate([original + "A", changed(27), changed(36)])
    ]
    assert [row.id for row in without_redundancy(rows)] == ["0", "2"]


@needs_data
@pytest.mark.parametrize(
    ("model", "organisms", "least"), [("nnpsl", "gram archaea", 0.72), ("bayes", "gram-negative", 0.45)]
)
def test_mean_recall_on_the_test_split(models, write, model, organisms, least):
    header, *rows = text_of(DATA / "labelled/prokaryotes.tsv.gz").splitlines(True)
    own = write(
        "own.tsv",
        header + "".join(row for row in rows if row.split("\t")[2].startswith(tuple(organisms.split()))),
    )
    result = json.loads(models("evaluate", own, "--model", model, "--json").out)[model]
    assert result["overall"]["mean_recall"]["value"] >= least
