"""A model on disk: a manifest, and the files whose checksums it holds."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
MANIFEST = "model.json"
GRAPH = "network.onnx"
ARRAYS = "arrays.npz"
SHIPPED = Path(__file__).parent / "weights"
SHIPPED_REFINER = Path(__file__).parent / "refinement/weights"

Arrays = dict[str, NDArray[Any]]


class ModelError(Exception):
    """A model cannot be loaded or trained."""


@dataclass(frozen=True)
class StoredModel:
    kind: str
    settings: dict[str, Any]
    files: Mapping[str, bytes]
    origin: dict[str, Any] = field(default_factory=dict)

    def manifest(self) -> bytes:
        content = {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "sha256": {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()},
            "origin": self.origin,
            "settings": self.settings,
        }
        return (json.dumps(content, indent=2) + "\n").encode()

    @cached_property
    def label(self) -> str:
        """Tells any two models apart, and holds no path."""
        return f"{self.kind}-{hashlib.sha256(self.manifest()).hexdigest()[:8]}"

    def arrays(self) -> Arrays:
        with np.load(io.BytesIO(self.files[ARRAYS]), allow_pickle=False) as archive:
            return dict(archive)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in (*self.files.items(), (MANIFEST, self.manifest())):
            (folder / name).write_bytes(data)


def packed(arrays: Arrays) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays)  # type: ignore[arg-type]
    return stream.getvalue()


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
        files = {name: (folder / name).read_bytes() for name in (GRAPH, ARRAYS) if name in manifest["sha256"]}
        for name, data in files.items():
            if hashlib.sha256(data).hexdigest() != manifest["sha256"][name]:
                raise ModelError(f"{folder / name}: does not match its checksum: the file is damaged")
        return StoredModel(manifest["kind"], manifest["settings"], files, manifest["origin"])
    except OSError as error:
        raise ModelError(f"{error.filename}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / MANIFEST}: not a model manifest ({error!r})") from error
