import gffutils
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from helpers import EXAMPLE, MALE, text_of

from subloc.annotator import Annotator, InputError, UsageError

GFF, GENOME = EXAMPLE


def calls(proteins):
    return {protein.id: protein.call for protein in proteins if protein.status == "ok"}


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_every_kind_of_input_gives_the_same_calls(annotator, sequences, record):
    expected = calls(annotator.predict(GFF, GENOME))
    whole = {name: sequences[name] for name in expected}
    database = gffutils.create_db(str(GFF), ":memory:")
    for arguments in (
        [whole],
        [[SeqRecord(Seq(sequence.lower() + "*"), name) for name, sequence in whole.items()]],
        [record],
        [database, GENOME],
        [str(GFF), {"NC_008253_part": record.seq}],
        [GFF, [SeqIO.read(GENOME, "fasta")]],
    ):
        assert calls(annotator.predict(*arguments)) == expected
    database.conn.close()


def test_annotate_writes_what_the_command_writes(run, tmp_path):
    seen = []
    summary = Annotator(trim=3).annotate(
        GFF, GENOME, output=tmp_path / "out.gff", progress=lambda *done: seen.append(done)
    )
    outcome = run(GFF, GENOME, "--trim", 3)
    assert (text_of(tmp_path / "out.gff"), f"{summary}\n") == (outcome.out, outcome.err)
    assert seen == [(0, 168), (168, 168)]


def test_records_take_qualifiers(annotator, record):
    for _ in range(2):
        annotator.add_qualifiers([record])
    found = next(
        feature.qualifiers for feature in record.features if feature.qualifiers["locus_tag"] == [MALE]
    )
    assert (found["subloc"], found["note"]) == (["periplasm"], ["a publisher's note"])


def test_errors_are_exceptions(annotator):
    with pytest.raises(UsageError, match="did you mean 'min-confidence'"):
        Annotator(min_confidnce=0.5)
    with pytest.raises(InputError, match="genes must be called first"):
        annotator.predict(["ACGT" * 50])
