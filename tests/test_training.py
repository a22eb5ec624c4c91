import gzip
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import MALE, MALF

torch = pytest.importorskip("torch")
onnx = pytest.importorskip("onnx")

from subloc.models.encoding import STRIDE, encode, residue_codes  # noqa: E402
from subloc.models.model_folder import GRAPH, load_model  # noqa: E402
from subloc.models.network import Network  # noqa: E402
from subloc.models.refinement.refiner import Committee  # noqa: E402
from subloc.models.training.architecture import STUDENT, LocationNetwork  # noqa: E402
from subloc.models.training.corpus import Entry, read_corpus  # noqa: E402
from subloc.models.training.embeddings import Embeddings  # noqa: E402
from subloc.models.training.export import exported  # noqa: E402
from subloc.models.training.head_fitting import LayerExamples, fit_head, raw_state_parameters  # noqa: E402
from subloc.models.training.layouts import Packed, Stacked  # noqa: E402


@pytest.fixture
def network():
    torch.manual_seed(0)
    built = LocationNetwork(STUDENT).eval().requires_grad_(False)
    for block in (*built.fine_blocks, *built.coarse_blocks, built.last_block):
        block.mix.weight.normal_(std=0.05)  # they start at zero, which would hide a leak between proteins
    return built


def tokens(sequence):
    return torch.from_numpy(encode(residue_codes(sequence), True))


def test_packed_proteins_see_what_they_see_alone(network, sequences):
    parts = [tokens(sequences[name]) for name in (MALE, MALF)]
    owner = torch.cat([torch.full((len(part) // STRIDE,), index) for index, part in enumerate(parts)])
    packed, alone = (
        network(torch.cat(parts), Packed(owner, 2)),
        [network(part[None], Stacked()) for part in parts],
    )
    for name in ("residues", "locations"):
        expected = torch.cat([getattr(outputs, name).flatten() for outputs in alone])
        assert torch.allclose(getattr(packed, name).flatten(), expected, atol=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_export_matches_at_any_length(network, sequences):
    graph = exported(network, [(sequence, True) for sequence in list(sequences.values())[:30]])
    assert b".py" not in graph
    for sequence in (sequences[MALE][:9], sequences[MALF]):
        (reading,), outputs = (
            Network(graph).read([(sequence, True)]),
            network(tokens(sequence)[None], Stacked()),
        )
        for name, found in reading._asdict().items():
            expected = getattr(outputs, name)[0, : len(found)].numpy()
            assert np.abs(found - expected).max() < 0.1 * expected.std() + 0.01, name


def test_a_stored_graph_without_an_axis_for_proteins_still_runs(sequences):
    """Networks were once exported so, and users' tuned folders hold a copy."""
    graph = load_model("network").files[GRAPH]
    model = onnx.load_from_string(graph)
    for node in model.graph.node:
        node.input[:] = [f"{name}s" if name in ("tokens", "residues") else name for name in node.input]
        node.output[:] = [f"{name}s" if name == "residues" else name for name in node.output]
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array([0]), "first"))
    model.graph.node.insert(0, onnx.helper.make_node("Unsqueeze", ["tokens", "first"], ["tokenss"]))
    model.graph.node.append(onnx.helper.make_node("Squeeze", ["residuess", "first"], ["residues"]))
    for value in (model.graph.input[0], model.graph.output[0]):
        del value.type.tensor_type.shape.dim[0]
    stack = [(sequences[MALE][:100], True), (sequences[MALF][:110], False)]
    for old, new in zip(
        Network(model.SerializeToString()).read(stack), Network(graph).read(stack), strict=True
    ):
        assert all(map(np.array_equal, old, new))


def test_only_training_rows_are_read(tmp_path):
    rows = ["split\tsequence\torganism\tlocation\tlabels\tterms"]
    rows += [
        f"{split}\t{sequence}\tarchaea\tsecreted\t111\tsecreted"
        for split, sequence in (("train", "MAA"), ("test", "MCC"), ("near_test", "MDD"))
    ]
    for name in ("prokaryotes", "eukaryotes", "topology", "swissprot_go_weak", "signal_peptides"):
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(rows).encode()))
    assert [entry.sequence for entry in read_corpus(tmp_path)] == ["MAA"]


def test_a_stored_head_answers_as_it_did_in_training(tmp_path):
    """The stand-in for ESM-2 gives off-centre states, from which the first residue tells the location."""
    rng, table = (
        np.random.default_rng(0),
        2 + 3 * torch.randn(128, 16, generator=torch.Generator().manual_seed(0)),
    )
    model = SimpleNamespace(embed=lambda sequence: table[list(sequence.encode())])
    places = {"A": "cytoplasm", "K": "secreted"}
    chains = ["AK"[n % 2] + "".join(rng.choice(list("DEFG"), rng.integers(5, 40))) for n in range(600)]
    entries = [Entry(chain, "archaea", (places[chain[0]],)) for chain in chains]
    embeddings = Embeddings(chains, 16, tmp_path / "embeddings")
    embeddings.compute(model, threads=1)
    examples = LayerExamples(entries, embeddings, slice(None))
    head = fit_head(examples, torch.arange(10, 600), torch.ones(590), epochs=8, seed=0)
    committee = Committee(
        {name: part.numpy()[None] for name, part in raw_state_parameters(head, examples).items()}, [0]
    )
    stored = np.array([committee.logits(model.embed(chain), len(chain)) for chain in chains[:10]])
    assert stored == pytest.approx(examples.logits(head, torch.arange(10)).detach().numpy(), abs=0.3)
    assert stored[:, 2, :4].argmax(1).tolist() == [0, 2] * 5
