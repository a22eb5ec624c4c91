"""Trains one of the refiner's heads on stored embeddings."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pad_sequence

from ..refinement.head import ENDS, Head, patches
from ..vocabulary import ORGANISMS, PROKARYOTES
from .corpus import Entry
from .embeddings import STEPS_PER_DEVIATION, Embeddings
from .objective import PRESENT, eukaryote_loss, exclusive_loss
from .targets import location_vector

BATCH_PROTEINS = 128
LEARNING_RATE, WEIGHT_DECAY = 2e-3, 0.1
DROPOUT, HIDDEN_PATCHES = 0.3, 0.2
# These alter a whole protein alike, which makes its family harder to learn by heart.
HIDDEN_CHANNELS, CHANNEL_NOISE = 0.4, 0.3


class LayerExamples:
    """Curated proteins as one layer of the language model sees them."""

    def __init__(self, entries: Sequence[Entry], embeddings: Embeddings, columns: slice) -> None:
        self.mean, self.deviation = (
            torch.from_numpy(part[columns]) for part in (embeddings.mean, embeddings.deviation)
        )
        rows = [
            patches(torch.from_numpy(embeddings[index][:, columns]).float()).round().to(torch.int8)
            for index in range(len(entries))
        ]
        self.states = pad_sequence(rows, batch_first=True)
        self.present = torch.arange(self.states.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        self.lengths = torch.tensor([len(entry.sequence) for entry in entries])
        self.organisms = torch.tensor([ORGANISMS.index(entry.organism) for entry in entries])
        self.targets = torch.from_numpy(
            np.array([location_vector(e.locations, str(e.organism)) for e in entries])
        )

    def logits(self, head: Head, rows: Tensor) -> Tensor:
        states, present = self.states[rows].bfloat16().div_(STEPS_PER_DEVIATION), self.present[rows]
        if head.training:
            kept = torch.rand(present.shape) > HIDDEN_PATCHES
            kept[:, :ENDS] = True
            present, channels = present & kept, torch.ones_like(states[:, :1])
            states.mul_(dropout(channels, HIDDEN_CHANNELS)).add_(CHANNEL_NOISE * torch.randn_like(channels))
        with torch.autocast("cpu", torch.bfloat16):
            logits: Tensor = head(states, present, self.lengths[rows])
        return logits.float()


def fit_head(examples: LayerExamples, rows: Tensor, weights: Tensor, epochs: int, seed: int) -> Head:
    """`weights` says how much each of `rows` counts."""
    torch.manual_seed(seed)
    head = Head(examples.states.shape[2], DROPOUT)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    batches = [part for _ in range(epochs) for part in torch.randperm(len(rows)).split(BATCH_PROTEINS)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for batch in batches:
        chosen = rows[batch]
        logits = examples.logits(head, chosen).masked_fill(~PRESENT, -30)
        organisms, targets = examples.organisms[chosen], examples.targets[chosen]
        own = logits[torch.arange(len(chosen)), organisms]
        losses = torch.where(
            organisms < len(PROKARYOTES),
            2 * exclusive_loss(own, targets),
            eukaryote_loss(own, logits, targets),
        )
        (losses * weights[batch]).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return head.eval()


def raw_state_parameters(head: Head, examples: LayerExamples) -> dict[str, Tensor]:
    """With the stored embeddings' standardisation folded in."""
    parameters = head.state_dict()
    weight = (parameters["project.weight"] / examples.deviation).half().float()  # as it will be stored
    return parameters | {
        "project.weight": weight,
        "project.bias": parameters["project.bias"] - weight @ examples.mean,
    }
