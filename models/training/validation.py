"""A quick reading of the validation rows, for the training log."""

import numpy as np

from ..scoring import macro_f1, micro_f1
from ..vocabulary import HELIX, ORGANISMS, PROKARYOTES, STATE_COUNT
from .batches import Examples
from .objective import Objective
from .targets import labelled_target
from .teaching import predictions


def validation_report(objective: Objective, examples: Examples) -> str:
    indices = examples.homology.validation
    truths = [labelled_target(examples.corpus[i]) for i in indices]
    guesses = list(predictions(objective, examples, indices, compiled=False))
    organism = np.array([truth.organism.argmax() for truth in truths])
    locations = np.array([truth.locations for truth in truths])
    located, truth = ~np.isnan(locations[:, 0]), locations == 1
    probabilities = np.array([guess.locations[own] for guess, own in zip(guesses, organism, strict=True)])
    best = probabilities == probabilities.max(1, keepdims=True)
    several = best | (probabilities > 0.4)
    prokaryote = located & (organism < len(PROKARYOTES))
    eukaryote = located & ~prokaryote
    recent = np.array([examples.corpus[i].recent for i in indices])

    mapped = [n for n, i in enumerate(indices) if examples.corpus[i].topology]
    true_states = np.concatenate([truths[n].residues[examples.embedded[indices[n]]] for n in mapped])
    states = np.concatenate([guesses[n].residues for n in mapped])[:, :STATE_COUNT].argmax(1)
    resolved = true_states.any(1)
    figures = {
        "accuracy": micro_f1(truth[prokaryote], best[prokaryote]),
        "macro": macro_f1(truth[prokaryote], best[prokaryote]),
        "recent": micro_f1(truth[recent], best[recent]),
        "loss": -np.log((probabilities * truth).sum(1)[prokaryote]).mean(),
        "eukaryote_micro": micro_f1(truth[eukaryote], several[eukaryote]),
        "eukaryote_macro": macro_f1(truth[eukaryote], several[eukaryote]),
        "helix_residues": micro_f1(true_states[resolved, HELIX] == 1, states[resolved] == HELIX),
        "organism": micro_f1(
            np.eye(len(ORGANISMS), dtype=bool)[organism][located],
            np.array([guess.organism == guess.organism.max() for guess in guesses])[located],
        ),
    }
    return "| " + " ".join(f"{name} {value:.3f}" for name, value in figures.items())
