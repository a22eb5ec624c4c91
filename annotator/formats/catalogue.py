"""The output formats by name."""

from collections.abc import Callable
from importlib import import_module

from ..document import Document
from ..errors import UsageError, unknown_name
from ..writer import Run, Writer

# These add to the input's own text, so they need an input of that format.
IN_PLACE_FORMATS = ("gff3", "gtf", "genbank", "embl")
# Imported when asked for: module and class.
_WRITERS = {
    "tsv": ("table", "TableWriter"),
    "uniprot": ("uniprot_entry", "UniprotWriter"),
    "psortb": ("psortb", "PsortbWriter"),
    "psortb-terse": ("psortb", "PsortbTerseWriter"),
    "deeploc": ("deeploc", "DeepLocWriter"),
    "deeplocpro": ("deeploc", "DeepLocProWriter"),
    "funannotate": ("funannotate", "FunannotateWriter"),
}
FORMATS = (*IN_PLACE_FORMATS, *_WRITERS)
SUFFIXES = {name: f".{name}.txt" for name in FORMATS} | {
    "gff3": ".gff3",
    "gtf": ".gtf",
    "genbank": ".gbff",
    "embl": ".embl",
    "tsv": ".subloc.tsv",
    "uniprot": ".dat",
    "deeploc": ".deeploc.csv",
    "deeplocpro": ".deeplocpro.csv",
}


def check_format(name: str | None) -> None:
    if name not in (None, *FORMATS):
        raise UsageError(unknown_name("format", str(name), FORMATS))


def writer_for(name: str | None, document: Document) -> Callable[[Run], Writer]:
    name = name or document.format_name
    if name == document.format_name and document.rewriter:
        return document.rewriter
    if name in IN_PLACE_FORMATS:
        possible = ", ".join(dict.fromkeys([document.format_name, *_WRITERS]))
        raise UsageError(
            f"{document.name}: only {name} input can be written as {name}; choose from {possible}"
        )
    module, writer = _WRITERS[name]
    found: type[Writer] = getattr(import_module(f".{module}", __package__), writer)
    return found
