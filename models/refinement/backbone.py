"""Finds ESM-2's weights: in a user's folder, in Hugging Face's cache, or on its hub."""

import hashlib
import logging
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import logging as hub_logging

from ..model_folder import ModelError

WEIGHTS = "model.safetensors"


class Backbone(NamedTuple):
    repository: str
    revision: str
    sha256: str
    attention_heads: int

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{WEIGHTS}"


def backbone_weights(backbone: Backbone, folder: str = "") -> Path:
    """The checked file. The hub is contacted only when no folder is named and the cache has no copy."""
    path = Path(folder) / WEIGHTS if folder else _cached_or_downloaded(backbone)
    remedy = f"download {backbone.address} to that path"
    try:
        with path.open("rb") as stream:
            checksum = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}: {remedy}") from error
    if checksum != backbone.sha256:
        raise ModelError(f"{path}: by its checksum it is damaged, or not {backbone.repository}: {remedy}")
    return path


def _cached_or_downloaded(backbone: Backbone) -> Path:
    cached = try_to_load_from_cache(backbone.repository, WEIGHTS, revision=backbone.revision)
    if isinstance(cached, str):
        return Path(cached)
    verbosity = hub_logging.get_verbosity()
    hub_logging.set_verbosity(logging.CRITICAL)  # it would log each retry
    try:
        # The model is public, so the user's token stays at home.
        address = hf_hub_url(backbone.repository, WEIGHTS, revision=backbone.revision)
        get_hf_file_metadata(address, token=False)  # offline, this fails at once; a download would retry
        return Path(hf_hub_download(backbone.repository, WEIGHTS, revision=backbone.revision, token=False))
    except Exception as error:  # the hub's, the HTTP client's or the disk's
        cause = getattr(error, "strerror", None) or type(error.__cause__ or error).__name__
        raise ModelError(
            f"cannot fetch the language model ({cause}): download {backbone.address} "
            "into a folder, and name that folder with --backbone"
        ) from error
    finally:
        hub_logging.set_verbosity(verbosity)
