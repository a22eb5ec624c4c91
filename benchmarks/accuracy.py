"""Scores the installed command on the test splits, beside the peers, as Markdown tables.

Usage: python benchmarks/accuracy.py DATA, where DATA holds `labelled/` and `peer_predictions/`.
"""

import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from command import Row, predict, read_rows
from numpy.typing import NDArray

from subloc.models import scoring
from subloc.models.crossings import Span
from subloc.models.scoring import Flags, macro_f1, micro_f1
from subloc.models.vocabulary import COMPARTMENTS, EUKARYOTE_LOCATIONS, PROKARYOTE_LOCATIONS

ATLAS_LOCATIONS = ("nucleus", "cytoplasm", "cell_membrane", "mitochondrion", "golgi", "endoplasmic_reticulum")
SIGNAL_TYPES = {"S": "sec", "L": "lipoprotein", "T": "tat"}

Array = NDArray[Any]


def heading(title: str) -> None:
    print(f"\n| {title} | rows | ours (95% interval) | peer | ours minus peer |\n|---|---|---|---|---|")


def estimate(
    measure: Callable[[Array, Array], float], truth: Array, ours: Array, minus: Array | None = None
) -> str:
    """A figure, or a paired difference, with its interval."""

    def of_rows(rows: Array) -> float:
        return measure(truth[rows], ours[rows]) - (0 if minus is None else measure(truth[rows], minus[rows]))

    low, high = scoring.bootstrap_interval(of_rows, len(truth))
    sign = "" if minus is None else "+"
    return f"{of_rows(np.arange(len(truth))):{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def show(
    name: str, measure: Callable[[Array, Array], float], truth: Array, ours: Array, peer: Array | None = None
) -> None:
    cells = [estimate(measure, truth, ours), "", ""]
    if peer is not None:
        cells[1:] = f"{measure(truth, peer):.3f}", estimate(measure, truth, ours, peer)
    print(f"| {name} | {len(truth):,} | {' | '.join(cells)} |")


def show_share(name: str, ours: Array, peer: Array | None = None) -> None:
    show(name, lambda _, values: float(values.mean()), ours, ours, peer)


def flags(labels: Iterable[str], names: Sequence[str]) -> Flags:
    return np.array([[name in label.split(",") for name in names] for label in labels])


def column(rows: Sequence[Row], name: str) -> Array:
    return np.array([row[name] for row in rows])


def test_rows(data: Path, table: str) -> list[Row]:
    return [
        row for row in read_rows(data / "labelled" / f"{table}.tsv.gz") if row.get("split", "test") == "test"
    ]


def peer_rows(data: Path, peer: str, rows: Sequence[Row]) -> list[Row]:
    by_id = {row["id"]: row for row in read_rows(data / "peer_predictions" / f"{peer}.tsv.gz")}
    return [by_id[row["id"]] for row in rows]


def show_groups(
    rows: Sequence[Row], names: Sequence[str], truth: Flags, ours: Flags, peer: Flags | None
) -> None:
    for index, name in enumerate(names):
        own = (None if table is None else table[:, index] for table in (truth, ours, peer))
        show(f"F1, {name} ({truth[:, index].sum()} true)", micro_f1, *own)  # type: ignore[arg-type]
    for organism in sorted({*column(rows, "organism")}):
        own_rows = column(rows, "organism") == organism
        show(
            f"micro-F1, {organism}",
            micro_f1,
            truth[own_rows],
            ours[own_rows],
            None if peer is None else peer[own_rows],
        )


def deeplocpro_calls(data: Path, rows: Sequence[Row]) -> Flags:
    """As its authors score them."""
    calls = []
    for row, peer_row in zip(rows, peer_rows(data, "deeplocpro", rows), strict=True):
        best = max(PROKARYOTE_LOCATIONS, key=lambda name: float(peer_row[f"p_{name}"]))
        calls.append(best if best in COMPARTMENTS[row["organism"]] else "secreted")
    return flags(calls, PROKARYOTE_LOCATIONS)


def prokaryotes(data: Path) -> None:
    rows, names = test_rows(data, "prokaryotes"), PROKARYOTE_LOCATIONS
    results = predict(rows)
    truth, peer = flags(column(rows, "location"), names), deeplocpro_calls(data, rows)
    ours, recent = flags(column(results, "best_location"), names), column(rows, "recent") == "1"
    heading("Prokaryotes; peer: DeepLocPro")
    show("accuracy", micro_f1, truth, ours, peer)
    show("macro-F1", macro_f1, truth, ours, peer)
    show("accuracy on `recent` rows", micro_f1, truth[recent], ours[recent], peer[recent])
    right, answered = np.asarray((truth & ours).any(1)), column(results, "location") != "unknown"
    show_share("answered at the default threshold", answered)
    show_share("right among those answered", right[answered])
    show("calibration error", scoring.calibration_error, column(results, "confidence").astype(float), right)
    for name, start in (("", ""), (", an M in their place", "M")):
        cut = predict([row | {"sequence": start + row["sequence"][10:]} for row in rows])
        lost = right.astype(int) - (column(cut, "best_location") == column(rows, "location"))
        show_share(f"accuracy lost without the first 10 residues{name}", lost)
    show_share("shuffled proteins called `unknown`", column(predict(shuffled(rows)), "location") == "unknown")
    show_groups(rows, names, truth, ours, peer)


