"""A semi-Markov Viterbi search for membrane crossings, between loops on alternating sides."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .vocabulary import HELIX, INSIDE, OUTSIDE

Span = tuple[int, int]  # 1-based, both ends included

SIDE_WEIGHT = 0.05  # neighbouring residues are not independent witnesses


class Grammar(NamedTuple):
    state: int
    shortest: int
    longest: int
    usual: float  # the mean and standard deviation of lengths in known structures
    spread: float
    opening_cost: float


class Search(NamedTuple):
    odds: NDArray[np.float64]  # state, residue
    offset: int = 0  # residues before the first
    first_side: int | None = None
    last_side: int | None = None


class Path(NamedTuple):
    spans: tuple[Span, ...]
    starts_inside: bool


def best_paths(searches: Sequence[Search], grammar: Grammar) -> list[Path]:
    """Proteins of like length are searched side by side, which changes no path."""
    groups = defaultdict(list)
    for place, search in enumerate(searches):
        groups[search.odds.shape[1].bit_length()].append(place)
    paths: dict[int, Path] = {}
    for places in groups.values():
        paths.update(zip(places, _side_by_side([searches[place] for place in places], grammar), strict=True))
    return [paths[place] for place in range(len(searches))]


def _side_by_side(searches: Sequence[Search], grammar: Grammar) -> Iterator[Path]:
    """Arrays run by position, side and protein."""
    state, shortest, longest, usual, spread, opening_cost = grammar
    length_cost = 0.5 * ((np.arange(longest, shortest - 1, -1) - usual) / spread) ** 2
    blocks = range(0, max(search.odds.shape[1] for search in searches) + 1, shortest)
    size = len(blocks) * shortest + 1
    # lead[i]: how much better the first i residues score as a loop on each side than as membrane.
    lead = np.zeros((size, 2, len(searches)))
    # Scores are relative to one loop over the whole prefix. `closed` has a segment ending at i, and
    # `entry` has one starting there, with `longest` impossible positions in front.
    closed, entry = np.full_like(lead, -np.inf), np.full((longest + size, *lead.shape[1:]), -np.inf)
    for protein, (odds, _, first_side, _) in enumerate(searches):
        loop = odds[INSIDE] + odds[OUTSIDE]
        gains = np.log(loop / odds[state]) + SIDE_WEIGHT * np.log(odds[:HELIX] / loop)
        lead[1 : len(loop) + 1, :, protein] = gains.cumsum(1).T
        closed[0, slice(None) if first_side is None else first_side, protein] = 0
    # windows[k, i]: the entry, from the other side, of the k-th longest segment that ends at i.
    windows = np.moveaxis(
        np.lib.stride_tricks.sliding_window_view(entry[:, ::-1], len(length_cost), 0), -1, 0
    )
    cost, best = lead + opening_cost, closed[0]
    entry[longest] = best
    # No segment starts and ends within one block, so a block is solved at once.
    for start in blocks:
        end = start + shortest
        if start:
            ending = np.subtract(windows[:, start:end], length_cost[:, None, None, None], order="C")
            closed[start:end] = ending.max(0) - cost[start:end]
        running = np.maximum(np.maximum.accumulate(closed[start:end]), best)
        best = running[-1]
        # A loop has at least one residue.
        entry[longest + start + 1 : longest + end + 1] = running + lead[start + 1 : end + 1]

    for protein, (odds, offset, _, side) in enumerate(searches):
        position = odds.shape[1] + 1
        if side is None:
            side = int((closed[:position, :, protein].max(0) + lead[position - 1, :, protein]).argmax())
        spans = []
        while end := int(closed[: max(position, 1), side, protein].argmax()):
            position = end - longest + int((windows[:, end, side, protein] - length_cost).argmax())
            spans.append((offset + position + 1, offset + end))
            side = 1 - side
        yield Path(tuple(reversed(spans)), side == INSIDE)
