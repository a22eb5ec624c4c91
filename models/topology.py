"""Decodes the network's per-residue scores into segments that obey a grammar.

A protein is an optional signal peptide, then loops on alternating sides of the membrane. Either helices
or strands join the loops, never both.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .locator import logistic
from .network import Logits
from .vocabulary import CLEAVAGE, HELIX, INSIDE, OUTSIDE, SIGNAL, SIGNAL_TYPES, STATE_COUNT, STRAND

Span = tuple[int, int]  # 1-based, both ends included
Scores = NDArray[np.float64]


class Grammar(NamedTuple):
    state: int
    shortest: int
    longest: int
    usual: float  # the mean and standard deviation of lengths in known structures
    spread: float
    opening_cost: float
    least_evidence: float  # in expected residues; a protein with less is not searched


HELICES = Grammar(HELIX, shortest=12, longest=32, usual=21.2, spread=3.7, opening_cost=1.0, least_evidence=5)
STRANDS = Grammar(STRAND, shortest=5, longest=16, usual=8.9, spread=1.8, opening_cost=0.5, least_evidence=14)
FEWEST_BARREL_STRANDS = 4  # trimeric barrels take four strands from each chain
SHORTEST_SIGNAL, LONGEST_SIGNAL = 7, 90
LEAST_SIGNAL_LOGIT = 0.5  # signal peptides are rarer in a genome than in training
LEAST_SIGNAL_EVIDENCE = 5  # in expected residues
# Neighbouring residues are not independent witnesses, so their sums are scaled down.
SIDE_WEIGHT = 0.05
SIGNAL_STATE_WEIGHT = 0.2


class Segments(NamedTuple):
    signal_length: int = 0
    signal_type: str = ""
    helices: tuple[Span, ...] = ()
    strands: tuple[Span, ...] = ()
    starts_inside: bool = True
    certainty: float = 0.0  # that the protein crosses a membrane, where segments were found


def decode(sequence: str, residues: Logits, signal: Logits) -> Segments:
    """`signal` holds the logit of a signal peptide, then one for each type."""
    cleaved, signal_type = _signal_peptide(sequence, residues, signal)
    # Rows are states. What is left cannot be a signal peptide, so that state drops out.
    odds = np.exp(residues[cleaved:, :SIGNAL].T, dtype=np.float64, order="C")
    odds /= odds.sum(0)
    expected = odds.sum(1)
    if expected[STRAND] >= max(STRANDS.least_evidence, expected[HELIX]):
        # Both ends of an exported barrel lie in the periplasm. A mitochondrial one may have an odd count.
        side = INSIDE if cleaved else None
        strands, starts_inside = _crossings(odds, STRANDS, cleaved, side, side)
        if len(strands) >= FEWEST_BARREL_STRANDS:
            return Segments(cleaved, signal_type, (), strands, starts_inside, float(odds[STRAND].max()))
    if expected[HELIX] >= HELICES.least_evidence:
        helices, starts_inside = _crossings(odds, HELICES, cleaved, OUTSIDE if cleaved else None)
        return Segments(cleaved, signal_type, helices, (), starts_inside, float(odds[HELIX].max()))
    return Segments(cleaved, signal_type)


def _signal_peptide(sequence: str, residues: Logits, signal: Logits) -> tuple[int, str]:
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


def _crossings(
    odds: Scores, grammar: Grammar, offset: int, first_side: int | None, last_side: int | None = None
) -> tuple[tuple[Span, ...], bool]:
    """The best path, by a semi-Markov Viterbi search, and whether it starts inside."""
    state, shortest, longest, usual, spread, opening_cost, _ = grammar
    length_cost = 0.5 * ((np.arange(longest, shortest - 1, -1) - usual) / spread) ** 2
    length = odds.shape[1]
    loop = odds[INSIDE] + odds[OUTSIDE]
    sides = SIDE_WEIGHT * np.log(odds[:HELIX] / loop)
    # lead[side, i]: how much better the first i residues score as a loop on that side than as membrane.
    lead = np.zeros((2, length + 1))
    np.cumsum(np.log(loop / odds[state]) + sides, axis=1, out=lead[:, 1:])

    # Scores are relative to one loop over the whole prefix. `closed` has a segment ending at i, and
    # `entry` has one starting there, with `longest` impossible positions in front.
    closed = np.full((2, length + 1), -np.inf)
    closed[[INSIDE, OUTSIDE] if first_side is None else first_side, 0] = 0
    entry = np.full((2, longest + length + 2), -np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(entry, longest - shortest + 1, axis=1)[::-1]
    cost, best = lead + opening_cost, closed[:, :1]
    entry[:, longest] = closed[:, 0]
    # No segment starts and ends within one block, so a block is solved at once.
    for start in range(0, length + 1, shortest):
        end = min(start + shortest, length + 1)
        if start:
            closed[:, start:end] = (windows[:, start:end] - length_cost).max(2) - cost[:, start:end]
        running = np.maximum(np.maximum.accumulate(closed[:, start:end], axis=1), best)
        best = running[:, -1:]
        following = lead[:, start + 1 : end + 1]  # a loop has at least one residue
        entry[:, longest + start + 1 :][:, : following.shape[1]] = (
            running[:, : following.shape[1]] + following
        )

    spans = []
    side = int((best[:, 0] + lead[:, -1]).argmax()) if last_side is None else last_side
    position = length + 1
    while end := int(closed[side, : max(position, 1)].argmax()):
        position = end - longest + int((windows[side, end] - length_cost).argmax())
        spans.append((offset + position + 1, offset + end))
        side = 1 - side
    return tuple(reversed(spans)), side == INSIDE
