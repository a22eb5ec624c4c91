"""Saves training state so that an interruption leaves no half-written checkpoint."""

from pathlib import Path

import torch


def save_checkpoint(state: object, path: Path) -> None:
    draft = path.with_suffix(".part")
    torch.save(state, draft)
    draft.replace(path)
