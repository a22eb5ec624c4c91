"""The experiments of Reinhardt and Hubbard (1998)."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from paper_plots import PAPER, SEPARATED, Curves, Table

from subloc.models.labelled import Labelled, stratified_folds
from subloc.models.locator import domain_of
from subloc.models.nnpsl import composition_inputs
from subloc.models.redundancy import WordIndex, identity
from subloc.models.scoring import mean_recall
from subloc.models.training.composition import Lesson, final_lesson, train_networks
from subloc.models.training.paper_sets import NNPSL_LOCATIONS, in_scope, paper_set

Array = NDArray[Any]

NAMES = {"prokaryote": NNPSL_LOCATIONS["archaea"], "eukaryote": NNPSL_LOCATIONS["animal"]}
HIDDEN_UNITS = range(10)
IDENTITY_EDGES = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8)
FEWEST_PLOTTED = 15
# From the paper's prose: prokaryotes, then eukaryotes.
PUBLISHED = {
    "accuracy": ("80.9", "66.1"),
    "standard deviation of six networks": ("2.0", "1.6"),
    "with no hidden layer": ("80.9 to 81.7 for any size", "61.7"),
    "right among the top two": ("", "80 to 91"),
    "without the first 10 residues": ("80.5", "63.5"),
    "reliability 1, share right": ("", ""),
    "the same, asked again of the pairwise network": ("", "no gain"),
    "newer proteins": ("82.7", "67.0"),
}
PUBLISHED_PAIRS = {
    ("P periplasm", "P secreted"): "82.6",
    ("E cytoplasm", "E mitochondrion"): "74",
    ("E cytoplasm", "E secreted"): "77",
    ("E mitochondrion", "E secreted"): "83",
}


class Split(NamedTuple):
    learning: Array
    stopping: Array
    scored: Array


class Study:
    """Training rows and test rows in one list, with the splits of both protocols."""

    def __init__(self, train: Sequence[Labelled], test: Sequence[Labelled]) -> None:
        self.rng = np.random.default_rng(1)
        own = paper_set(train, "nnpsl")
        self.rows = own + in_scope(test, "nnpsl")
        self.inputs = composition_inputs(row.sequence for row in self.rows)
        self.group = np.array(
            [f"{domain_of(row.organism)[0].upper()} {row.locations[0]}" for row in self.rows]
        )
        self.is_train = np.arange(len(self.rows)) < len(own)
        codes = np.unique(self.group, return_inverse=True)[1]
        rows = np.flatnonzero(self.is_train)
        third = stratified_folds(codes[rows], 3, self.rng)
        final = final_lesson(rows, codes, 0, self.rng)
        self.splits = [Split(*(rows[third == part] for part in order)) for order in permutations(range(3))]
        self.splits.append(Split(final.learning, final.stopping, np.flatnonzero(~self.is_train)))

    def labels(self, groups: Sequence[str]) -> Array:
        """Each row's index among `groups`, or -1."""
        return np.array([groups.index(group) if group in groups else -1 for group in self.group])

    def outputs(self, jobs: Sequence[tuple[Array, int, Split]], inputs: Array | None = None) -> list[Array]:
        """For each job of labels, hidden units and split: its network's outputs for all rows."""
        inputs = self.inputs if inputs is None else inputs
        lessons = [Lesson(within(s.learning, y), within(s.stopping, y), y, units) for y, units, s in jobs]
        return [
            network.outputs(inputs)
            for network in train_networks(inputs, lessons, jobs[0][0].max() + 1, self.rng)
        ]


def within(rows: Array, labels: Array) -> Array:
    return np.asarray(rows[labels[rows] >= 0])


def accuracy(labels: Array, calls: Array) -> float:
    """The mean over locations, as the paper reports it."""
    classes = np.arange(max(labels.max(), calls.max()) + 1)
    return mean_recall(labels[:, None] == classes, calls[:, None] == classes)


def scores(study: Study, labels: Array, outputs: Sequence[Array]) -> list[float]:
    scored = [within(split.scored, labels) for split in study.splits]
    return [accuracy(labels[rows], own[rows].argmax(1)) for rows, own in zip(scored, outputs, strict=True)]


def by_protocol(values: Sequence[float]) -> list[float]:
    return [float(np.mean(values[:6])), values[6]]


def in_sevens(outputs: list[Array]) -> list[list[Array]]:
    return [outputs[start : start + 7] for start in range(0, len(outputs), 7)]


def nnpsl_tables(train: Sequence[Labelled], test: Sequence[Labelled]) -> tuple[dict[str, Table], Curves]:
    study = Study(train, test)
    groups = {domain: [f"{domain[0].upper()} {name}" for name in names] for domain, names in NAMES.items()}
    pairs = list(combinations([*groups["prokaryote"], *groups["eukaryote"]], 2))
    jobs = [(labels, 0, split) for labels in map(study.labels, pairs) for split in study.splits]
    pairwise = dict(zip(pairs, in_sevens(study.outputs(jobs)), strict=True))
    pair_table: Table = [["locations", "published", PAPER, "its standard deviation", SEPARATED]]
    for pair, outputs in pairwise.items():
        values = scores(study, study.labels(pair), outputs)
        pair_table.append(
            [
                " / ".join(pair),
                PUBLISHED_PAIRS.get(pair, ""),
                float(np.mean(values[:6])),
                float(np.std(values[:6], ddof=1)),
                values[6],
            ]
        )

    curves: Curves = defaultdict(dict)
    main: Table = [["network", "measure", "published", PAPER, SEPARATED]]
    for index, (domain, own) in enumerate(groups.items()):
        figures = _general_network(study, domain, own, pairwise, curves)
        main += [
            [domain, name, published[index], *figures.get(name, ["", ""])]
            for name, published in PUBLISHED.items()
        ]
    return {"nnpsl": main, "pairwise": pair_table}, curves


