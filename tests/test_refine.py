import hashlib
import os
import subprocess
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from helpers import COMMAND, LAMB, MALE, MALF, RPLA, by_id, fasta, text_of

from subloc.annotator import Annotator, InputError
from subloc.annotator.pipeline import Pipeline
from subloc.models.model_folder import ARRAYS, SHIPPED_REFINER, load_model, packed
from subloc.models.vocabulary import COMPARTMENTS

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from safetensors.torch import save_file  # noqa: E402

from subloc.models.refinement.head import Head  # noqa: E402
from subloc.models.refinement.language_model import TOKENS, Hardware, LanguageModel, choose_hardware  # noqa: E402

REFINED = "network+esm2"
WIDTH, HEADS = 32, 4


@pytest.fixture(scope="module")
def reference():
    """A tiny ESM-2 with random weights."""
    torch.manual_seed(0)
    config = transformers.EsmConfig(
        vocab_size=33,
        hidden_size=WIDTH,
        num_hidden_layers=2,
        num_attention_heads=HEADS,
        intermediate_size=4 * WIDTH,
        position_embedding_type="rotary",
        token_dropout=True,
        mask_token_id=32,
        pad_token_id=1,
        initializer_range=0.2,
        layer_norm_eps=1e-5,
    )
    return transformers.EsmForMaskedLM(config).eval().requires_grad_(False)


@pytest.fixture(scope="module")
def tiny(reference, tmp_path_factory):
    """The options that put it, and random heads, in place of the real ones."""
    backbone, refiner = tmp_path_factory.mktemp("backbone"), tmp_path_factory.mktemp("refiner")
    save_file(reference.esm.state_dict(prefix="esm."), backbone / "model.safetensors")
    checksum = hashlib.sha256((backbone / "model.safetensors").read_bytes()).hexdigest()
    pin = {"repository": "test/tiny", "revision": "a" * 40, "sha256": checksum, "attention_heads": HEADS}
    heads = [Head(WIDTH).state_dict() for _ in range(2)]
    arrays = {name: np.array([head[name].numpy() for head in heads]) for name in heads[0]}
    shipped = load_model(str(SHIPPED_REFINER))
    settings = shipped.settings | {"backbone": pin, "head_depths": [1, 2]}
    replace(shipped, settings=settings, files={ARRAYS: packed(arrays)}).save(refiner)
    return {"backbone": backbone, "refiner": refiner}


@pytest.fixture
def flags(tiny):
    return [f"--{name}={folder}" for name, folder in tiny.items()]


@pytest.fixture
def proteins(write, sequences):
    return write("proteins.faa", fasta(sequences))


@pytest.mark.parametrize("narrow", [False, True])
def test_states_match_the_reference_implementation(reference, tiny, sequences, narrow):
    hardware = Hardware(torch.device("cpu"), narrow, torch.bfloat16 if narrow else torch.float32)
    model = LanguageModel(tiny["backbone"] / "model.safetensors", HEADS, [2], hardware)
    tokens = torch.tensor([[0, *(TOKENS[letter] for letter in sequences[MALE]), 2]])
    expected = reference.esm(tokens, attention_mask=torch.ones_like(tokens)).last_hidden_state[0, 1:-1]
    assert (model.embed(sequences[MALE]) - expected).std() < (0.05 if narrow else 1e-4)


def test_every_tensor_goes_to_the_chosen_device(tiny):
    hardware = Hardware(
        torch.device("meta"), False, torch.float32
    )  # like a GPU, it refuses the CPU's tensors
    assert LanguageModel(tiny["backbone"] / "model.safetensors", HEADS, [2], hardware).embed("MKT").is_meta


def test_only_unsure_proteins_are_handed_over(run, proteins, flags):
    plain, outcome = by_id(run(proteins).out), run(proteins, "--accurate", *flags)
    rows = by_id(outcome.out)
    refined = {name for name, row in rows.items() if row.pop("decided_by") == REFINED}
    assert refined == {name for name in rows if rows[name] != plain[name]}
    assert 0 < len(refined) < len(rows) / 2
    assert {name for name, row in plain.items() if 0.5 < float(row["confidence"]) < 0.6} & refined
    assert RPLA not in refined
    assert (
        f"Refined: {len(refined)} of {len(rows)} proteins, by test/tiny on {choose_hardware()}" in outcome.err
    )
    assert {row["decided_by"] for row in by_id(run(proteins, "--accurate-all", *flags).out).values()} == {
        REFINED
    }


@pytest.mark.parametrize("organism", ["gram-positive", "plant"])
def test_results_are_coherent_and_depend_on_neither_batch_nor_threads(tiny, sequences, organism):
    def predict(chosen, threads):
        return Annotator(accurate_all=True, organism=organism, threads=threads, **tiny).predict(chosen)

    chosen = {"tiny": "M", "odd": "MUXOBZJKL", "huge": sequences[MALF] * 50} | dict(
        [*sequences.items()][120:140]
    )
    together = predict(chosen, 1)
    assert predict(dict(reversed(chosen.items())), 2)[::-1] == together
    assert predict({MALE: sequences[MALE]}, 1)[0] in together
    for protein in together:
        assert set(protein.call.probabilities) == set(COMPARTMENTS[organism])
        assert len(protein.topology.helices) < 3 or "cytoplasm" not in protein.call.locations


