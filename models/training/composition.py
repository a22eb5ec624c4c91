"""Trains composition networks by back-propagation, one protein at a time, as Reinhardt and Hubbard did."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..labelled import Labelled, class_sets, stratified_folds
from ..locator import domain_of, logistic
from ..model_folder import ARRAYS, Arrays, StoredModel, packed
from ..nnpsl import CompositionNetwork, Floats, composition_inputs
from ..vocabulary import ORGANISMS

LEARNING_RATE = 0.2
STEPS_PER_CHECK = 500
PATIENCE = 20  # checks without a lower error
MOST_CHECKS = 200
FINAL_FOLDS = 10

Rows = NDArray[np.int64]


class Lesson(NamedTuple):
    """One network's work: the rows that it learns from, and those that tell it when to stop."""

    learning: Rows
    stopping: Rows
    labels: Rows  # for all rows
    hidden_units: int


def balanced(rows: Rows, labels: Rows) -> Rows:
    """Repeats the smaller classes until all are as large as the largest."""
    groups = [rows[labels[rows] == label] for label in np.unique(labels[rows])]
    return np.concatenate([np.resize(group, max(map(len, groups))) for group in groups])


def train_networks(
    inputs: Floats, lessons: Sequence[Lesson], outputs: int, rng: np.random.Generator
) -> list[CompositionNetwork]:
    """The networks are independent. They step together only so that NumPy does the looping."""
    width, most = inputs.shape[1], max(lesson.hidden_units for lesson in lessons)
    present = (np.arange(most) < np.array([[lesson.hidden_units] for lesson in lessons]))[:, None]
    to_hidden = rng.uniform(-0.5, 0.5, (len(lessons), width, most))
    to_output = rng.uniform(-0.5, 0.5, (len(lessons), width + most, outputs))
    targets = np.eye(outputs)
    pools = [balanced(lesson.learning, lesson.labels) for lesson in lessons]
    stops = [balanced(lesson.stopping, lesson.labels) for lesson in lessons]
    queues = [np.empty(0, np.int64) for _ in lessons]
    best: dict[int, tuple[float, int, CompositionNetwork]] = {}

    for check in range(MOST_CHECKS):
        waiting = [n for n in range(len(lessons)) if n not in best or check - best[n][1] <= PATIENCE]
        if not waiting:
            break
        for n, pool in enumerate(pools):
            queues[n] = queues[n][STEPS_PER_CHECK:]
            while len(queues[n]) < STEPS_PER_CHECK:
                queues[n] = np.concatenate([queues[n], rng.permutation(pool)])
        shown = np.array([queue[:STEPS_PER_CHECK] for queue in queues])
        wanted = targets[np.array([lesson.labels[own] for lesson, own in zip(lessons, shown, strict=True)]).T]
        for x, target in zip(inputs[shown.T][:, :, None], wanted[:, :, None], strict=True):
            hidden = logistic(x @ to_hidden) * present
            both = np.concatenate([x, hidden], 2)
            output = logistic(both @ to_output)
            output_step = LEARNING_RATE * (target - output) * output * (1 - output)
            hidden_step = output_step @ to_output[:, width:].swapaxes(1, 2) * hidden * (1 - hidden)
            to_output += both.swapaxes(1, 2) * output_step
            to_hidden += x.swapaxes(1, 2) * hidden_step
        for n in waiting:
            units = lessons[n].hidden_units
            network = CompositionNetwork(to_hidden[n, :, :units].copy(), to_output[n, : width + units].copy())
            error = float(
                ((network.outputs(inputs[stops[n]]) - targets[lessons[n].labels[stops[n]]]) ** 2).mean()
            )
            if n not in best or error < best[n][0]:
                best[n] = error, check, network
    return [best[n][2] for n in range(len(lessons))]


def final_lesson(rows: Rows, labels: Rows, hidden_units: int, rng: np.random.Generator) -> Lesson:
    """Nine tenths to learn from, and one to stop by."""
    stopping = stratified_folds(labels[rows], FINAL_FOLDS, rng) == 0
    return Lesson(rows[~stopping], rows[stopping], labels, hidden_units)


def train_nnpsl(rows: Sequence[Labelled], seed: int) -> StoredModel:
    """One network for prokaryotes and one for eukaryotes, each with as many hidden units as locations."""
    rng = np.random.default_rng(seed)
    sets = class_sets(
        {d: [row for row in rows if domain_of(row.organism) == d] for d in ("prokaryote", "eukaryote")}
    )
    arrays: Arrays = {}
    for domain, (names, own, labels) in sets.items():
        lesson = final_lesson(np.arange(len(own)), labels, len(names), rng)
        (network,) = train_networks(
            composition_inputs(row.sequence for row in own), [lesson], len(names), rng
        )
        arrays |= {f"{domain}_hidden": network.to_hidden, f"{domain}_output": network.to_output}
    # Plants differ so in composition that a network must have seen some.
    has_plants = any(row.organism == "plant" for row in rows)
    settings = {
        "locations": {domain: names for domain, (names, _, _) in sets.items()},
        "organisms": [
            name for name in ORGANISMS if domain_of(name) in sets and (name != "plant" or has_plants)
        ],
    }
    origin = {"seed": seed, "rows": {domain: len(own) for domain, (_, own, _) in sets.items()}}
    return StoredModel("nnpsl", settings, {ARRAYS: packed(arrays)}, origin)