def shuffled(rows: Sequence[Row]) -> list[Row]:
    rng = random.Random(0)
    return [
        row | {"sequence": "M" + "".join(rng.sample(row["sequence"][1:], len(row["sequence"]) - 1))}
        for row in rows
    ]


def eukaryotes(data: Path) -> None:
    rows, names = test_rows(data, "eukaryotes"), EUKARYOTE_LOCATIONS
    results = predict(rows, "--min-confidence", "0")
    truth, ours = flags(column(rows, "location"), names), flags(column(results, "location"), names)
    heading("Eukaryotes")
    show("micro-F1", micro_f1, truth, ours)
    show("macro-F1", macro_f1, truth, ours)
    right = np.asarray((truth & flags(column(results, "best_location"), names)).any(1))
    answered = column(predict(rows), "location") != "unknown"
    show_share("answered at the default threshold", answered)
    show_share("best location right among those answered", right[answered])
    show("calibration error", scoring.calibration_error, column(results, "confidence").astype(float), right)
    show_share(
        "shuffled proteins called `unknown`", column(predict(shuffled(rows[::4])), "location") == "unknown"
    )
    show_groups(rows, names, truth, ours, None)

    rows = test_rows(data, "human_protein_atlas")
    tables = (
        rows,
        predict(rows, "--min-confidence", "0"),
        peer_rows(data, "deeploc2_human_protein_atlas", rows),
    )
    heading("Human Protein Atlas; peer: DeepLoc 2.0")
    for name, measure in (("micro-F1", micro_f1), ("macro-F1", macro_f1)):
        show(name, measure, *(flags(column(table, "location"), ATLAS_LOCATIONS) for table in tables))


def labelled_spans(labels: str, letter: str) -> list[Span]:
    return [(match.start() + 1, match.end()) for match in re.finditer(f"{letter}+|{letter.lower()}+", labels)]


def called_spans(cell: str) -> list[Span]:
    return [(int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", cell)]


def segment_counts(rows: Sequence[Row], calls: Sequence[list[Span]], letter: str) -> Array:
    """For each protein: segments matched, true and called. A call in an unresolved stretch is not judged."""
    counts = []
    for row, spans in zip(rows, calls, strict=True):
        truth = labelled_spans(row["labels"], letter)
        judged = [(start, end) for start, end in spans if set(row["labels"][start - 1 : end]) != {"U"}]
        counts.append((scoring.matched_segments(truth, judged), len(truth), len(judged)))
    return np.array(counts)


def topology(data: Path) -> None:
    rows = [row | {"organism": "eukaryote"} for row in test_rows(data, "topology") if row["unscored"] == "0"]
    results, peer = predict(rows), column(peer_rows(data, "tmbed", rows), "labels")
    heading("Topology; peer: TMbed")
    soluble = np.array([not re.search("[HB]", row["labels"], re.I) for row in rows])
    for name, letter, cell in (("helical proteins", "H", "tm_helices"), ("barrels", "B", "tm_strands")):
        calls = (
            [called_spans(text) for text in column(results, cell)],
            [labelled_spans(text, letter) for text in peer],
        )
        has = np.array([letter in row["labels"].upper() for row in rows])
        show_share(f"{name} found", *(np.array([bool(spans) for spans in own])[has] for own in calls))
        ours, theirs = (segment_counts(rows, own, letter)[has] for own in calls)
        show(f"segment F1 in {name}", lambda _, n: 2 * n[:, 0].sum() / n[:, 1:].sum(), ours, ours, theirs)
    flagged = (
        column(results, "n_terminus") != "",
        np.array([bool(re.search("[HB]", text, re.I)) for text in peer]),
    )
    show_share("soluble proteins wrongly flagged", *(own[soluble] for own in flagged))


def signal_peptides(data: Path) -> None:
    rows = [row for row in test_rows(data, "signal_peptides") if row["benchmark"] == "1"]
    results = predict(rows)
    length = np.array([len(row["labels"]) - len(row["labels"].lstrip("SLT")) for row in rows])
    called = np.array([(called_spans(cell) or [(0, 0)])[0][1] for cell in column(results, "signal_peptide")])
    typed = column(results, "signal_type") == [SIGNAL_TYPES.get(row["labels"][0]) for row in rows]
    heading("Signal peptides")
    eukaryote = column(rows, "organism") == "eukaryote"
    for name, own in (("eukaryotes", eukaryote), ("prokaryotes", ~eukaryote)):
        show(f"detection, MCC, {name}", scoring.matthews_correlation, length[own] > 0, called[own] > 0)
        show_share(f"exact cleavage site, {name}", (length == called)[own & (length > 0)])
    show_share("right type, prokaryotes", typed[~eukaryote & (length > 0)])


if __name__ == "__main__":
    for section in (prokaryotes, eukaryotes, topology, signal_peptides):
        section(Path(sys.argv[1]))
