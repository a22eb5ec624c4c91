"""Annotates proteins and genomes with subcellular locations."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError, StageError, SublocError, UsageError
from .version import VERSION

if TYPE_CHECKING:
    from .api import Annotator
    from .options import Option
    from .records import Call, Locus, Protein, Status, Taxon, Topology
    from .stage import Context, Stage
    from .summary import Summary

__version__ = VERSION
__all__ = [
    "Annotator",
    "Call",
    "Context",
    "InputError",
    "Locus",
    "Option",
    "Protein",
    "Stage",
    "StageError",
    "Status",
    "SublocError",
    "Summary",
    "Taxon",
    "Topology",
    "UsageError",
]

if not TYPE_CHECKING:
    _MODULES = {
        "Annotator": "api",
        "Option": "options",
        "Context": "stage",
        "Stage": "stage",
        "Summary": "summary",
    }

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `--version` does not wait for NumPy."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES.get(name, 'records')}", __name__), name)
