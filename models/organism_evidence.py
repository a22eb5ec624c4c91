"""Weighs the evidence of several proteins about the organism that they share.

Two kinds count. The network's organism logits are averaged along five contrasts, each of which splits a
group of organisms in two. Rare tell-tale proteins are counted: barrels need an outer membrane, and
transit peptides a plastid.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .analysis import Analysis
from .network import Logits
from .vocabulary import EUKARYOTE_LOCATIONS, EUKARYOTES, ORGANISMS, PROKARYOTES

CERTAIN = 0.98
SURE_OF_KINGDOM = 0.8
LARGE_BARREL_STRANDS = 8
SURE_PLASTID_LOGIT = 2.0
ARCHAEA_PRIOR = -1.2  # log odds: far fewer archaea than bacteria are sequenced
MYCOPLASMA_CODE_EVIDENCE = 4.0  # among prokaryotes, TGA for tryptophan all but means a Mollicute


class Contrast(NamedTuple):
    these: tuple[str, ...]
    those: tuple[str, ...]
    # Both are shares of the gap between the two groups' means in labelled proteins.
    boundary: float
    genome_spread: float  # how much whole genomes differ, which no number of proteins averages out

    def values(self, logits: Logits) -> NDArray[np.float64]:
        these, those = ([ORGANISMS.index(name) for name in group] for group in (self.these, self.those))
        difference = np.logaddexp.reduce(logits[:, these], axis=1) - np.logaddexp.reduce(
            logits[:, those], axis=1
        )
        return np.asarray(difference, np.float64)


# The labelled animals are mostly mammals, which lie much further from the other kingdoms than insects do.
CONTRASTS = {
    "eukaryote": Contrast(EUKARYOTES, PROKARYOTES, 0.5, 0.15),
    "archaea": Contrast(("archaea",), ("gram-positive",), 0.5, 0.2),
    "gram-positive": Contrast(("gram-positive",), ("gram-negative",), 0.5, 0.33),
    "fungus": Contrast(("fungus",), ("animal",), 0.75, 0.17),
    "plant": Contrast(("plant",), ("animal",), 0.7, 0.25),
}
# Shares of a genome's proteins; each organism's are equally likely.
_RARE = (0.0002, 0.0005, 0.002)
BARREL_RATES = {"gram-negative": (0.005, 0.01, 0.025)}
PLASTID_RATES = {"plant": (0.01, 0.03, 0.07)}


class Verdict(NamedTuple):
    organism: str
    confidence: float
    probabilities: dict[str, float]

    @property
    def is_certain(self) -> bool:
        return self.confidence >= CERTAIN


def weigh_organisms(
    analyses: Sequence[Analysis], fitted: dict[str, list[float]], has_mycoplasma_code: bool = False
) -> Verdict:
    """`fitted` holds for each contrast the mean of `those`, the mean of `these`, and the variance."""
    logits, count = np.array([analysis.organism for analysis in analyses]), len(analyses)
    odds = {}
    for name, contrast in CONTRASTS.items():
        low, high, variance = fitted[name]
        gap = high - low
        distance = contrast.values(logits).mean() - low - contrast.boundary * gap
        odds[name] = distance * gap / (variance / count + (contrast.genome_spread * gap) ** 2)

    def split(**log_odds: float) -> NDArray[np.float64]:
        values = np.array(list(log_odds.values()))
        return np.asarray(values - np.logaddexp.reduce(values))

    prokaryote, eukaryote = split(prokaryote=0, eukaryote=odds["eukaryote"])
    bacterium, archaeon = split(bacterium=0, archaeon=odds["archaea"] + ARCHAEA_PRIOR) + prokaryote
    negative, positive = split(negative=0, positive=odds["gram-positive"]) + bacterium
    kingdoms = split(animal=0, fungus=odds["fungus"], plant=odds["plant"]) + eukaryote
    positive += MYCOPLASMA_CODE_EVIDENCE * has_mycoplasma_code
    evidence = dict(zip(ORGANISMS, [negative, positive, archaeon, *kingdoms], strict=False))

    plastid = ORGANISMS.index("plant"), EUKARYOTE_LOCATIONS.index("plastid")
    for found, rates in (
        (sum(len(analysis.segments.strands) >= LARGE_BARREL_STRANDS for analysis in analyses), BARREL_RATES),
        (sum(analysis.locations[plastid] > SURE_PLASTID_LOGIT for analysis in analyses), PLASTID_RATES),
    ):
        for name in evidence:
            rate = np.array(rates.get(name, _RARE))
            evidence[name] += np.logaddexp.reduce(found * np.log(rate) + (count - found) * np.log1p(-rate))
    return _verdict(dict(zip(evidence, np.exp(split(**evidence)).tolist(), strict=True)))


def _verdict(probabilities: dict[str, float]) -> Verdict:
    eukaryotic = 1 - sum(probabilities[name] for name in PROKARYOTES)
    domain = [name for name in probabilities if (name in EUKARYOTES) == (eukaryotic > 0.5)]
    best = max(domain, key=probabilities.__getitem__)
    if best in EUKARYOTES and probabilities[best] < SURE_OF_KINGDOM * eukaryotic:
        return Verdict("eukaryote", eukaryotic, probabilities)
    return Verdict(best, probabilities[best], probabilities)
