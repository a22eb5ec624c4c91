"""Fills the gaps in the labels with a teacher's predictions."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray

from ..vocabulary import EUKARYOTE_LOCATIONS, ORGANISMS, PROKARYOTE_LOCATIONS, PROKARYOTES, STATE_COUNT
from .batches import Examples
from .corpus import Entry
from .objective import PRESENT, Objective
from .targets import Target, labelled_target, location_vector

TEACHER_SHARE_OF_CURATED = 0.25
TEACHER_SHARE_OF_WEAK = 0.5
WEAK_LABEL_ODDS = 5
# A prokaryotic protein has one location: the first of these among its terms.
PROKARYOTE_TERMS = {
    "outer_membrane": "outer_membrane",
    "cell_wall": "cell_wall",
    "periplasm": "periplasm",
    "secreted": "secreted",
    "transmembrane": "cell_membrane",
    "cytoplasm": "cytoplasm",
    "ribosome": "cytoplasm",
    "cell_membrane": "cell_membrane",
    "membrane": "cell_membrane",
}


def predictions(
    teacher: Objective, examples: Examples, indices: Iterable[int], compiled: bool = True
) -> Iterator[Target]:
    """Probabilities for the embedded part of each entry; `locations` has a row per organism."""
    stream = (examples.as_embedded(i, labelled_target(examples.corpus[i])) for i in indices)
    predict = torch.compile(teacher.predict, dynamic=False, disable=not compiled)
    for batch, group in examples.pack(stream):
        with torch.no_grad():
            outputs = predict(batch)
        logits = outputs.locations.masked_fill(~PRESENT, -30)
        split = len(PROKARYOTES)
        locations = torch.cat([logits[:, :split].softmax(-1), logits[:, split:].sigmoid()], 1).numpy()
        signal = torch.cat([outputs.signal[:, :1].sigmoid(), outputs.signal[:, 1:].softmax(-1)], 1).numpy()
        states, cleavage = outputs.residues.split(STATE_COUNT, -1)
        residues = torch.cat([states.softmax(-1), cleavage.sigmoid()], 1).half().numpy()
        organism, terms = outputs.organism.softmax(-1).numpy(), outputs.weak_terms.sigmoid().numpy()
        start = 0
        for slot, example in enumerate(group):
            own = residues[start : start + len(example.embedding_rows)]
            yield Target(organism[slot], locations[slot], signal[slot], terms[slot], own)
            start += len(example.tokens)


def taught_targets(teacher: Objective, examples: Examples) -> list[Target]:
    corpus = examples.corpus
    taught = predictions(teacher, examples, range(len(corpus)))
    return [_merge(*parts) for parts in zip(corpus, examples.embedded, taught, strict=True)]


def doubt_weak_prokaryote_labels(
    curated_teacher: Objective, examples: Examples, targets: list[Target]
) -> None:
    """Many come from cell fractions, which put hundreds of soluble mycobacterial proteins in the envelope.

    So each becomes mere evidence, weighed against a teacher that learnt locations from curated labels alone.
    """
    indices = [
        index
        for index, (entry, target) in enumerate(zip(examples.corpus, targets, strict=True))
        if not (entry.locations or entry.end_missing) and target.organism.argmax() < len(PROKARYOTES)
    ]
    for index, taught in zip(indices, predictions(curated_teacher, examples, indices), strict=True):
        organism = int(targets[index].organism.argmax())
        weak = _weak_locations(examples.corpus[index], ORGANISMS[organism])
        belief = taught.locations[organism] * WEAK_LABEL_ODDS**weak
        targets[index].locations = belief / belief.sum()


def _merge(entry: Entry, embedded: NDArray[np.int64], taught: Target) -> Target:
    target = labelled_target(entry)
    if entry.organism is None:
        belief = taught.organism * _possible_organisms(entry) + 1e-9
        target.organism = belief / belief.sum()
    organism = int(target.organism.argmax())
    locations = taught.locations[organism]
    if entry.locations:
        target.locations += TEACHER_SHARE_OF_CURATED * (locations - target.locations)
    elif not entry.end_missing:
        weak = _weak_locations(entry, ORGANISMS[organism])
        target.locations = weak + TEACHER_SHARE_OF_WEAK * (locations - weak) if weak.any() else locations
    target.signal = np.where(np.isnan(target.signal), taught.signal, target.signal)
    gaps = ~target.residues[embedded].any(1)
    target.residues[embedded[gaps]] = taught.residues[gaps]
    return target


def _possible_organisms(entry: Entry) -> NDArray[np.bool_]:
    terms = set(entry.weak_terms)
    organelles = set(EUKARYOTE_LOCATIONS) - set(PROKARYOTE_LOCATIONS)
    possible: Iterable[str] = ORGANISMS
    if "plastid" in terms:
        possible = ("plant", "eukaryote")
    elif entry.known_eukaryote or terms & organelles:
        possible = ORGANISMS[len(PROKARYOTES) :]
    elif terms & {"periplasm", "outer_membrane"}:
        possible = ("gram-negative",)
    return np.array([name in possible for name in ORGANISMS])


def _weak_locations(entry: Entry, organism: str) -> NDArray[np.float32]:
    terms = entry.weak_terms
    if organism in PROKARYOTES:
        terms = tuple(location for term, location in PROKARYOTE_TERMS.items() if term in terms)[:1]
    elif terms == ("ribosome",):
        terms = ("cytoplasm",)
    return location_vector(terms, organism)
