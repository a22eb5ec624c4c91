"""Per-residue ESM-2 embeddings of the corpus, computed once and resumably."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from .corpus import Entry

BACKBONE = "facebook/esm2_t6_8M_UR50D"
WIDTH = 320
STEPS_PER_DEVIATION = 24  # int8 then covers five standard deviations
BATCH_RESIDUES = 1600  # keeps a layer's activations in cache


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


class Embeddings:
    """Standardised int8 embeddings on disk; entry `i` owns rows `offsets[i]` to `offsets[i + 1]`."""

    def __init__(self, corpus: list[Entry], work: Path) -> None:
        self.corpus = corpus
        self.offsets = np.cumsum([0] + [len(embedded_positions(entry)) for entry in corpus])
        self.rows = open_array(work / "embeddings.npy", (int(self.offsets[-1]), WIDTH), np.int8)
        self.done = open_array(work / "embeddings-done.npy", (len(corpus),), np.bool_)

    def compute(self, threads: int) -> None:
        if self.done.all():
            return
        from transformers import AutoModel, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(BACKBONE)
        model = AutoModel.from_pretrained(BACKBONE, add_pooling_layer=False, dtype=torch.bfloat16).eval()
        vocabulary = tokenizer.get_vocab()
        for layer in model.encoder.layer:
            # The same function as one fused kernel, where the library spells it out in five.
            layer.intermediate = torch.nn.Sequential(layer.intermediate.dense, torch.nn.GELU())

        def embed(batch: list[int]) -> NDArray[np.float32]:
            torch.set_num_threads(1)
            tokens = [
                [tokenizer.cls_token_id]
                + [vocabulary.get(entry.sequence[i], vocabulary["X"]) for i in embedded_positions(entry)]
                + [tokenizer.eos_token_id]
                for entry in (self.corpus[index] for index in batch)
            ]
            with torch.inference_mode():
                return np.asarray(model(torch.tensor(tokens)).last_hidden_state[:, 1:-1].float())

        sample = np.concatenate([embed([i])[0] for i in range(0, len(self.corpus), len(self.corpus) // 100)])
        mean, scale = sample.mean(0), STEPS_PER_DEVIATION / sample.std(0)

        def store(batch: list[int]) -> None:
            quantised = np.clip(np.rint((embed(batch) - mean) * scale), -127, 127)
            for index, values in zip(batch, quantised, strict=True):
                self.rows[self.offsets[index] : self.offsets[index + 1]] = values
            self.done[batch] = True

        batches = self._pending_batches()
        with ThreadPoolExecutor(threads) as pool:
            list(tqdm(pool.map(store, batches), "embedding", len(batches), mininterval=30))

    def _pending_batches(self) -> list[list[int]]:
        """Batches of equal length, which need no padding or attention mask."""
        lengths = np.diff(self.offsets)
        batches = []
        for length in np.unique(lengths):
            pending = np.flatnonzero((lengths == length) & ~self.done).tolist()
            size = max(1, BATCH_RESIDUES // length)
            batches += [pending[start : start + size] for start in range(0, len(pending), size)]
        return batches


def open_array(path: Path, shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """An array backed by a file, zeroed when first made."""
    array = np.lib.format.open_memmap(path, "r+" if path.exists() else "w+", dtype, shape)
    if array.shape != shape:
        raise ValueError(f"{path} was made from other data: use a new work folder")
    return np.asarray(array)
