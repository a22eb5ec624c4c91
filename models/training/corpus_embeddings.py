"""The whole corpus as the smallest ESM-2 sees it, for the network to learn from."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..refinement.backbone import Backbone, backbone_weights
from ..refinement.language_model import LanguageModel, choose_hardware
from .corpus import Entry
from .embeddings import Embeddings

BACKBONE = Backbone(
    "facebook/esm2_t6_8M_UR50D",
    "c731040fcd8d73dceaa04b0a8e6329b345b0f5df",
    "24c5fa474c48f3b754b86efe752d5f189d2bcd88190fa2270fc92b2ef3034189",
    attention_heads=20,
)
DEPTH, WIDTH = 6, 320


def embedded_positions(entry: Entry) -> NDArray[np.int64]:
    """Both termini, which hold most sorting signals. Better labels earn a longer crop."""
    if entry.topology or "outer_membrane" in entry.weak_terms:
        head, tail = 640, 320
    elif entry.locations:
        head, tail = 448, 128
    else:
        head, tail = 256, 96
    positions = np.arange(len(entry.sequence))
    return positions[(positions < head) | (positions >= len(positions) - tail)]


def embedded_corpus(corpus: list[Entry], work: Path, threads: int) -> Embeddings:
    crops = ["".join([entry.sequence[i] for i in embedded_positions(entry)]) for entry in corpus]
    model = LanguageModel(backbone_weights(BACKBONE), BACKBONE.attention_heads, [DEPTH], choose_hardware())
    embeddings = Embeddings(crops, WIDTH, work / "embeddings")
    embeddings.compute(model, threads)
    return embeddings
