"""Draws examples from the corpus and packs them into batches of one shape."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..encoding import END_REACH, PADDING, START_REACH, STRIDE, encode, residue_codes
from ..vocabulary import CLEAVAGE, PROKARYOTES, SIGNAL
from . import augmentation
from .corpus import Entry
from .corpus_embeddings import embedded_positions
from .embeddings import Embeddings
from .homology import Homology
from .targets import Target, unlabelled_target

BATCH_RESIDUES = 32768
BATCH_PROTEINS = 160
DECOY_SHARE = 0.06
SHORTEST_SIGNAL = 8


@dataclass
class Example:
    tokens: NDArray[np.int64]
    offset: int  # of the first residue among the tokens
    embedding_rows: NDArray[np.int64]  # -1 where ESM-2 did not see the residue
    target: Target
    genuine: bool = True


class Batch(NamedTuple):
    tokens: Tensor
    owner: Tensor  # the protein that each stride belongs to
    embeddings: Tensor
    embedded: Tensor
    residues: Tensor
    organism: Tensor
    locations: Tensor
    signal: Tensor
    weak_terms: Tensor
    genuine: Tensor


def draw_weight(entry: Entry, family_size: int) -> float:
    """How often an entry is seen, relative to one with weak labels only."""
    weight = 1.0
    if entry.locations and entry.organism in PROKARYOTES:
        weight = (3.0 if entry.locations == ("cytoplasm",) else 5.0) / family_size**0.5
    elif entry.locations:
        weight = 2.5 / family_size**0.25
    if {"outer_membrane", "periplasm", "cell_wall", "peroxisome"} & {*entry.locations, *entry.weak_terms}:
        weight *= 1.5
    if entry.organism == "archaea":
        weight *= 2
    if entry.signal_labels:
        weight = max(weight, 2)
    topology = (entry.topology or "").upper()
    return max(weight, 25 * ("B" in topology), 10 * ("H" in topology))


class Examples:
    def __init__(self, corpus: list[Entry], embeddings: Embeddings, homology: Homology) -> None:
        self.corpus, self.embeddings, self.homology = corpus, embeddings, homology
        self.codes = [residue_codes(entry.sequence) for entry in corpus]
        self.embedded = [embedded_positions(entry) for entry in corpus]

    def as_embedded(self, index: int, target: Target, offset: int = 0) -> Example:
        """The entry as ESM-2 saw it."""
        positions = self.embedded[index]
        return Example(
            encode(self.codes[index][positions], True, offset),
            offset,
            self.embeddings.offsets[index] + np.arange(len(positions)),
            replace(target, residues=target.residues[positions]),
        )

    def altered(self, index: int, target: Target, rng: np.random.Generator) -> Example:
        offset = int(rng.integers(STRIDE)) if rng.random() < 0.8 else 0
        codes = self.codes[index]
        if rng.random() < DECOY_SHARE:
            codes = augmentation.mutate(augmentation.decoy(codes, rng), rng)
            tokens = encode(codes, rng.random() > 0.12, offset)
            return Example(tokens, offset, np.full(len(codes), -1), unlabelled_target(len(codes)), False)

        rows = np.full(len(codes), -1)
        rows[self.embedded[index]] = np.arange(*self.embeddings.offsets[index : index + 2])
        positions, start_complete = augmentation.cut(len(codes), rng, bool(self.corpus[index].topology))
        codes = augmentation.mutate(codes[positions], rng)
        target = replace(target, residues=target.residues[positions])
        if positions[0]:
            if start_complete:
                codes[0] = augmentation.METHIONINE
            if target.residues[:, SIGNAL].sum() < SHORTEST_SIGNAL:
                target.signal = target.signal * np.array([0, np.nan, np.nan, np.nan], np.float32)
        return Example(encode(codes, start_complete, offset), offset, rows[positions], target)

    def draw(self, targets: list[Target], rng: np.random.Generator, alter: bool) -> Iterator[Example]:
        """An endless weighted sample of the training entries."""
        training = self.homology.training
        weights = np.array([draw_weight(self.corpus[i], self.homology.family_size[i]) for i in training])
        while True:
            for index in rng.choice(training, 8192, p=weights / weights.sum()):
                if alter:
                    yield self.altered(index, targets[index], rng)
                else:
                    yield self.as_embedded(index, targets[index], int(rng.integers(STRIDE)))

    def pack(self, examples: Iterable[Example]) -> Iterator[tuple[Batch, list[Example]]]:
        group: list[Example] = []
        size = 0
        for example in examples:
            # The last protein slot owns the padding.
            if size + len(example.tokens) > BATCH_RESIDUES or len(group) == BATCH_PROTEINS - 1:
                yield self._batch(group), group
                group, size = [], 0
            group.append(example)
            size += len(example.tokens)
        if group:
            yield self._batch(group), group

    def _batch(self, group: list[Example]) -> Batch:
        tokens = np.tile((PADDING, START_REACH, END_REACH), (BATCH_RESIDUES, 1))
        owner = np.full(BATCH_RESIDUES // STRIDE, BATCH_PROTEINS - 1)
        rows = np.full(BATCH_RESIDUES, -1)
        residues = np.zeros((BATCH_RESIDUES, CLEAVAGE + 1), np.float32)
        genuine = np.full((BATCH_PROTEINS, 1), np.nan, np.float32)
        start = 0
        for slot, example in enumerate(group):
            end = start + len(example.tokens)
            tokens[start:end] = example.tokens
            owner[start // STRIDE : end // STRIDE] = slot
            protein = slice(start + example.offset, start + example.offset + len(example.embedding_rows))
            rows[protein] = example.embedding_rows
            residues[protein] = example.target.residues
            genuine[slot] = example.genuine
            start = end
        slots = [example.target for example in group] + [unlabelled_target(0)] * (BATCH_PROTEINS - len(group))
        per_protein = [
            np.array([getattr(target, name) for target in slots])
            for name in ("organism", "locations", "signal", "weak_terms")
        ]
        embeddings = self.embeddings.rows.take(rows, axis=0)
        return Batch(
            *map(torch.from_numpy, (tokens, owner, embeddings, rows >= 0, residues, *per_protein, genuine))
        )
