"""Fine-tunes the shipped network's last layer. The rest stays frozen, so this needs no PyTorch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..labelled import FEWEST_EXAMPLES, Labelled, learnable_locations
from ..locator import domain_of, logistic, place_in, softmax
from ..model_folder import ARRAYS, ModelError, StoredModel, load_model, packed
from ..tuned_network import TunedNetwork
from ..vocabulary import EUKARYOTE_LOCATIONS, PROKARYOTE_LOCATIONS

Floats = NDArray[np.float64]

PENALTIES = (1000, 100, 10, 1)  # on the layer's squared weights; held-out rows choose
STEPS = 300
STEP_SIZE = 0.05
HELD_OUT_SHARE = 0.2


def tune_network(rows: Sequence[Labelled], seed: int) -> StoredModel:
    shipped = load_model("network")
    network = TunedNetwork(shipped)
    tuned_locations, layers, counts = {}, {}, {}
    for domain, known in (("prokaryote", PROKARYOTE_LOCATIONS), ("eukaryote", EUKARYOTE_LOCATIONS)):
        own = [row for row in rows if domain_of(row.organism) == domain]
        names = list(dict.fromkeys([*known, *learnable_locations(own)]))
        own = [
            row for row in own if all(n in names and place_in(row.organism, n) == n for n in row.locations)
        ]
        if len(own) < FEWEST_EXAMPLES:
            continue
        analyses = [network.analyse(row.sequence, row.sequence.startswith("M")) for row in own]
        start = np.array(
            [network.starting_logits(a, row.organism, names) for a, row in zip(analyses, own, strict=True)]
        )
        truth = np.array([[name in row.locations for name in names] for row in own], np.float64)
        summaries = np.array([analysis.summary for analysis in analyses], np.float64)
        layers[domain] = _layer(summaries, start, truth, domain == "prokaryote", np.random.default_rng(seed))
        tuned_locations[domain], counts[domain] = names, len(own)
    if not layers:
        raise ModelError(f"too few rows: tuning needs {FEWEST_EXAMPLES} prokaryotic or eukaryotic proteins")
    return StoredModel(
        "network",
        shipped.settings | {"tuned_locations": tuned_locations},
        {**shipped.files, ARRAYS: packed(layers)},
        {"tuned_from": shipped.label, "seed": seed, "rows": counts},
    )


def _layer(
    summaries: Floats, start: Floats, truth: Floats, exclusive: bool, rng: np.random.Generator
) -> Floats:
    """Weights for the summary and a constant, to be added to the starting logits."""
    mean, spread = summaries.mean(0), summaries.std() + 1e-9
    features = np.column_stack([(summaries - mean) / spread, np.ones(len(summaries))])
    truth = truth / truth.sum(1, keepdims=True) if exclusive else truth
    activation = softmax if exclusive else logistic

    def fitted(rows: NDArray[np.bool_], penalty: float) -> Floats:
        x, offset, target = features[rows], start[rows], truth[rows]
        weights, momentum, scale = np.zeros((3, features.shape[1], truth.shape[1]))
        decay = np.array([penalty] * len(mean) + [1])[:, None]
        for step in range(1, STEPS + 1):  # Adam, slowing to a stop
            gradient = x.T @ (activation(offset + x @ weights) - target) + decay * weights
            momentum += 0.1 * (gradient - momentum)
            scale += 0.01 * (gradient**2 - scale)
            weights -= STEP_SIZE * (1 - step / STEPS) * momentum / (np.sqrt(scale / (1 - 0.99**step)) + 1e-9)
        return np.asarray(weights)

    held = rng.permutation(len(truth)) < HELD_OUT_SHARE * len(truth)

    def held_out_error(penalty: float) -> float:
        return float(
            ((activation(start[held] + features[held] @ fitted(~held, penalty)) - truth[held]) ** 2).sum()
        )

    weights = fitted(np.ones_like(held), min(PENALTIES, key=held_out_error))
    return np.vstack([weights[:-1] / spread, weights[-1] - mean @ weights[:-1] / spread])
