"""Blends the network's location logits with those that our heads read off the language model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from ..analysis import Analysis
from ..calibration import Calibration, coherent_logits
from ..locator import Locator, Prediction, domain_of
from ..model_folder import Arrays, StoredModel
from ..network import Logits
from ..predictor import Predictor
from .backbone import Backbone, backbone_weights
from .crop import cropped
from .head import Head, patches
from .language_model import Hardware, LanguageModel

REMEMBERED_PROTEINS = 10_000


def doubt(probabilities: dict[str, float], organism: str) -> float:
    """How many wrong decisions the network expects of itself."""
    if domain_of(organism) == "prokaryote":
        return 1 - max(probabilities.values())
    return sum(min(chance, 1 - chance) for chance in probabilities.values())


def blended(network: Logits, heads: Logits, share: float) -> Logits:
    return network + np.float32(share) * (heads - network)


class Committee:
    """Heads that each read one layer's states, and whose logits are averaged."""

    def __init__(self, arrays: Arrays, layers: Sequence[int]) -> None:
        """`arrays` are the heads' parameters, stacked. `layers` says which part of the states each reads."""
        self._layers, self._width = layers, arrays["project.weight"].shape[-1]
        with torch.device("meta"):
            self._heads = [Head(self._width).eval() for _ in layers]
        for number, head in enumerate(self._heads):
            own = {name: torch.from_numpy(stack[number]).float() for name, stack in arrays.items()}
            head.load_state_dict(own, assign=True)

    @torch.no_grad()
    def logits(self, states: Tensor, length: int) -> Logits:
        parts = patches(states)[None].split(self._width, 2)
        present, lengths = torch.ones(parts[0].shape[:2], dtype=torch.bool), torch.tensor([length])
        votes = [
            head(parts[layer], present, lengths)
            for head, layer in zip(self._heads, self._layers, strict=True)
        ]
        return torch.cat(votes).mean(0).numpy().copy()


class Refiner(Locator):
    locations, organisms = Predictor.locations, Predictor.organisms

    def __init__(
        self, model: StoredModel, predictor: Predictor, backbone_folder: str, hardware: Hardware
    ) -> None:
        self.hardware, self._predictor, self._settings = hardware, predictor, model.settings
        self.backbone = Backbone(**model.settings["backbone"])
        self._calibration = Calibration(**model.settings["calibration"])
        depths = sorted(set(model.settings["head_depths"]))
        self._committee = Committee(model.arrays(), list(map(depths.index, model.settings["head_depths"])))
        weights = backbone_weights(self.backbone, backbone_folder)
        self._language_model = LanguageModel(weights, self.backbone.attention_heads, depths, hardware)
        self.head_logits = lru_cache(REMEMBERED_PROTEINS)(self._head_logits)

    def _head_logits(self, sequence: str) -> Logits:
        return self._committee.logits(self._language_model.embed(cropped(sequence)).cpu(), len(sequence))

    def is_needed(self, analysis: Analysis, organism: str) -> bool:
        threshold: float = self._settings["hand_over_above"][domain_of(organism)]
        return doubt(self._predictor.probabilities(analysis, organism), organism) > threshold

    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction:
        analysis = self._predictor.analyse(sequence, start_complete)
        share = self._settings["head_shares"][domain_of(organism)]
        locations = blended(analysis.locations, self.head_logits(sequence), share)
        logits = coherent_logits(locations, organism, analysis.segments)
        probabilities = self._calibration.probabilities(logits, organism)
        return self._calibration.prediction(probabilities, organism, analysis.genuine)

    def default_min_confidence(self, organism: str) -> float:
        return self._predictor.default_min_confidence(organism)


@contextmanager
def one_thread_per_protein() -> Iterator[None]:
    """PyTorch's own threads would exceed the user's, and make sums depend on their number."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
