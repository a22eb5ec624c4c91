import io
import re

import pytest
from Bio import SeqIO, SwissProt
from Bio.SeqUtils.CheckSum import crc64
from helpers import EXAMPLE, LAMB, MALE, MALF, by_id, fasta, table

from subloc.annotator.lineage import organism_of


def entries(text):
    return {entry.entry_name: entry for entry in SwissProt.parse(io.StringIO(text))}


def entry(sequence, lineage="Bacteria; Proteobacteria.", extra=""):
    return (
        f"ID   TEST_ENTRY   Unreviewed;   {len(sequence)} AA.\nAC   X00000;\nDE   SubName: Full=Test;\nOC   {lineage}\n"
        f"{extra}SQ   SEQUENCE   {len(sequence)} AA;  1 MW;  0 CRC64;\n     {sequence}\n//\n"
    )


def test_new_entries_are_read_by_biopython_and_survive_a_second_pass(run, write, sequences):
    text = run(*EXAMPLE, "--format", "uniprot").out
    found = entries(text)
    assert {name: item.sequence for name, item in found.items()} == sequences
    assert all(item.seqinfo[2] == crc64(item.sequence)[4:] for item in found.values())
    assert not any(re.match("[A-Z][0-9][A-Z0-9]{3}[0-9]", item.accessions[0]) for item in found.values())
    assert max(map(len, text.splitlines())) <= 80
    assert (
        found[MALE]
        .comments[0]
        .startswith("SUBCELLULAR LOCATION: Periplasm {ECO:0000256|SAM:subloc-annotate}.")
    )
    assert [(f.type, f.location.start, f.location.end) for f in found[MALE].features] == [("SIGNAL", 0, 26)]
    assert found[MALE].cross_references[0][:2] == ("GO", "GO:0042597")
    assert "Cell inner membrane" in found[MALF].comments[0]
    assert "Transmembrane beta strand" in " ".join(found[LAMB].keywords)
    assert "Flags: Fragment" in found["NC_008253_part_1"].description
    assert run(write("once.dat", text)).out == text


def test_awkward_names_stay_in_their_fields(run, write, sequences):
    text = run(
        write("p.faa", fasta({"a;b {x}; " + "long " * 40: sequences[MALE]})), "--format", "uniprot"
    ).out
    assert entries(text)["a_b"].description.count(";") == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_entries_are_annotated_in_place_and_in_order(run, write, sequences, newline):
    extra = "CC   -!- FUNCTION: Binds.\nCC   -!- SIMILARITY: None.\nPE   4: Predicted;\nKW   Transport.\nFT   CHAIN           27..396\n"
    original = entry(sequences[MALE], extra=extra).replace("\n", newline)
    once = run(write("a.dat", original)).out
    assert [row for row in original.splitlines(True) if row not in once.splitlines(True)] == [
        f"KW   Transport.{newline}"
    ]
    found = entries(once.replace("\r", ""))["TEST_ENTRY"]
    assert [comment.partition(":")[0] for comment in found.comments] == [
        "FUNCTION",
        "SUBCELLULAR LOCATION",
        "SIMILARITY",
    ]
    assert [keyword.partition(" {")[0] for keyword in found.keywords] == ["Periplasm", "Signal", "Transport"]
    assert [feature.type for feature in found.features] == ["SIGNAL", "CHAIN"]
    assert run(write("once.dat", once)).out == once


def test_curated_and_viral_entries_are_left_alone(run, write, sequences):
    curated = entry(
        sequences[MALE], extra="CC   -!- SUBCELLULAR LOCATION: Nucleus.\nFT   SIGNAL          1..9\n"
    )
    text = curated + entry(sequences[MALE], "Viruses; Riboviria.")
    outcome = run(write("a.dat", text))
    assert outcome.out == text
    assert re.search(r"viral +1", outcome.err)


@pytest.mark.parametrize(
    ("lineage", "organism"),
    [
        ("Bacteria Bacillati Bacillota Bacilli", "gram-positive"),
        ("Bacteria Firmicutes Negativicutes", "gram-negative"),
        ("Bacteria Bacillati Cyanobacteriota", "gram-negative"),
        ("Eukaryota Fungi", "fungus"),
        ("Eukaryota Sar", "eukaryote"),
        ("Bacteria", ""),
    ],
)
def test_lineages(lineage, organism):
    assert organism_of(tuple(lineage.split())) == organism


@pytest.mark.parametrize("form", ["genbank", "embl"])
def test_insdc_files_gain_qualifiers_and_nothing_else(run, write, record, form):
    original = record.format(form)
    once = run(write("a.dat", original)).out
    assert re.sub(r"(?m)^.{21}/subloc.*\n", "", once) == original
    features = {
        f.qualifiers["locus_tag"][0]: f.qualifiers for f in SeqIO.read(io.StringIO(once), form).features
    }
    assert (features[MALE]["subloc"], len(features[MALF]["subloc_tm_helices"])) == (["periplasm"], 8)
    assert run(write("once.dat", once)).out == once

    submitted = run("once.dat", "--ncbi").out
    notes = next(
        f for f in SeqIO.read(io.StringIO(submitted), form).features if MALE in f.qualifiers["locus_tag"]
    ).qualifiers["note"]
    assert notes[:2] == ["a publisher's note", "subloc-annotate predicts location periplasm (GO:0042597)"]
    assert "/subloc" not in submitted
    assert run(write("submitted.dat", submitted)).out == once
    assert "truncated" in run(write("cut.dat", original[:-500]), status=1).err


def test_a_stated_lineage_wins_over_inference_but_not_over_the_option(run, write, record):
    record.annotations |= {"organism": "Bacillus", "taxonomy": ["Bacteria", "Bacillota"]}
    path = write("a.gb", record.format("genbank"))
    assert by_id(run(path, "--format", "tsv").out)[MALE]["organism"] == "gram-positive"
    assert by_id(run(path, "--format", "tsv", "--organism", "archaea").out)[MALE]["organism"] == "archaea"


def test_prokkas_run_together_locus_line(run, write, record):
    text = (
        "LOCUS       NODE_1_length_200000_cov_12.345678200000 bp   DNA linear\n"
        + record.format("genbank").partition("\n")[2]
    )
    assert by_id(run(write("a.gb", text), "--format", "tsv").out)[MALE]["location"] == "periplasm"


def test_species_with_unclear_lineages_are_judged_apart(run, write, sequences):
    def species(name, chains):
        return "".join(
            entry(chain, "Bacteria; environmental samples.", f"OS   {name}.\n") for chain in chains
        )

    alone = table(run(write("a.dat", species("Rare", [sequences[MALE][:60]])), "--format", "tsv").out)
    mixed = species("Rare", [sequences[MALE][:60]]) + species("Common", sequences.values())
    assert table(run(write("b.dat", mixed), "--format", "tsv").out)[0] == alone[0]
