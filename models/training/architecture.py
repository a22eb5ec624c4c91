"""The network: a convolutional U-Net over residues, with pooled heads for the whole protein.

The teacher is the same design reading ESM-2 embeddings in place of residues.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from ..encoding import END_REACH, MISSING_START, PADDING, STRIDE
from ..vocabulary import EUKARYOTE_LOCATIONS, HELIX, ORGANISMS, PROKARYOTES, SIGNAL_TYPES, STATE_COUNT
from .corpus_embeddings import WIDTH as EMBEDDING_WIDTH
from .layouts import Layout, regrouped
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


class Convolution(nn.Linear):
    """A linear layer over windows, which trains faster on a CPU than PyTorch's own convolution."""

    def __init__(self, inputs: int, outputs: int, reach: int, dilation: int = 1) -> None:
        super().__init__((2 * reach + 1) * inputs, outputs)
        self.dilation = dilation
        self.distances = tuple(dilation * step for step in range(-reach, reach + 1))

    def forward(self, x: Tensor, layout: Layout) -> Tensor:  # type: ignore[override]
        return super().forward(layout.window(x, self.distances))


class Block(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.convolve = Convolution(width, width, 1, dilation)
        self.mix = nn.Linear(width, width)
        nn.init.zeros_(self.mix.weight)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        change: Tensor = self.mix(relu(self.convolve(self.norm(x), layout)))
        return x + change


class AttentionPool(nn.Module):
    """Each head averages its share of the channels over the positions that it chooses."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, POOL_HEADS)
        self.value = nn.Linear(width, width)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        # Bounded scores need no running maximum.
        weights = torch.exp(8 * torch.tanh(self.score(x).float() / 8))
        sums = layout.weighted_total(relu(self.value(x)).float(), weights)
        return (sums / (layout.total(weights)[..., None] + 1e-6)).flatten(1)


class LocationNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        residue, fine, coarse = shape.widths
        self.shape = shape
        self.amino_acids = nn.Embedding(PADDING + 1, 16)
        self.stem = (
            Convolution(EMBEDDING_WIDTH, residue, 0)
            if shape.reads_embeddings
            else Convolution(16, residue, 4)
        )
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

    def forward(self, tokens: Tensor, layout: Layout, embeddings: Tensor | None = None) -> Outputs:
        residue_width, fine_width, _ = self.shape.widths
        x = self.amino_acids(tokens[..., 0]) if embeddings is None else embeddings
        stem = relu(self.stem(x, layout) + self.from_start(tokens[..., 1]) + self.from_end(tokens[..., 2]))

        fine = self.to_fine(regrouped(stem, PATCH * residue_width))
        for block in self.fine_blocks:
            fine = block(fine, layout)
        coarse = self.to_coarse(regrouped(fine, PATCH * fine_width))
        for block in self.coarse_blocks[:-1]:
            coarse = block(coarse, layout)
        coarse = coarse + layout.spread(self.context(self.context_pool(self.context_norm(coarse), layout)))
        coarse = self.coarse_norm(self.coarse_blocks[-1](coarse, layout))
        fine = fine + regrouped(self.from_coarse(coarse), fine_width)
        fine = self.fine_norm(self.last_block(fine, layout))
        residues = self.residue_head(
            relu(regrouped(self.from_fine(fine), RESIDUE_HEAD_WIDTH) + self.from_stem(stem))
        ).float()

        strides = layout.total(torch.ones_like(coarse[..., :1]))
        segment_residues = layout.total(residues[..., :STATE_COUNT].softmax(-1).detach())[:, HELIX:]
        pooled = [
            self.fine_pool(fine, layout),
            self.coarse_pool(coarse, layout),
            layout.total(coarse) / (strides + 1e-6),
        ]
        # One logarithm of four numbers a protein fills whole vectors, so a batch cannot change its rounding.
        counts = torch.log1p(torch.cat([segment_residues / 4, strides.clamp(max=1024 / STRIDE)], -1))
        counts = counts - counts.new_tensor([0, 0, 0, 3])
        summary = relu(self.summarise(torch.cat([self.dropout(torch.cat(pooled, -1)), counts], -1)))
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
