"""Scores and times `--accurate` beside the default and the peers, and plots accuracy against time.

Usage: python benchmarks/accurate.py DATA WORK PLOT. Finished runs are kept in WORK, so it can resume.
"""

import json
import resource
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from accuracy import ATLAS_LOCATIONS, Array, column, deeplocpro_calls, estimate, flags, peer_rows, test_rows
from command import COMMAND, Row, predict
from matplotlib.figure import Figure
from timing import HEADER, Timing, timed

from subloc.models.scoring import calibration_error, macro_f1, micro_f1
from subloc.models.vocabulary import EUKARYOTE_LOCATIONS, PROKARYOTE_LOCATIONS

MODES = {"default": [], "--accurate": ["--accurate"]}
ECOLI_PROTEINS, HUMAN_PROTEINS = 4298, 20_000
# Users' and authors' reports, from other machines.
REPORTED_SECONDS = {"PSORTb": ECOLI_PROTEINS / 1.5, "DeepLocPro": 3 * 3600, "DeepLoc 2.0": 3 * HUMAN_PROTEINS}


class Point(NamedTuple):
    name: str
    cpu_seconds: float
    score: float


def kept(path: Path, compute: Callable[[], Any]) -> Any:
    if not path.exists():
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


class Comparison:
    """Both modes' results on one table."""

    def __init__(self, data: Path, work: Path, table: str, names: Sequence[str], call: str) -> None:
        self.rows = test_rows(data, table)
        runs = [
            kept(work / f"{table}{mode}.json", partial(self._run, options)) for mode, options in MODES.items()
        ]
        self.cpu_seconds, self.results = [seconds for seconds, _ in runs], runs[-1][1]
        self.truth = flags(column(self.rows, "location"), names)
        self.calls = [flags(column(results, call), names) for _, results in runs]

    def _run(self, options: list[str]) -> tuple[float, list[Row]]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        results = predict(self.rows, "--min-confidence", "0", *options)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, results

    def show(
        self,
        name: str,
        measure: Callable[[Array, Array], float],
        peer: Array | None = None,
        rows: Any = slice(None),
    ) -> None:
        truth, (default, ours) = self.truth[rows], (calls[rows] for calls in self.calls)
        cells = [estimate(measure, truth, ours), estimate(measure, truth, ours, default), "", ""]
        if peer is not None:
            cells[2:] = f"{measure(truth, peer[rows]):.3f}", estimate(measure, truth, ours, peer[rows])
        print(f"| {name} | {' | '.join(cells)} |")

    def show_calibration(self, name: str) -> None:
        pairs = zip(self.rows, self.results, strict=True)
        right = np.array([result["best_location"] in row["location"].split(",") for row, result in pairs])
        confidence = column(self.results, "confidence").astype(float)
        refined = column(self.results, "decided_by") != "network"
        print(f"| {name}, share handed over | {refined.mean():.2f} | | | |")
        for part, rows in (("", slice(None)), (" among those", refined)):
            error = estimate(calibration_error, confidence[rows], right[rows])
            print(f"| {name}, calibration error{part} | {error} | | | |")

    def points(
        self,
        measure: Callable[[Array, Array], float],
        cpu_seconds: Sequence[float],
        peers: dict[str, Array],
        rows: Any = slice(None),
    ) -> list[Point]:
        seconds = dict(zip(MODES, cpu_seconds, strict=True)) | REPORTED_SECONDS
        calls = dict(zip(MODES, self.calls, strict=True)) | peers
        return [
            Point(name, seconds[name], measure(self.truth[rows], own[rows])) for name, own in calls.items()
        ]


def share_right(truth: Array, called: Array) -> float:
    """No answer counts as a wrong one."""
    return float((truth & called).any(1).mean())


def draw(panels: dict[tuple[str, str, str], list[Point]], path: Path) -> None:
    figure = Figure((10, 3.8), layout="constrained")
    for axes, ((title, x_label, y_label), points) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for name, seconds, score in points:
            is_ours = name in MODES
            axes.plot(
                seconds, score, "o", color="C0" if is_ours else "C1", fillstyle="full" if is_ours else "none"
            )
            label = name if is_ours else f"{name}\n(reported time)"
            axes.annotate(
                label, (seconds, score), (0, 7), textcoords="offset points", ha="center", fontsize=9
            )
        axes.set(title=title, xlabel=x_label, ylabel=y_label, xscale="log")
        axes.margins(0.15, 0.25)
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=80)


def main(data: Path, work: Path, plot: Path) -> None:
    work.mkdir(exist_ok=True)
    prokaryotes = Comparison(data, work, "prokaryotes", PROKARYOTE_LOCATIONS, "best_location")
    deeplocpro, recent = deeplocpro_calls(data, prokaryotes.rows), column(prokaryotes.rows, "recent") == "1"
    print("| measure | `--accurate` (95% interval) | minus the default | peer | minus the peer |")
    print("|---|---|---|---|---|")
    prokaryotes.show("prokaryotes, accuracy; peer: DeepLocPro", micro_f1, deeplocpro)
    prokaryotes.show("prokaryotes, macro-F1", macro_f1, deeplocpro)
    prokaryotes.show("prokaryotes, accuracy on `recent` rows", micro_f1, deeplocpro, recent)
    prokaryotes.show_calibration("prokaryotes")
    eukaryotes = Comparison(data, work, "eukaryotes", EUKARYOTE_LOCATIONS, "location")
    eukaryotes.show("eukaryotes, micro-F1", micro_f1)
    eukaryotes.show("eukaryotes, macro-F1", macro_f1)
    eukaryotes.show_calibration("eukaryotes")
    atlas = Comparison(data, work, "human_protein_atlas", ATLAS_LOCATIONS, "location")
    deeploc = flags(
        column(peer_rows(data, "deeploc2_human_protein_atlas", atlas.rows), "location"), ATLAS_LOCATIONS
    )
    atlas.show("Human Protein Atlas, micro-F1; peer: DeepLoc 2.0", micro_f1, deeploc)
    atlas.show("Human Protein Atlas, macro-F1", macro_f1, deeploc)

    ecoli = [data / "genomes/ecoli_k12_refseq" / name for name in ("annotation.gff3.gz", "genome.fa.gz")]
    timings = [
        Timing(*kept(work / f"ecoli{mode}.json", partial(timed, [COMMAND, *ecoli, "--threads", 2, *options])))
        for mode, options in MODES.items()
    ]
    print(f"\n{HEADER}\n{timings[-1].row('E. coli K-12 with `--accurate`, on two threads')}")

    psortb = np.zeros_like(deeplocpro)
    recent_rows = [row for row in prokaryotes.rows if row["recent"] == "1"]
    psortb[recent] = flags(column(peer_rows(data, "psortb", recent_rows), "location"), PROKARYOTE_LOCATIONS)
    human_seconds = [seconds * HUMAN_PROTEINS / len(atlas.rows) for seconds in atlas.cpu_seconds]
    panels = {
        ("Prokaryotes", "CPU seconds for E. coli K-12", "accuracy on recent rows"): prokaryotes.points(
            share_right,
            [timing.cpu_seconds for timing in timings],
            {"PSORTb": psortb, "DeepLocPro": deeplocpro},
            recent,
        ),
        (
            "Human Protein Atlas",
            f"CPU seconds, scaled to {HUMAN_PROTEINS:,} proteins",
            "micro-F1",
        ): atlas.points(micro_f1, human_seconds, {"DeepLoc 2.0": deeploc}),
    }
    draw(panels, plot)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
