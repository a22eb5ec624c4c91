"""The resumable training loop."""

import logging
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from .architecture import Shape
from .batches import Examples
from .checkpoints import save_checkpoint
from .objective import Objective
from .targets import Target

STEPS_PER_CHECKPOINT = 500
WARM_UP_STEPS = 100
LEARNING_RATE = 3e-3
TUNING_LEARNING_RATE = 1.2e-3

log = logging.getLogger(__name__)


def fit(
    shape: Shape,
    examples: Examples,
    targets: list[Target],
    steps: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[Objective], str] = lambda _: "",
    start: Objective | None = None,
) -> Objective:
    """Returns the running average of the weights. A rerun goes on from the checkpoint."""
    torch.manual_seed(seed)
    objective = Objective(shape)
    if start:
        objective.load_state_dict(start.state_dict())
    peak_rate = TUNING_LEARNING_RATE if start else LEARNING_RATE
    average = AveragedModel(objective, multi_avg_fn=get_ema_multi_avg_fn(0.98))
    optimisers = _optimisers(objective)
    parts: list[torch.nn.Module | torch.optim.Optimizer] = [objective, average, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    averaged = average.module
    assert isinstance(averaged, Objective)
    averaged.eval()

    compiled = torch.compile(objective, dynamic=False)
    while done < steps:
        torch.manual_seed(seed + done)
        stream = examples.draw(targets, np.random.default_rng([seed, done]), alter=not shape.reads_embeddings)
        totals: Counter[str] = Counter()
        for batch, _ in islice(examples.pack(stream), min(STEPS_PER_CHECKPOINT, steps - done)):
            losses = compiled(batch)
            torch.stack(list(losses.values())).sum().backward()
            torch.nn.utils.clip_grad_norm_(objective.parameters(), 3.0)
            done += 1
            for optimiser in optimisers:
                for group in optimiser.param_groups:
                    group["lr"] = peak_rate * min(done / WARM_UP_STEPS, 1, 0.01 + (1 - done / steps) / 0.7)
                optimiser.step()
                optimiser.zero_grad()
            if done % 5 == 0:
                average.update_parameters(objective)
            totals.update({name: loss.item() / STEPS_PER_CHECKPOINT for name, loss in losses.items()})
        save_checkpoint((done, [part.state_dict() for part in parts]), checkpoint)
        summary = " ".join(f"{name} {value:.3f}" for name, value in totals.items())
        log.info("%s %d/%d: %s %s", checkpoint.stem, done, steps, summary, report(averaged))
    return averaged


def _optimisers(objective: Objective) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, where it needs fewer steps than Adam."""
    matrices = {
        module.weight: None
        for module in objective.network.modules()
        if isinstance(module, torch.nn.Linear) and module.out_features >= 64
    }
    others = [parameter for parameter in objective.parameters() if parameter not in matrices]
    return [
        torch.optim.Muon(list(matrices), weight_decay=0.1, adjust_lr_fn="match_rms_adamw", ns_steps=4),
        torch.optim.AdamW(others, weight_decay=0.01, betas=(0.9, 0.98), fused=True),
    ]
