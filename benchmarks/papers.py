"""Reruns the two papers' experiments, and rewrites the tables and plots of docs/papers.md.

Needs the `plots` extra.
Usage: python benchmarks/papers.py DATA, where DATA holds `labelled/` and `peer_predictions/`.
"""

import sys
from pathlib import Path

from paper_bayes import bayes_tables
from paper_nnpsl import nnpsl_tables
from paper_plots import draw

from subloc.annotator.cli.labelled_tables import read_labelled

PAGE = Path(__file__).parent.parent / "docs/papers.md"


def markdown(rows: list[list[object]]) -> str:
    cells = [[f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in (cells[0], ["---"] * len(cells[0]), *cells[1:]))


def main(data: Path) -> None:
    paths = [data / "labelled" / f"{name}.tsv.gz" for name in ("prokaryotes", "eukaryotes")]
    train, test = read_labelled(paths, "train"), read_labelled(paths, "test")
    tables, curves = nnpsl_tables(train, test)
    tables |= bayes_tables(train, test, data / "peer_predictions/psortb.tsv.gz", curves)
    draw(curves, PAGE.with_name("papers.png"))
    page = PAGE.read_text()
    for name, rows in tables.items():
        before, marker, rest = page.partition(f"<!-- {name} -->")
        page = f"{before}{marker}\n\n{markdown(rows)}\n{rest[rest.index('<!-- end -->') :]}"
    PAGE.write_text(page)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
