"""Fits to the validation rows how the heads join the network: their share, calibration and hand-over."""

from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..calibration import Calibration, coherent_logits
from ..locator import domain_of
from ..network import Logits
from ..predictor import Predictor
from ..refinement.refiner import blended, doubt
from .calibrating import calibrate
from .corpus import Entry

SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
HANDED_OVER = {"prokaryote": 0.2, "eukaryote": 0.6}  # of the validation rows; more gains nothing


@dataclass
class Blend:
    head_shares: dict[str, float]
    hand_over_above: dict[str, float]
    calibration: Calibration


def fit_blend(predictor: Predictor, entries: list[Entry], analyses: list[Analysis], heads: Logits) -> Blend:
    organisms = [str(entry.organism) for entry in entries]
    domains = [domain_of(organism) for organism in organisms]

    def blend(shares: dict[str, float]) -> tuple[list[Logits], Calibration]:
        parts = zip(analyses, heads, domains, strict=True)
        locations = [blended(analysis.locations, own, shares[domain]) for analysis, own, domain in parts]
        return locations, calibrate(entries, analyses, locations)

    def squared_errors(share: float) -> list[float]:
        locations, calibration = blend(dict.fromkeys(HANDED_OVER, share))
        errors = []
        for entry, organism, analysis, own in zip(entries, organisms, analyses, locations, strict=True):
            chances = calibration.probabilities(coherent_logits(own, organism, analysis.segments), organism)
            errors.append(sum((chance - (name in entry.locations)) ** 2 for name, chance in chances.items()))
        return errors

    errors = np.array([squared_errors(share) for share in SHARES])
    doubts = np.array(
        [doubt(predictor.probabilities(a, o), o) for a, o in zip(analyses, organisms, strict=True)]
    )
    shares, thresholds = {}, {}
    for domain, handed_over in HANDED_OVER.items():
        rows = np.array(domains) == domain
        shares[domain] = SHARES[errors[:, rows].sum(1).argmin()]
        thresholds[domain] = round(float(np.quantile(doubts[rows], 1 - handed_over)), 3)
    return Blend(shares, thresholds, blend(shares)[1])
