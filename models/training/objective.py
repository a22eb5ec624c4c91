"""The training losses."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..encoding import STRIDE
from ..vocabulary import CLEAVAGE, COMPARTMENTS, EUKARYOTE_LOCATIONS, ORGANISMS, PROKARYOTES, STATE_COUNT
from .architecture import PATCH, SUMMARY_WIDTH, LocationNetwork, Outputs, Shape
from .batches import BATCH_PROTEINS, Batch
from .corpus_embeddings import WIDTH
from .embeddings import STEPS_PER_DEVIATION
from .layouts import Packed

LOSS_WEIGHTS = {
    "prokaryote": 2.0,
    "eukaryote": 1.0,
    "organism": 0.4,
    "signal": 1.0,
    "weak_terms": 0.3,
    "states": 1.5,
    "cleavage": 0.3,
    "genuine": 1.5,
    "local_embedding": 3.0,
    "mean_embedding": 1.5,
}
TYPICAL_PROTEINS = 90  # per batch: a fixed divisor gives every example the same weight
PRESENT = torch.tensor(
    [[i < len(COMPARTMENTS[organism]) for i in range(len(EUKARYOTE_LOCATIONS))] for organism in ORGANISMS]
)


def exclusive_loss(logits: Tensor, target: Tensor) -> Tensor:
    return -(target.nan_to_num() * logits.log_softmax(-1)).sum(-1)


def independent_loss(logits: Tensor, target: Tensor) -> Tensor:
    return (
        binary_cross_entropy_with_logits(logits, target.nan_to_num(), reduction="none") * ~target.isnan()
    ).sum(-1)


def eukaryote_loss(own: Tensor, by_organism: Tensor, target: Tensor) -> Tensor:
    """The `eukaryote` output serves any eukaryote, so all of them train it."""
    return 0.7 * independent_loss(own, target) + 0.3 * independent_loss(by_organism[:, -1], target)


class Objective(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.network = LocationNetwork(shape)
        self.local_embedding = nn.Linear(shape.widths[1], WIDTH)
        self.mean_embedding = nn.Linear(SUMMARY_WIDTH, WIDTH)

    def predict(self, batch: Batch) -> Outputs:
        embeddings = None
        if self.network.shape.reads_embeddings:
            embeddings = batch.embeddings.to(torch.bfloat16) * batch.embedded[:, None] / STEPS_PER_DEVIATION
        with torch.autocast("cpu", torch.bfloat16):
            outputs: Outputs = self.network(batch.tokens, Packed(batch.owner, BATCH_PROTEINS), embeddings)
        return outputs

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        outputs = self.predict(batch)
        organism = batch.organism.nan_to_num().argmax(-1)
        logits = outputs.locations.masked_fill(~PRESENT, -30)
        own = logits[torch.arange(BATCH_PROTEINS), organism]
        prokaryote = organism < len(PROKARYOTES)
        residues = batch.residues
        states = residues[:, :STATE_COUNT]
        log_states = outputs.residues[:, :STATE_COUNT].log_softmax(-1)
        # Sidedness is down-weighted as a conditional term, which leaves the probabilities unbiased.
        loop, log_loop = states[:, :2].sum(-1), log_states[:, :2].logsumexp(-1)
        kind = -(loop * log_loop + (states[:, 2:] * log_states[:, 2:]).sum(-1))
        side = -(states[:, :2] * (log_states[:, :2] - log_loop[:, None])).sum(-1)
        per_item = {
            "prokaryote": exclusive_loss(own, batch.locations) * prokaryote,
            "eukaryote": eukaryote_loss(own, logits, batch.locations) * ~prokaryote,
            "organism": exclusive_loss(outputs.organism, batch.organism),
            "signal": independent_loss(outputs.signal[:, :1], batch.signal[:, :1])
            + exclusive_loss(outputs.signal[:, 1:], batch.signal[:, 1:] * batch.signal[:, :1]),
            "weak_terms": independent_loss(outputs.weak_terms, batch.weak_terms),
            "states": (kind + 0.1 * side) / 80,
            "cleavage": independent_loss(outputs.residues[:, CLEAVAGE:], residues[:, CLEAVAGE:])
            * states.sum(-1),
        }
        if not self.network.shape.reads_embeddings:
            per_item["genuine"] = independent_loss(outputs.genuine, batch.genuine)
            per_item |= self._embedding_losses(outputs, batch)
        return {name: LOSS_WEIGHTS[name] * loss.sum() / TYPICAL_PROTEINS for name, loss in per_item.items()}

    def _embedding_losses(self, outputs: Outputs, batch: Batch) -> dict[str, Tensor]:
        layout = Packed(batch.owner, BATCH_PROTEINS)
        seen = batch.embedded.reshape(-1, PATCH).all(1, keepdim=True).float()
        local = batch.embeddings.reshape(-1, PATCH, WIDTH).float().mean(1) * seen / STEPS_PER_DEVIATION
        count = layout.total(seen)
        # Averaging shrinks the embeddings; these factors bring them back to about unit variance.
        mean = 2.5 * layout.total(local) / count.clamp(min=1)
        with torch.autocast("cpu", torch.bfloat16):
            local_guess, mean_guess = self.local_embedding(outputs.fine), self.mean_embedding(outputs.summary)
        return {
            "local_embedding": ((local_guess - 1.5 * local) ** 2 * seen).mean(-1) / (STRIDE * 5),
            "mean_embedding": ((mean_guess - mean) ** 2 * (count > 0)).mean(-1),
        }