def _general_network(
    study: Study, domain: str, groups: list[str], pairwise: dict[tuple[str, str], list[Array]], curves: Curves
) -> dict[str, Sequence[object]]:
    labels, units = study.labels(groups), len(groups)
    sweep = in_sevens(
        study.outputs([(labels, size, split) for size in HIDDEN_UNITS for split in study.splits])
    )
    swept = [by_protocol(scores(study, labels, outputs)) for outputs in sweep]
    outputs, scored = sweep[units], [within(split.scored, labels) for split in study.splits]
    cut = composition_inputs(row.sequence[10:] for row in study.rows)
    figures: dict[str, Sequence[object]] = {
        "accuracy": swept[units],
        "standard deviation of six networks": [float(np.std(scores(study, labels, outputs)[:6], ddof=1)), ""],
        "with no hidden layer": swept[0],
        "without the first 10 residues": by_protocol(
            scores(study, labels, study.outputs([(labels, units, s) for s in study.splits], cut))
        ),
    }
    measured = defaultdict(list)
    for column, (protocol, numbers) in enumerate(((PAPER, range(6)), (SEPARATED, range(6, 7)))):
        truth = np.concatenate([labels[scored[n]] for n in numbers])
        values = np.concatenate([outputs[n][scored[n]] for n in numbers])
        ranked, top = np.argsort(-values, 1), -np.sort(-values, 1)
        right, reliability = (
            ranked[:, 0] == truth,
            np.minimum(1 + (5 * (top[:, 0] - top[:, 1])).astype(int), 5),
        )
        again = np.concatenate([_asked_again(outputs[n], scored[n], groups, pairwise, n) for n in numbers])
        measured["right among the top two"].append(
            accuracy(truth, np.where(ranked[:, 1] == truth, truth, ranked[:, 0]))
        )
        measured["reliability 1, share right"].append(float(right[reliability == 1].mean()))
        measured["the same, asked again of the pairwise network"].append(
            float((again == truth)[reliability == 1].mean())
        )

        line = domain, protocol
        curves["nnpsl: hidden units", "units"][line] = HIDDEN_UNITS, [own[column] for own in swept]
        kept = [reliability >= least for least in range(5, 0, -1) if (reliability >= least).any()]
        curves["nnpsl: reliability 5, then down to 1", "proteins included (%)"][line] = (
            [100 * rows.mean() for rows in kept],
            [accuracy(truth[rows], ranked[rows, 0]) for rows in kept],
        )
        curves["nnpsl: share right by identity to the training set", "identity from (%)"][line] = (
            _by_identity(study, labels, numbers[0], outputs[numbers[0]])
        )
    recent = np.array([row.recent for row in study.rows])
    if (recent & (labels >= 0)).any():
        learning, stopping, _ = study.splits[6]
        (older,) = study.outputs(
            [(labels, units, Split(learning[~recent[learning]], stopping[~recent[stopping]], learning))]
        )
        for part in (study.is_train, ~study.is_train):
            rows = within(np.flatnonzero(recent & part), labels)
            measured["newer proteins"].append(accuracy(labels[rows], older[rows].argmax(1)))
    return figures | measured


def _asked_again(
    outputs: Array, rows: Array, groups: list[str], pairwise: dict[tuple[str, str], list[Array]], split: int
) -> Array:
    """The pairwise network's choice between each row's top two."""
    top_two = np.sort(np.argsort(-outputs[rows], 1)[:, :2], 1)
    return np.array(
        [
            two[pairwise[groups[two[0]], groups[two[1]]][split][row].argmax()]
            for row, two in zip(rows, top_two, strict=True)
        ]
    )


def _by_identity(study: Study, labels: Array, split: int, outputs: Array) -> tuple[list[float], list[float]]:
    index, rows = WordIndex(5), within(study.splits[split].scored, labels)
    for row in within(study.splits[split].learning, labels):
        index.add(study.rows[row].sequence)
    sequences = [study.rows[row].sequence for row in rows]
    nearest = [
        max((identity(own, other) for other in index.candidates(own, 0.01)[:2]), default=0)
        for own in sequences
    ]
    bins, right = np.digitize(nearest, IDENTITY_EDGES) - 1, outputs[rows].argmax(1) == labels[rows]
    filled = [n for n in range(len(IDENTITY_EDGES)) if (bins == n).sum() >= FEWEST_PLOTTED]
    return [100 * IDENTITY_EDGES[n] for n in filled], [float(right[bins == n].mean()) for n in filled]
