"""Our small network, which reads locations off ESM-2's states."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d, gelu

from ..vocabulary import EUKARYOTE_LOCATIONS, ORGANISMS, PROKARYOTES
from .crop import FIRST_RESIDUES, LAST_RESIDUES

PATCH = 4
START_PATCHES = 8
ENDS = 2  # the last and the first residue come first, on their own
MOST_PATCHES = ENDS - (FIRST_RESIDUES + LAST_RESIDUES) // -PATCH
WIDTH, POOLS, HIDDEN = 192, 8, 256


def patches(states: Tensor) -> Tensor:
    """A state already reflects its neighbours, so averaging a few costs little."""
    return torch.cat([states[[-1, 0]], avg_pool1d(states.T, PATCH, ceil_mode=True).T])


class Head(nn.Module):
    def __init__(self, state_width: int, dropout: float = 0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(state_width, WIDTH)
        self.places = nn.Parameter(torch.zeros(MOST_PATCHES, WIDTH))
        self.score = nn.Linear(WIDTH, POOLS)
        self.summarise = nn.Linear(5 * WIDTH, HIDDEN)
        self.from_length = nn.Linear(1, HIDDEN, bias=False)
        self.organisms = nn.Parameter(torch.zeros(len(ORGANISMS), HIDDEN))
        self.prokaryote_head = nn.Linear(HIDDEN, len(EUKARYOTE_LOCATIONS))
        self.eukaryote_head = nn.Linear(HIDDEN, len(EUKARYOTE_LOCATIONS))

    def forward(self, states: Tensor, present: Tensor, lengths: Tensor) -> Tensor:
        """Logits by protein, organism and location. `present` is false for a batch's padding."""
        present = present[..., None]
        x = gelu(self.project(states) + self.places[: states.shape[1]].to(states.dtype)) * present
        attention = self.score(x).masked_fill(~present, -1e4).softmax(1)
        start = slice(1, ENDS + START_PATCHES)
        pooled = [
            (x.unflatten(2, (POOLS, -1)) * attention[..., None]).sum(1).flatten(1),
            x.sum(1) / present.sum(1),
            x.amax(1),
            x[:, start].sum(1) / present[:, start].sum(1),
            x[:, 0],
        ]
        summary = self.summarise(self.dropout(torch.cat(pooled, 1)))
        summary = summary + self.from_length(lengths.clamp(30, 3000)[:, None].log() - 6)
        hidden = self.dropout(gelu(summary[:, None] + self.organisms))
        split = len(PROKARYOTES)
        return torch.cat([self.prokaryote_head(hidden[:, :split]), self.eukaryote_head(hidden[:, split:])], 1)
