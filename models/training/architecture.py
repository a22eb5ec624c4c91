"""The network: a convolutional U-Net over residues, with pooled heads for the whole protein.

The teacher is the same design reading ESM-2 embeddings in place of residues.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from ..encoding import END_REACH, MISSING_START, PADDING, STRIDE
from ..vocabulary import EUKARYOTE_LOCATIONS, HELIX, ORGANISMS, PROKARYOTES, SIGNAL_TYPES, STATE_COUNT
from .corpus_embeddings import WIDTH as EMBEDDING_WIDTH
from .targets import WEAK_TERMS

PATCH = 4  # each level is this much coarser than the one before
POOL_HEADS = 16
RESIDUE_HEAD_WIDTH = 32
SUMMARY_WIDTH = 256


@dataclass(frozen=True)
class Shape:
    reads_embeddings: bool
    widths: tuple[int, int, int]
    fine_dilations: tuple[int, ...]
    coarse_dilations: tuple[int, ...]
    dropout: float


STUDENT = Shape(False, (64, 128, 224), (1, 2, 1), (1, 2, 4, 1), 0.1)
TEACHER = Shape(True, (96, 128, 128), (1,), (1, 2), 0.3)


class Outputs(NamedTuple):
    """Logits, then the features that distillation compares with ESM-2."""

    residues: Tensor
    locations: Tensor  # protein, organism, location
    organism: Tensor
    signal: Tensor  # presence, then type
    genuine: Tensor
    weak_terms: Tensor
    fine: Tensor
    summary: Tensor


class Single:
    """The layout of one protein alone, as in prediction."""

    def neighbour(self, x: Tensor, distance: int) -> Tensor:
        if distance > 0:
            return pad(x, (0, 0, 0, distance))[distance:]
        return pad(x, (0, 0, -distance, 0))[:distance]

    def total(self, x: Tensor) -> Tensor:
        return x.sum(0, keepdim=True)

    def spread(self, per_protein: Tensor) -> Tensor:
        return per_protein

    def window(self, x: Tensor, distances: tuple[int, ...]) -> Tensor:
        return torch.cat([self.neighbour(x, distance) if distance else x for distance in distances], -1)


class Packed(Single):
    """Proteins laid end to end, so that batches have one shape. Each sees what it would see alone."""

    def __init__(self, owner: Tensor, proteins: int) -> None:
        self.owner = owner
        self.membership = (owner == torch.arange(proteins)[:, None]).float()

    def neighbour(self, x: Tensor, distance: int) -> Tensor:
        owner = self.owner[:, None].expand(-1, len(x) // len(self.owner)).reshape(-1, 1) + 1
        return super().neighbour(x, distance) * (super().neighbour(owner, distance) == owner)

    def total(self, x: Tensor) -> Tensor:
        return self.membership @ x.reshape(len(self.owner), -1, x.shape[-1]).sum(1)

    def spread(self, per_protein: Tensor) -> Tensor:
        return self.membership.T @ per_protein


class Block(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.distances = (-dilation, 0, dilation)
        self.norm = nn.LayerNorm(width)
        self.convolve = nn.Linear(3 * width, width)
        self.mix = nn.Linear(width, width)
        nn.init.zeros_(self.mix.weight)

    def forward(self, x: Tensor, layout: Single) -> Tensor:
        change: Tensor = self.mix(relu(self.convolve(layout.window(self.norm(x), self.distances))))
        return x + change


class AttentionPool(nn.Module):
    """Each head averages its share of the channels over the positions that it chooses."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, POOL_HEADS)
        self.value = nn.Linear(width, width)

    def forward(self, x: Tensor, layout: Single) -> Tensor:
        width = self.value.out_features
        # Bounded scores need no running maximum.
        weights = torch.exp(8 * torch.tanh(self.score(x).float() / 8))
        values = relu(self.value(x)).reshape(-1, POOL_HEADS, width // POOL_HEADS)
        sums = layout.total((values * weights[..., None]).reshape(-1, width))
        means = sums.reshape(-1, POOL_HEADS, width // POOL_HEADS) / (layout.total(weights)[..., None] + 1e-6)
        return means.reshape(-1, width)


class LocationNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        residue, fine, coarse = shape.widths
        self.shape = shape
        self.amino_acids = nn.Embedding(PADDING + 1, 16)
        self.stem_distances = (0,) if shape.reads_embeddings else tuple(range(-4, 5))
        self.stem = nn.Linear(EMBEDDING_WIDTH if shape.reads_embeddings else 9 * 16, residue)
        self.from_start = nn.Embedding(MISSING_START + 1, residue)
        self.from_end = nn.Embedding(END_REACH + 1, residue)
        self.to_fine = nn.Linear(PATCH * residue, fine)
        self.fine_blocks = nn.ModuleList(Block(fine, dilation) for dilation in shape.fine_dilations)
        self.to_coarse = nn.Sequential(nn.LayerNorm(PATCH * fine), nn.Linear(PATCH * fine, coarse))
        self.coarse_blocks = nn.ModuleList(Block(coarse, dilation) for dilation in shape.coarse_dilations)
        self.context_norm, self.coarse_norm = nn.LayerNorm(coarse), nn.LayerNorm(coarse)
        self.context_pool, self.coarse_pool = AttentionPool(coarse), AttentionPool(coarse)
        self.context = nn.Linear(coarse, coarse)
        self.from_coarse = nn.Linear(coarse, PATCH * fine)
        self.last_block = Block(fine, 1)
        self.fine_norm, self.fine_pool = nn.LayerNorm(fine), AttentionPool(fine)
        self.from_fine = nn.Linear(fine, PATCH * RESIDUE_HEAD_WIDTH)
        self.from_stem = nn.Linear(residue, RESIDUE_HEAD_WIDTH)
        self.residue_head = nn.Linear(RESIDUE_HEAD_WIDTH, STATE_COUNT + 1)

        self.dropout = nn.Dropout(shape.dropout)
        self.summarise = nn.Linear(fine + 2 * coarse + 4, SUMMARY_WIDTH)
        self.protein_head = nn.Linear(SUMMARY_WIDTH, len(ORGANISMS) + 2 + len(SIGNAL_TYPES) + len(WEAK_TERMS))
        self.before_organism = nn.Linear(SUMMARY_WIDTH, 128)
        self.organisms = nn.Embedding(len(ORGANISMS), 128)
        self.prokaryote_head = nn.Linear(128, len(EUKARYOTE_LOCATIONS))
        self.eukaryote_head = nn.Linear(128, len(EUKARYOTE_LOCATIONS))
        for embedding in (self.from_start, self.from_end, self.organisms):
            nn.init.normal_(embedding.weight, std=0.05)

    def forward(self, tokens: Tensor, layout: Single, embeddings: Tensor | None = None) -> Outputs:
        residue_width, fine_width, _ = self.shape.widths
        x = self.amino_acids(tokens[:, 0]) if embeddings is None else embeddings
        stem = self.stem(layout.window(x, self.stem_distances))
        stem = relu(stem + self.from_start(tokens[:, 1]) + self.from_end(tokens[:, 2]))

        fine = self.to_fine(stem.reshape(-1, PATCH * residue_width))
        for block in self.fine_blocks:
            fine = block(fine, layout)
        coarse = self.to_coarse(fine.reshape(-1, PATCH * fine_width))
        for block in self.coarse_blocks[:-1]:
            coarse = block(coarse, layout)
        coarse = coarse + layout.spread(self.context(self.context_pool(self.context_norm(coarse), layout)))
        coarse = self.coarse_norm(self.coarse_blocks[-1](coarse, layout))
        fine = fine + self.from_coarse(coarse).reshape(-1, fine_width)
        fine = self.fine_norm(self.last_block(fine, layout))
        residues = self.residue_head(
            relu(self.from_fine(fine).reshape(-1, RESIDUE_HEAD_WIDTH) + self.from_stem(stem))
        ).float()

        strides = layout.total(torch.ones_like(coarse[:, :1]))
        segment_residues = layout.total(residues[:, :STATE_COUNT].softmax(-1)[:, HELIX:].detach())
        pooled = [
            self.fine_pool(fine, layout),
            self.coarse_pool(coarse, layout),
            layout.total(coarse) / (strides + 1e-6),
        ]
        counts = [torch.log1p(segment_residues / 4), torch.log1p(strides.clamp(max=1024 / STRIDE)) - 3]
        summary = relu(self.summarise(torch.cat([self.dropout(torch.cat(pooled, -1)), *counts], -1)))
        kept = self.dropout(summary)

        # Locations come for every organism at once, so the organism can be chosen afterwards.
        hidden = relu(self.before_organism(kept)[:, None] + self.organisms.weight)
        split = len(PROKARYOTES)
        locations = torch.cat(
            [self.prokaryote_head(hidden[:, :split]), self.eukaryote_head(hidden[:, split:])], 1
        )
        sizes = [len(ORGANISMS), 1 + len(SIGNAL_TYPES), 1, len(WEAK_TERMS)]
        organism, signal, genuine, weak_terms = self.protein_head(kept).float().split(sizes, -1)
        return Outputs(residues, locations.float(), organism, signal, genuine, weak_terms, fine, summary)