def test_calls_made_for_a_reason_stand(run, write, sequences, flags):
    path = write("p.faa", fasta({"a (mitochondrion) [Homo sapiens]": sequences[RPLA], "b": sequences[MALF]}))
    rows = by_id(
        run(path, "--accurate-all", "--organism", "animal", "--transmembrane", "exclude", *flags).out
    )
    assert [(row["location"], row["decided_by"]) for row in rows.values()] == [
        ("mitochondrion", "genome"),
        ("membrane", "network"),
    ]


def test_configuration_switches_it_and_its_threshold_is_the_location_stages(run, write, proteins, flags):
    config = write("c.yaml", "stages:\n- organism\n- location:\n    min-confidence: 1\n")
    printed = write("printed.yaml", run("--config", config, "--accurate-all", *flags, "--print-config").out)
    rows = by_id(run(proteins, "--config", printed).out).values()
    assert {(row["location"], row["decided_by"]) for row in rows} == {("unknown", REFINED)}
    assert "decided_by" not in run(proteins, "--config", printed, "--no-accurate", "--no-accurate-all").out
    assert REFINED in run(proteins, "--stages", "organism,location,refine", *flags).out


def test_a_sheet_switches_it_and_receipts_hold_no_path(run, write, proteins, flags, tmp_path, tiny):
    write("s.tsv", "sample\tinput\taccurate\na\tproteins.faa\tyes\nb\tproteins.faa\t\n")
    run("--batch", "s.tsv", "--outdir", "out", *flags)
    assert [REFINED in text_of(tmp_path / f"out/{name}/table.tsv") for name in "ab"] == [True, False]
    receipt = text_of(tmp_path / "out/a/receipt.json")
    assert f"refiner={load_model(str(tiny['refiner'])).label}" in receipt
    assert tiny["backbone"].name not in receipt


def test_heads_made_for_an_earlier_export_of_the_network_still_serve(run, proteins, flags, tiny, tmp_path):
    heads = load_model(str(tiny["refiner"]))
    for label, status in (("network-62a1cbb3", 0), ("network-00000000", 2)):
        replace(heads, settings=heads.settings | {"network": label}).save(tmp_path / label)
        run(proteins, "--accurate", *flags, "--refiner", tmp_path / label, status=status)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--backbone", "."], 1, "download https://huggingface.co/test/tiny/resolve/"),
        (["--backbone", "other"], 1, "checksum"),
        (["--device", "tpu"], 2, "no 'tpu'"),
        (["--model", "nnpsl"], 2, "cannot refine nnpsl"),
        (["--stages", "organism"], 2, "needs the stage 'location'"),
    ],
)
def test_it_never_falls_back(run, proteins, flags, tmp_path, options, status, words):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/model.safetensors").write_text("something else")
    outcome = run(proteins, "--accurate", *flags, *options, status=status)
    assert words in outcome.err
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)


def test_it_downloads_once_and_says_what_to_do_offline(tiny, proteins, tmp_path):
    weights, requests = (tiny["backbone"] / "model.safetensors").read_bytes(), []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for header in {"X-Repo-Commit": "a" * 40, "ETag": '"1"', "Content-Length": len(weights)}.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(weights)

        def log_message(self, *_):
            requests.append(self.headers["Authorization"])

    def run_with(**variables):
        environment = {"PATH": os.environ["PATH"], "HF_HOME": tmp_path / "cache", "HF_TOKEN": "secret"}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", **variables}
        arguments = [COMMAND, proteins, "--accurate", "--refiner", tiny["refiner"], "--quiet"]
        return subprocess.run(arguments, env=environment, capture_output=True, text=True)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        offline, first = run_with(HF_HUB_OFFLINE="1"), run_with()
        seen, second = requests.copy(), run_with()
        server.shutdown()
    assert (offline.returncode, offline.stdout, offline.stderr.count("\n")) == (1, "", 1)
    assert "model.safetensors" in offline.stderr and "--backbone" in offline.stderr
    assert (first.returncode, first.stderr, first.stdout) == (0, "", second.stdout)
    assert set(requests) == {None} and requests == seen


def test_the_real_language_model(sequences):
    annotator = Annotator(accurate_all=True, organism="gram-negative")
    try:
        found = annotator.predict([sequences[name] for name in (RPLA, MALF, MALE, LAMB)])
    except InputError as error:
        if "cannot fetch" not in str(error):
            raise
        pytest.skip(str(error))
    expected = ["cytoplasm", "cell_membrane", "periplasm", "outer_membrane"]
    assert [protein.call.locations for protein in found] == [(name,) for name in expected]
    # The network alone would pass that, so the heads are asked on their own too.
    refiner = Pipeline(annotator.configuration, annotator._context).stages["refine"].refiner
    votes = [refiner.head_logits(protein.sequence)[0, :6].argmax() for protein in found]
    assert [COMPARTMENTS["gram-negative"][vote] for vote in votes] == expected
