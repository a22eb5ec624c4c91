from typing import NamedTuple

import pytest
from Bio import SeqIO
from Bio.SeqFeature import SeqFeature, SimpleLocation
from helpers import EXAMPLE, TRANSLATOR

from subloc.annotator import Annotator
from subloc.annotator.cli.annotate import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs the command in a scratch folder. It must succeed, unless another status is named."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, status=0):
        outcome = Outcome(main([str(argument) for argument in arguments]), *capfd.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run_command


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def annotator():
    return Annotator(organism="gram-negative")


@pytest.fixture(scope="session")
def sequences():
    return {protein.id: protein.sequence for protein in TRANSLATOR.predict(*EXAMPLE)}


@pytest.fixture
def record():
    """The example as an annotated Biopython record."""
    genome = SeqIO.read(EXAMPLE[1], "fasta")
    genome.annotations["molecule_type"] = "DNA"
    for protein in TRANSLATOR.predict(*EXAMPLE):
        locus = protein.locus
        if protein.status == "ok":
            location = SimpleLocation(locus.start - 1, locus.end, int(f"{locus.strand}1"))
            qualifiers = {"locus_tag": [protein.id], "note": ["a publisher's note"], "transl_table": ["11"]}
            genome.features.append(SeqFeature(location, "CDS", qualifiers=qualifiers))
    return genome
