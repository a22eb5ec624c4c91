"""ESM-2 embeddings, computed once and resumably, for the network's teachers and the refiner's heads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..refinement.language_model import LanguageModel

STEPS_PER_DEVIATION = 24  # int8 then spans five standard deviations
SAMPLED_PROTEINS = 100


class Embeddings:
    """Standardised int8 embeddings on disk; sequence `i` owns rows `offsets[i]` to `offsets[i + 1]`."""

    def __init__(self, sequences: Sequence[str], width: int, stem: Path) -> None:
        self.sequences = sequences
        self.offsets = np.cumsum([0, *map(len, sequences)])
        self.rows = open_array(Path(f"{stem}.npy"), (int(self.offsets[-1]), width), np.int8)
        self.done = open_array(Path(f"{stem}-done.npy"), (len(sequences),), np.bool_)
        self.mean, self.deviation = open_array(Path(f"{stem}-moments.npy"), (2, width), np.float32)

    def __getitem__(self, index: int) -> NDArray[np.int8]:
        return self.rows[self.offsets[index] : self.offsets[index + 1]]

    def compute(self, model: LanguageModel, threads: int) -> None:
        def embed(sequence: str) -> NDArray[np.float32]:
            torch.set_num_threads(1)
            return model.embed(sequence).cpu().numpy()

        def store(index: int) -> None:
            standard = (embed(self.sequences[index]) - self.mean) / self.deviation
            self[index][:] = np.clip(np.rint(standard * STEPS_PER_DEVIATION), -127, 127)
            self.done[index] = True

        pending = np.flatnonzero(~self.done)
        with ThreadPoolExecutor(threads) as pool:
            if not self.done.any():
                chosen = self.sequences[:: max(1, len(self.sequences) // SAMPLED_PROTEINS)]
                sample = np.concatenate(list(pool.map(embed, chosen)))
                self.mean[:], self.deviation[:] = sample.mean(0), sample.std(0)
            list(tqdm(pool.map(store, pending), "embedding", len(pending), mininterval=30))


def open_array(path: Path, shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """An array backed by a file, zeroed when first made."""
    array = np.lib.format.open_memmap(path, "r+" if path.exists() else "w+", dtype, shape)
    if array.shape != shape:
        raise ValueError(f"{path} was made from other data: use a new work folder")
    return np.asarray(array)
