import json
import random
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from helpers import EXAMPLE, LAMB, MALE, MALF, RPLA, RPOB, by_id, fasta

from subloc.annotator import Annotator
from subloc.models import crossings, scoring
from subloc.models.encoding import (
    END_REACH,
    MISSING_START,
    PADDING,
    START_REACH,
    encode,
    encode_stack,
    residue_codes,
)
from subloc.models.model_folder import GRAPH, SHIPPED, load_model
from subloc.models.network import Network, stacks
from subloc.models.vocabulary import COMPARTMENTS, HELIX, INSIDE, OUTSIDE


def test_well_known_proteins(annotator):
    found = {protein.id: protein for protein in annotator.predict(*EXAMPLE)}
    locations = [found[name].call.locations[0] for name in (RPLA, RPOB, MALF, MALE, LAMB)]
    assert locations == ["cytoplasm", "cytoplasm", "cell_membrane", "periplasm", "outer_membrane"]
    assert (len(found[MALF].topology.helices), found[MALF].topology.n_terminus) == (8, "in")
    assert 16 <= len(found[LAMB].topology.strands) <= 18
    assert (found[LAMB].topology.signal_peptide, found[LAMB].topology.helices) == ((1, 25), ())


@pytest.mark.parametrize("organism", COMPARTMENTS)
def test_answers_are_coherent(annotator, sequences, organism):
    for protein in annotator.with_options(organism=organism, min_confidence=0).predict(sequences):
        call, found = protein.call, protein.topology
        assert set(call.probabilities) == set(COMPARTMENTS[organism])
        assert call.best_location == call.locations[0]
        assert len(found.helices) < 3 or "cytoplasm" not in call.locations
        spans = [*filter(None, [found.signal_peptide]), *found.helices, *found.strands]
        assert all(left[1] < right[0] for left, right in pairwise(spans))
        assert not (found.helices and found.strands)
        assert "nucleus" in call.probabilities or sum(call.probabilities.values()) == pytest.approx(1)


def test_results_depend_on_neither_batch_nor_order_nor_threads(sequences):
    forward = Annotator(threads=1).predict(sequences)
    assert Annotator(threads=2).predict(dict(reversed(sequences.items())))[::-1] == forward
    (alone,) = Annotator(organism="gram-negative").predict({MALE: sequences[MALE]})
    assert alone in forward


def test_a_stack_gives_each_protein_the_very_numbers_it_gets_alone(sequences):
    network, rng = Network(load_model("network").files[GRAPH]), random.Random(0)
    chains = [(text[: rng.randint(1, 200)], rng.random() < 0.7) for text in sequences.values()]
    groups = stacks(chains)
    assert sorted(chain for stack in groups for chain in stack) == sorted(chains)
    assert max(map(len, groups)) > 10
    for stack in groups:
        for chain, reading in zip(stack, network.read(stack), strict=True):
            assert all(map(np.array_equal, reading, network.read([chain])[0]))


def test_encoding():
    padding = [PADDING, START_REACH, END_REACH]
    assert (
        encode(residue_codes("MUX"), True, 1).tolist()
        == [padding, [10, 0, 2], [1, 1, 1], [20, 2, 0]] + [padding] * 12
    )
    (tokens,) = encode_stack([("A" * 110, False)])
    assert tokens[:, 1].tolist() == [MISSING_START] * 96 + [START_REACH] * 16
    assert tokens[:, 2].tolist() == [END_REACH] * 86 + list(range(23, -1, -1)) + [END_REACH] * 2


def test_any_length(annotator, sequences):
    lengths = [1, 2, 15, 16, 17, 20, 36_000, 100_001]
    proteins = annotator.predict([(sequences[MALF] * 200)[:length] for length in lengths])
    assert [protein.call is not None for protein in proteins] == [True] * 7 + [False]
    assert proteins[-1].status == "too_long"


def test_shuffled_proteins_are_mostly_unknown(annotator, sequences):
    rng = random.Random(0)
    shuffled = ["M" + "".join(rng.sample(text[1:], len(text) - 1)) for text in sequences.values()]
    assert np.mean([not protein.call.locations for protein in annotator.predict(shuffled)]) > 0.7
    assert np.mean([not protein.call.locations for protein in annotator.predict(sequences)]) < 0.2


