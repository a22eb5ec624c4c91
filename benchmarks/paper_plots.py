"""One figure with a panel for each of the papers' curves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

Table = list[list[object]]
# By the panel's title and x label, then by the line's group and protocol.
Curves = dict[tuple[str, str], dict[tuple[str, str], tuple[Sequence[float | str], Sequence[float]]]]

PAPER, SEPARATED = "paper's protocol", "homology-separated"
LINE_STYLES = {PAPER: "o-", SEPARATED: "s--"}


def draw(curves: Curves, path: Path) -> None:
    figure = Figure((12, 3.8 * ((len(curves) + 1) // 2)), layout="constrained")
    for number, ((title, x_label), lines) in enumerate(curves.items(), 1):
        axes = figure.add_subplot((len(curves) + 1) // 2, 2, number)
        groups = list(dict.fromkeys(group for group, _ in lines))
        for (group, protocol), (x, y) in lines.items():
            style = LINE_STYLES.get(protocol, "*:")
            axes.plot(
                x,
                [100 * value for value in y],
                style,
                color=f"C{groups.index(group)}",
                label=f"{group}, {protocol}",
                markersize=4,
            )
        axes.set(title=title, xlabel=x_label, ylabel="accuracy (%)")
        axes.grid(alpha=0.3)
        axes.legend(fontsize=7)
    figure.savefig(path, dpi=80)
