"""Recognises the sequences of mitochondria and plastids."""

import re
from collections.abc import Mapping

from .errors import InputError, unknown_name
from .genes import Annotation
from .genome import Excerpt

MITOCHONDRION, PLASTID = "mitochondrion", "plastid"

_WORDS = {
    MITOCHONDRION: "mitochondrion|mitochondria|mitochondrial|kinetoplast",
    PLASTID: "plastid|chloroplast|apicoplast|chromoplast|leucoplast|proplastid|cyanelle",
}
_ABBREVIATIONS = {MITOCHONDRION: "m|mt|mito|mtdna", PLASTID: "c|pt|cp|pltd|cpdna"}
_NAMES = {
    organelle: re.compile(rf"(chr_?)?({_ABBREVIATIONS[organelle]}|({words})(_genome)?)", re.I)
    for organelle, words in _WORDS.items()
}
_DESCRIPTIONS = {
    organelle: re.compile(
        rf"\[(location|organelle)=({words})|\b({words})( DNA)?(, complete | genome|$)", re.I
    )
    for organelle, words in _WORDS.items()
}


def stated_organelle(value: str) -> str:
    """Reads the value of `genome=` or `/organelle`."""
    return next((name for name, words in _WORDS.items() if re.match(words, value, re.I)), "")


def mark_organelles(
    annotation: Annotation, excerpts: Mapping[str, Excerpt], named: Mapping[str, str]
) -> None:
    """Fills in each contig's organelle: by the user's word, the file's, or a conventional name."""
    aliases = {excerpt.name: name for name, excerpt in excerpts.items()}
    aliases |= {name: name for name in (*annotation.contigs, *excerpts)}
    for name, organelle in named.items():
        if name not in aliases:
            problem = unknown_name(f"{organelle} sequence", name, list(aliases)[:30])
            raise InputError(f"{annotation.name}: {problem}")
        annotation.contig(aliases[name]).organelle = organelle
    # Some yeasts letter their chromosomes, and then ChrC and ChrM are nuclear.
    lettered = any(re.fullmatch("(chr_?)?[dl]", name, re.I) for name in excerpts)
    for name, excerpt in excerpts.items():
        contig = annotation.contig(name)
        is_letter = re.fullmatch("[cm]" if not lettered else "(chr_?)?[cm]", name, re.I)
        for organelle in _WORDS:
            by_name = not is_letter and _NAMES[organelle].fullmatch(name)
            if not contig.organelle and (by_name or _DESCRIPTIONS[organelle].search(excerpt.description)):
                contig.organelle = organelle
