"""Fits the calibration to the exported network's output on the validation rows."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from ..analysis import Analysis, analyses_of
from ..calibration import RULED_OUT, Calibration, coherent_logits
from ..locator import logistic, softmax
from ..network import Logits, Network
from ..organism_evidence import CONTRASTS, Contrast
from ..vocabulary import EUKARYOTE_LOCATIONS, PROKARYOTES
from .corpus import Entry
from .targets import location_vector

DOUBTED_SHARE = 0.005  # of real proteins, trusted by less than half
PULL_TO_IDENTITY = 3.0  # steadies the fit for rare locations
MACRO_WEIGHT = 0.7  # against micro-F1


def analysed(network: Network, entries: list[Entry]) -> list[Analysis]:
    chains = [(entry.sequence, entry.sequence.startswith("M")) for entry in entries]
    return analyses_of(chains, [network.read([chain])[0] for chain in chains])


def calibrate(entries: list[Entry], analyses: list[Analysis], locations: list[Logits]) -> Calibration:
    """`locations` are the logits to calibrate: the network's own, or their blend with the refiner's."""
    logits, truths, organisms, organism_logits, genuine = [], [], [], [], []
    for entry, analysis, given in zip(entries, analyses, locations, strict=True):
        if entry.organism and entry.locations:
            own = coherent_logits(given, entry.organism, analysis.segments)
            logits.append(own + [-2 * RULED_OUT] * (len(EUKARYOTE_LOCATIONS) - len(own)))
            truths.append(location_vector(entry.locations, entry.organism))
            organisms.append(entry.organism)
            organism_logits.append(analysis.organism)
            genuine.append(analysis.genuine)
    scores, truth, prokaryote = np.array(logits), np.array(truths) == 1, np.isin(organisms, PROKARYOTES)
    scales, offsets = _independent_fit(scores[~prokaryote], truth[~prokaryote])
    probabilities = logistic(scores[~prokaryote] * scales + offsets)
    return Calibration(
        prokaryote_scale=round(_exclusive_scale(scores[prokaryote], truth[prokaryote]), 3),
        eukaryote_scales=scales.round(3).tolist(),
        eukaryote_offsets=offsets.round(3).tolist(),
        eukaryote_thresholds=_thresholds(probabilities).round(3).tolist(),
        doubtful_below=round(float(np.quantile(genuine, DOUBTED_SHARE)), 3),
        organism_contrasts={
            name: _contrast_fit(contrast, np.array(organism_logits), np.array(organisms))
            for name, contrast in CONTRASTS.items()
        },
    )


def _contrast_fit(contrast: Contrast, logits: Logits, organisms: NDArray[np.str_]) -> list[float]:
    """Each organism weighs the same within its group, however many rows it has."""
    values = contrast.values(logits)
    groups = [[values[organisms == name] for name in group] for group in (contrast.those, contrast.these)]
    means = [np.mean([part.mean() for part in group]) for group in groups]
    variance = np.mean([np.concatenate(group).var() for group in groups])
    return [round(float(value), 3) for value in (*means, variance)]


def _exclusive_scale(logits: NDArray[np.float64], truth: NDArray[np.bool_]) -> float:
    def loss(scale: float) -> float:
        right = softmax(scale * logits)[truth]
        return float(-np.log(right + 1e-3).sum())  # a ruled-out truth must not decide the fit

    return float(min(np.arange(0.5, 1.5, 0.01), key=loss))


def _independent_fit(
    logits: NDArray[np.float64], truth: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    scores, target = torch.from_numpy(logits), torch.from_numpy(truth).double()
    possible = scores > -RULED_OUT * 0.75
    change = torch.zeros(2, logits.shape[1], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([change], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> float:
        optimiser.zero_grad()
        fitted = scores * (1 + change[0]) + change[1]
        total = binary_cross_entropy_with_logits(fitted, target, possible, reduction="sum")
        total = total + PULL_TO_IDENTITY * (10 * change[0] ** 2 + change[1] ** 2).sum()
        total.backward()
        return total.item()

    optimiser.step(loss)
    return 1 + change[0].detach().numpy(), change[1].detach().numpy()


def _thresholds(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """Calling a location raises an F1 when its calibrated probability is above half that F1.

    This weighs micro- and macro-F1 by their expected values, which is steadier than a search on few rows.
    """
    thresholds = np.full(probabilities.shape[1], 0.5)
    for _ in range(5):
        called = (probabilities == probabilities.max(1, keepdims=True)) | (probabilities >= thresholds)
        hits, sizes = (probabilities * called).sum(0), (probabilities + called).sum(0)
        macro_pull = MACRO_WEIGHT * sizes.mean() / sizes
        thresholds = (hits.sum() / sizes.sum() + macro_pull * hits / sizes) / (1 + macro_pull)
    return thresholds
