"""What the network should say about each corpus entry. NaN marks what is not known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..vocabulary import (
    CLEAVAGE,
    COMPARTMENTS,
    EUKARYOTE_LOCATIONS,
    HELIX,
    INSIDE,
    ORGANISMS,
    OUTSIDE,
    SIGNAL,
    SIGNAL_TYPES,
    STRAND,
)
from .corpus import Entry

WEAK_TERMS = (
    *EUKARYOTE_LOCATIONS,
    *("cell_wall", "periplasm", "outer_membrane", "membrane", "transmembrane", "ribosome", "thylakoid"),
)
TOPOLOGY_STATES = {"1": INSIDE, "2": OUTSIDE, "H": HELIX, "h": HELIX, "B": STRAND, "b": STRAND, "S": SIGNAL}
SIGNAL_TABLE_STATES = {"I": INSIDE, "O": OUTSIDE, "M": HELIX, "S": SIGNAL, "L": SIGNAL, "T": SIGNAL}
SIGNAL_TYPE_LETTERS = "SLT"


@dataclass
class Target:
    organism: NDArray[np.float32]
    locations: NDArray[np.float32]  # for the most probable organism
    signal: NDArray[np.float32]
    weak_terms: NDArray[np.float32]
    residues: NDArray[np.float16]  # a row of zeros where the state is not known


def unknown(size: int) -> NDArray[np.float32]:
    return np.full(size, np.nan, np.float32)


def unlabelled_target(length: int) -> Target:
    return Target(
        unknown(len(ORGANISMS)),
        unknown(len(EUKARYOTE_LOCATIONS)),
        unknown(1 + len(SIGNAL_TYPES)),
        unknown(len(WEAK_TERMS)),
        np.zeros((length, CLEAVAGE + 1), np.float16),
    )


def location_vector(names: tuple[str, ...], organism: str) -> NDArray[np.float32]:
    vector = np.zeros(len(EUKARYOTE_LOCATIONS), np.float32)
    vector[: len(COMPARTMENTS[organism])] = [name in names for name in COMPARTMENTS[organism]]
    return vector


def labelled_target(entry: Entry) -> Target:
    target = unlabelled_target(len(entry.sequence))
    if entry.organism:
        target.organism[:] = [name == entry.organism for name in ORGANISMS]
        if entry.locations:
            target.locations = location_vector(entry.locations, entry.organism)
    if entry.weak_terms:
        target.weak_terms[:] = [term in entry.weak_terms for term in WEAK_TERMS]

    # Structures come last, and so win where both tables label a residue.
    for labels, states in ((entry.signal_labels, SIGNAL_TABLE_STATES), (entry.topology, TOPOLOGY_STATES)):
        letters = np.array(list(labels or ""), "U1")
        for letter, state in states.items():
            target.residues[np.flatnonzero(letters == letter)] = np.arange(CLEAVAGE + 1) == state
    if target.residues[0].any():
        target.signal[0] = target.residues[0, SIGNAL]
    if target.signal[0] == 1:
        target.residues[target.residues[:, SIGNAL].argmin() - 1, CLEAVAGE] = 1
        if entry.signal_labels and entry.signal_labels[0] in SIGNAL_TYPE_LETTERS:
            target.signal[1:] = [letter == entry.signal_labels[0] for letter in SIGNAL_TYPE_LETTERS]
    return target
