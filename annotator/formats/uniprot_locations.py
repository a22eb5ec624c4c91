"""Reads the locations that a UniProt entry states, in old wording or new."""

import re
from collections.abc import Sequence
from typing import NamedTuple

EXPERIMENTAL = "ECO:0000269"

# The first match decides, so the narrower wordings come first.
_PLACES = {
    "cell_wall": r"(secreted, )?cell wall",
    "secreted": r"secreted|extracellular",
    "periplasm": r"periplasm",
    "mitochondrion": r"mitochondri",
    "plastid": r"plastid|chloroplast",
    "nucleus": r"nucle(us|ar|olar)",
    "endoplasmic_reticulum": r"(rough |smooth )?(endo|sarco)plasmic reticulum|microsom",
    "golgi": r"golgi",
    "lysosome_vacuole": r"lysosom|vacuol",
    "peroxisome": r"peroxisom",
    "glycosome": r"glycosom",
    "glyoxysome": r"glyoxysom",
    "outer_membrane": r"(cell )?outer membrane",
    "cell_membrane": r"((apical|basal|\w*lateral) )?(cell|plasma|cell inner|inner) membrane",
    "cytoplasm": r"cytoplasm(ic)?$|cytoplasm,|cytosol",
}
_DOUBT = re.compile(r"\b(potential|probabl[ey]|possibl[ey]|hypothetical|putative|by similarity)\b", re.I)
_MEMBRANE_PROTEIN = re.compile(r"-pass |integral membrane|type [iv]+ membrane", re.I)
_TOPOLOGY_ONLY = re.compile(r"membrane$|.*membrane protein|membrane[- ](bound|associated)", re.I)


class StatedLocations(NamedTuple):
    names: tuple[str, ...]
    uncertain: bool
    transmembrane: bool


def stated_locations(lines: Sequence[str]) -> StatedLocations:
    """A place outside this program's vocabulary keeps UniProt's name, so that a model can learn it."""
    comments = " ".join(line[5:].strip() for line in lines if line.startswith("CC   "))
    texts = re.findall(r"-!- SUBCELLULAR LOCATION:\s*(.*?)(?=-!-|-----|$)", comments)
    # A note about an isoform or a cleaved chain may not hold for the sequence shown.
    general = [text.partition("Note=")[0] for text in texts if not re.match(r"\[|Isoform \S+:", text)]
    # Curators left their older, experimental statements untagged; automatic ones always doubt.
    reviewed = not any(re.match(r"\ufeff?ID .*(Unreviewed|PRELIMINARY)", line) for line in lines)
    names: list[str] = []
    uncertain = False
    for statement in re.findall(r"(?:\{[^}]*\}|[^.{])+", " ".join(general)):
        place = statement.partition(";")[0]
        evidence = re.findall(r"ECO:\d+", place)
        wording = re.sub(r"\s*(\{.*?\}|\(.*?\))", "", place).strip().lower()
        if not wording:
            continue
        uncertain |= bool(_DOUBT.search(statement)) or (
            EXPERIMENTAL not in evidence if evidence else not reviewed
        )
        name = next((name for name, pattern in _PLACES.items() if re.match(pattern, wording)), "")
        if name or not _TOPOLOGY_ONLY.match(wording):
            names.append(
                name or re.sub(r"[^a-z0-9]+", "_", wording.partition(",")[0].removesuffix(" membrane"))
            )
    crossing = any(line.startswith("FT   TRANSMEM") for line in lines) or _MEMBRANE_PROTEIN.search(
        " ".join(general)
    )
    return StatedLocations(tuple(sorted(set(names))), uncertain, bool(crossing))