def test_a_missing_start_is_not_a_confident_cytoplasm(annotator, sequences):
    for protein in annotator.predict([sequences[MALE][40:], sequences[LAMB][40:]]):
        assert protein.status == "partial"
        assert protein.call.probabilities["cytoplasm"] < 0.5


def test_doubt_about_the_organism_lowers_confidence(run, write, sequences):
    few = write("few.faa", fasta({name: sequences[name] for name in (MALF,)} | {"x": sequences[MALE][:60]}))
    doubted = run(few)
    assert "--organism" in doubted.err
    organism = by_id(doubted.out)["x"]["organism"]
    given = run(few, "--organism", organism)
    assert float(by_id(doubted.out)["x"]["confidence"]) < float(by_id(given.out)["x"]["confidence"])
    assert "--organism" not in run(*EXAMPLE).err


def test_model_folders_are_checked(run, tmp_path):
    folder = shutil.copytree(SHIPPED / "network", tmp_path / "copy")
    assert run(*EXAMPLE, "--model", folder).out == run(*EXAMPLE).out
    with (folder / "network.onnx").open("ab") as weights:
        weights.write(b"x")
    assert "checksum" in run(*EXAMPLE, "--model", folder, status=1).err
    (folder / "model.json").write_text(json.dumps({"format_version": 2}))
    assert "format version 2" in run(*EXAMPLE, "--model", folder, status=1).err


def test_a_network_that_cannot_be_loaded_is_one_line(run, tmp_path):
    replace(load_model("network"), files={GRAPH: b"not a graph"}).save(tmp_path / "bad")
    outcome = run(*EXAMPLE, "--model", "bad", "--threads", 2, status=1)
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert "cannot load the network" in outcome.err


def paths(length, grammar, position=0):
    yield ()
    for start in range(position + 1, length):
        for end in range(start + grammar.shortest, min(length, start + grammar.longest) + 1):
            yield from (((start + 1, end), *rest) for rest in paths(length, grammar, end))


@pytest.mark.parametrize("seed", range(20))
def test_decoder_finds_the_best_path(seed):
    grammar, length = crossings.Grammar(HELIX, 3, 5, 4, 1.5, 0.3), 12 + seed % 5
    odds = np.exp(2 * np.random.default_rng(seed).normal(size=(4, length)))
    loop = odds[INSIDE] + odds[OUTSIDE]

    def score(spans, side):
        total = -sum(grammar.opening_cost + 0.5 * ((end - start + 1 - 4) / 1.5) ** 2 for start, end in spans)
        for i in range(length):
            if any(start <= i + 1 <= end for start, end in spans):
                total += np.log(odds[HELIX, i])
            else:
                here = (side + sum(end <= i for _, end in spans)) % 2
                total += np.log(loop[i]) + crossings.SIDE_WEIGHT * np.log(odds[here, i] / loop[i])
        return total

    neighbours = [crossings.Search(np.tile(odds, 2)[:, 1:end]) for end in (10, 16, 24)]
    *_, (spans, starts_inside) = crossings.best_paths([*neighbours, crossings.Search(odds)], grammar)
    candidates = [*paths(length, grammar)]
    candidates += [((1, end), *rest) for end in (3, 4, 5) for rest in paths(length, grammar, end)]
    best = max(score(path, side) for path in candidates for side in (INSIDE, OUTSIDE))
    assert score(spans, INSIDE if starts_inside else OUTSIDE) == pytest.approx(best)


def test_measures():
    truth, called = np.array([[1, 0], [1, 0], [0, 1]], bool), np.array([[1, 0], [0, 1], [0, 1]], bool)
    assert scoring.micro_f1(truth, called) == scoring.macro_f1(truth, called) == pytest.approx(2 / 3)
    assert scoring.calibration_error(np.array([0.95, 0.95]), np.array([True, False])) == pytest.approx(0.45)
    assert scoring.matched_segments([(10, 30), (50, 70)], [(15, 25), (50, 76)]) == 1
