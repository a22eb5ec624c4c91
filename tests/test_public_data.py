"""Real files, which are kept outside the repository."""

import io
import re
import shutil
import subprocess
from collections import Counter

import pytest
from Bio import SeqIO, SwissProt
from gffutils.feature import feature_from_line
from helpers import DATA, TRANSLATOR, by_id, needs_data, table, text_of
from test_gff_output import stripped

from subloc.annotator import Annotator
from subloc.annotator.formats.uniprot_entry import sequence_lines

pytestmark = needs_data

GENOMES = DATA / "genomes"
ANNOTATIONS = sorted(path for path in GENOMES.glob("*/*.gz") if not re.match("genome|proteins", path.name))
ORGANISMS = {
    "gram-negative": "ecoli pfluorescens chlamydia",
    "gram-positive": "bsubtilis mgenitalium malvi mtb embl",
    "archaea": "sulfolobus",
    "animal": "dmel",
    "fungus": "scerevisiae spombe",
    "plant": "athaliana braker",
}


def inputs(annotation):
    return (
        [annotation, annotation.with_name("genome.fa.gz")]
        if re.search("gff3|gtf", annotation.name)
        else [annotation]
    )


def of(folder):
    return inputs(GENOMES / folder / "annotation.gff3.gz")


def keywords(entry):
    """Biopython takes the rest of a wrapped evidence tag for a keyword."""
    return {name for word in entry.keywords if ":" not in (name := word.partition(" {")[0])}


def named(path):
    return f"{path.parent.name}/{path.name}"


@pytest.fixture(scope="module")
def automatic():
    return Annotator()


@pytest.mark.parametrize(
    "annotation", [a for a in ANNOTATIONS if a.with_name("proteins.faa.gz").exists()], ids=named
)
def test_published_proteins_are_reproduced(annotation):
    exempt = annotation.with_name("not_comparable.txt")
    skipped = text_of(exempt).split() if exempt.exists() else []
    published = SeqIO.parse(io.StringIO(text_of(annotation.with_name("proteins.faa.gz"))), "fasta")
    ours = {protein.sequence for protein in TRANSLATOR.predict(*inputs(annotation))}
    missed = [
        str(item.seq).rstrip("*")
        for item in published
        if item.id not in skipped and str(item.seq).rstrip("*") not in ours
    ]
    # PomBase publishes two proteins with a stop inside them.
    assert ["*" in sequence for sequence in missed] == [True] * 2 * ("spombe" in named(annotation))


@pytest.mark.parametrize("annotation", ANNOTATIONS, ids=named)
def test_annotation_runs_round_trips_and_finds_its_organism(automatic, annotation, tmp_path):
    once, twice, (_, *genome) = tmp_path / "once", tmp_path / "twice", inputs(annotation)
    summary = automatic.annotate(annotation, *genome, output=once, table=tmp_path / "table")
    automatic.with_options(threads=1).annotate(once, *genome, output=twice)
    assert once.read_bytes() == twice.read_bytes()
    restored = stripped(text_of(once)) if genome else re.sub(r"(?m)^.{21}/subloc.*\n", "", text_of(once))
    assert restored.splitlines() == text_of(annotation).splitlines()
    rows = table(text_of(tmp_path / "table"))
    if len(rows) >= 200:
        (organism,) = summary.organisms
        assert annotation.parent.name.split("_")[0] in ORGANISMS[organism].split()
    if not genome:
        records = SeqIO.parse(io.StringIO(text_of(once)), "embl" if "embl" in annotation.name else "genbank")
        written = [
            f.qualifiers.get("subloc", []) for record in records for f in record.features if f.type == "CDS"
        ]
        assert [",".join(values) for values in written] == [row["location"] for row in rows]
    else:
        features = [
            feature_from_line(text)
            for text in text_of(once).splitlines()
            if "\tCDS\t" in text and "subloc" in text
        ]
        written = {",".join(feature.attributes.get("subloc", [])) for feature in features}
        assert {""} != written <= {row["location"] for row in rows}
    if "gff3" in annotation.name and shutil.which("gt"):
        before, after = (
            subprocess.run(["gt", "gff3validator", p], capture_output=True) for p in (annotation, once)
        )
        assert after.returncode <= before.returncode


def test_escherichia_coli_as_a_microbiologist_reads_it(automatic):
    proteins = [protein for protein in automatic.predict(*of("ecoli_k12_refseq")) if protein.call]
    location = {protein.gene: protein.call.best_location for protein in proteins}
    expected = {"ompA lamB": "outer_membrane", "malE phoA": "periplasm", "lacY secY": "cell_membrane"}
    for genes, place in expected.items():
        assert {location[gene] for gene in genes.split()} == {place}
    assert {place for gene, place in location.items() if re.fullmatch("rp[slm][A-Y]", gene)} == {"cytoplasm"}
    assert sum(protein.call.locations == ("secreted",) for protein in proteins) < 0.04 * len(proteins)


def test_metagenome_decides_for_each_contig(run, write):
    folders = [of(name) for name in ("chlamydia_bakta_origin", "sulfolobus_refseq")]
    annotation = "".join(text_of(files[0]).partition("##FASTA")[0] for files in folders)
    genome = "\n".join(text_of(files[1]) for files in folders)
    rows = by_id(
        run(write("a.gff", annotation), write("g.fa", genome), "--metagenome", "--format", "tsv").out
    )
    found = Counter((row["contig"], row["organism"]) for row in rows.values() if row["organism"])
    assert [organism for (_, organism), _ in found.most_common(2)] == ["archaea", "gram-negative"]


@pytest.mark.parametrize("name", ["swissprot", "trembl", "old_format"])
def test_uniprot_entries(run, write, name):
    path = DATA / "uniprot" / f"{name}.dat.gz"
    once = run(path).out
    remaining = iter(once.splitlines())
    assert all(row in remaining for row in text_of(path).splitlines() if not row.startswith("KW"))
    assert run(write("once.dat", once)).out == once
    before, after = (list(SwissProt.parse(io.StringIO(text))) for text in (text_of(path), once))
    for old, new in zip(before, after, strict=True):
        assert sum(comment.startswith("SUBCELLULAR") for comment in new.comments) <= max(
            1, sum(comment.startswith("SUBCELLULAR") for comment in old.comments)
        )
        assert keywords(old) <= keywords(new)
        assert "\n".join(sequence_lines(old.sequence)) in text_of(path)
