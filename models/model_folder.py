"""A model on disk: a manifest, and the weights whose checksum it holds."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

FORMAT_VERSION = 1
MANIFEST = "model.json"
WEIGHTS = "network.onnx"
SHIPPED = Path(__file__).parent / "weights"


class ModelError(Exception):
    """A model folder is missing, damaged or from a later release."""


class StoredModel(NamedTuple):
    label: str  # tells any two models apart, and holds no path
    weights: bytes
    calibration: dict[str, Any]


def shipped_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))


def load_model(name_or_folder: str) -> StoredModel:
    folder = SHIPPED / name_or_folder if name_or_folder in shipped_names() else Path(name_or_folder)
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] != FORMAT_VERSION:
            raise ModelError(
                f"{folder / MANIFEST}: has format version {manifest['format_version']}, "
                f"but this release reads version {FORMAT_VERSION}: upgrade subloc-annotate"
            )
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != manifest["sha256"]:
            raise ModelError(f"{folder / WEIGHTS}: does not match its checksum: the file is damaged")
        digest = hashlib.sha256(json.dumps(manifest, sort_keys=True).encode()).hexdigest()
        return StoredModel(f"{manifest['kind']}-{digest[:8]}", weights, manifest["calibration"])
    except OSError as error:
        raise ModelError(f"{error.filename}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / MANIFEST}: not a model manifest ({error!r})") from error


def save_model(folder: Path, weights: bytes, calibration: dict[str, Any], origin: dict[str, Any]) -> None:
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": "network",
        "sha256": hashlib.sha256(weights).hexdigest(),
        "origin": origin,
        "calibration": calibration,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(weights)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
