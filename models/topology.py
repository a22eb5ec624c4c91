"""Decodes the network's per-residue scores into segments that obey a grammar.

A protein is an optional signal peptide, then loops on alternating sides of the membrane. Either helices
or strands join the loops, never both.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .crossings import Grammar, Search, Span, best_paths
from .locator import logistic
from .network import Logits, Reading
from .vocabulary import CLEAVAGE, HELIX, INSIDE, OUTSIDE, SIGNAL, SIGNAL_TYPES, STATE_COUNT, STRAND

HELICES = Grammar(HELIX, shortest=12, longest=32, usual=21.2, spread=3.7, opening_cost=1.0)
STRANDS = Grammar(STRAND, shortest=5, longest=16, usual=8.9, spread=1.8, opening_cost=0.5)
FEWEST_BARREL_STRANDS = 4  # trimeric barrels take four strands from each chain
SHORTEST_SIGNAL, LONGEST_SIGNAL = 7, 90
LEAST_SIGNAL_LOGIT = 0.5  # signal peptides are rarer in a genome than in training
# In expected residues; a protein with less is not searched.
LEAST_SIGNAL_EVIDENCE, LEAST_HELIX_EVIDENCE, LEAST_STRAND_EVIDENCE = 5, 5, 14
SIGNAL_STATE_WEIGHT = 0.2  # neighbouring residues are not independent witnesses


class Segments(NamedTuple):
    signal_length: int = 0
    signal_type: str = ""
    helices: tuple[Span, ...] = ()
    strands: tuple[Span, ...] = ()
    starts_inside: bool = True
    certainty: float = 0.0  # that the protein crosses a membrane, where segments were found


_NO_SEGMENTS = Segments()


def decode(sequences: Sequence[str], readings: Sequence[Reading]) -> list[Segments]:
    found = []
    barrels, helical = {}, {}
    for place, (sequence, reading) in enumerate(zip(sequences, readings, strict=True)):
        cleaved, signal_type = _signal_peptide(sequence, reading.residues, reading.signal)
        found.append(Segments(cleaved, signal_type) if cleaved else _NO_SEGMENTS)
        # Rows are states. What is left cannot be a signal peptide, so that state drops out.
        odds = np.exp(reading.residues[cleaved:, :SIGNAL].T, dtype=np.float64, order="C")
        odds /= odds.sum(0)
        expected = odds.sum(1).tolist()
        if expected[STRAND] >= max(LEAST_STRAND_EVIDENCE, expected[HELIX]):
            # Both ends of an exported barrel lie in the periplasm. A mitochondrial one may have an odd count.
            side = INSIDE if cleaved else None
            barrels[place] = Search(odds, cleaved, side, side)
        if expected[HELIX] >= LEAST_HELIX_EVIDENCE:
            helical[place] = Search(odds, cleaved, OUTSIDE if cleaved else None)

    for grammar, fewest, candidates in ((STRANDS, FEWEST_BARREL_STRANDS, barrels), (HELICES, 0, helical)):
        searches = {place: search for place, search in candidates.items() if not found[place].strands}
        paths = best_paths(list(searches.values()), grammar)
        for (place, search), (spans, starts_inside) in zip(searches.items(), paths, strict=True):
            if len(spans) >= fewest:
                certainty = float(search.odds[grammar.state].max())
                helices, strands = ((), spans) if grammar is STRANDS else (spans, ())
                found[place] = Segments(*found[place][:2], helices, strands, starts_inside, certainty)
    return found


def _signal_peptide(sequence: str, residues: Logits, signal: Logits) -> tuple[int, str]:
    """`signal` holds the logit of a signal peptide, then one for each type."""
    reach = min(LONGEST_SIGNAL, len(sequence) - 1)
    if signal[0] <= LEAST_SIGNAL_LOGIT or reach < SHORTEST_SIGNAL:
        return 0, ""
    start = residues[:reach]
    log_odds = start[:, SIGNAL] - np.logaddexp.reduce(start[:, : STATE_COUNT - 1], axis=1)
    # A protein may look exported, as flagellin does, though no stretch of it looks like the signal.
    if logistic(log_odds).sum() < LEAST_SIGNAL_EVIDENCE:
        return 0, ""
    scores = start[:, CLEAVAGE] + SIGNAL_STATE_WEIGHT * log_odds.cumsum()
    scores[: SHORTEST_SIGNAL - 1] = -np.inf
    types = dict(zip(SIGNAL_TYPES, signal[1:].tolist(), strict=True))
    # A lipoprotein is cut just before the cysteine that takes the lipid.
    before_cysteine = np.where([residue == "C" for residue in sequence[1 : reach + 1]], scores, -np.inf)
    types["lipoprotein"] += float(before_cysteine.max() - scores.max())
    best = max(types, key=types.__getitem__)
    return int((before_cysteine if best == "lipoprotein" else scores).argmax()) + 1, best
