"""The first layer as look-ups, which are quicker than its products."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from .architecture import Convolution
from .layouts import Layout


class TabledStem(nn.Module):
    """Takes residue codes. Each table holds what two neighbouring places of the window add."""

    def __init__(self, amino_acids: nn.Embedding, stem: Convolution) -> None:
        super().__init__()
        self.reach, self.outside = stem.distances[-1], amino_acids.num_embeddings
        kernel = stem.weight.data.unflatten(1, (len(stem.distances), -1))
        # By place, residue and channel. What lies outside the protein adds nothing.
        shares = pad(torch.einsum("ri,opi->pro", amino_acids.weight.data, kernel), (0, 0, 0, 1))
        pairs = shares[:-1:2, :, None] + shares[1::2, None, :]
        self.pair_tables, self.last_table = list(pairs.flatten(1, 2)), shares[-1] + stem.bias.data

    def forward(self, codes: Tensor, layout: Layout) -> Tensor:
        padded = pad(codes, (self.reach, self.reach), value=self.outside)
        pairs = padded[:, :-1] * (self.outside + 1) + padded[:, 1:]
        total = embedding(padded[:, 2 * self.reach :], self.last_table)
        for number, table in enumerate(self.pair_tables):
            total = total + embedding(pairs[:, 2 * number : 2 * number + 1 - 2 * self.reach], table)
        return total
