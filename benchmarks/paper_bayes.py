"""The experiments of Taylor et al. (2006)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from paper_plots import PAPER, SEPARATED, Curves, Table

from subloc.annotator.cli.labelled_tables import read_guesses
from subloc.models.bayes import DEFAULT_VARIANT, REPRESENTATIONS, VARIANTS, WINDOWS, NaiveBayes, node_values
from subloc.models.labelled import Labelled, singly_located, stratified_folds
from subloc.models.locator import place_in
from subloc.models.training.naive_bayes import FOLDS, cross_validated
from subloc.models.training.paper_sets import BAYES_LOCATIONS, in_scope, paper_set

# The mean over the locations in the paper's Tables 1 and 2, in the order of VARIANTS.
PUBLISHED_MEANS = {
    "gram-positive": (36.9, 52.8, 62.6, 66.2, 81.4, 67.5,
                      20.2, 28.3, 32.7, 41.8, 46.4, 54.2, 62.3, 64.4, 67.8, 72.3, 80.0, 73.4),
    "gram-negative": (41.8, 52.2, 63.4, 72.7, 82.5, 76.1,
                      13.1, 17.5, 20.0, 26.1, 29.8, 30.2, 35.7, 44.6, 53.6, 62.8, 73.2, 69.9),
}  # fmt: skip
# Its Table 3: PSORTb, then the best variant, in the order of BAYES_LOCATIONS.
PUBLISHED_COMPARISON = {
    "gram-positive": ((91.5, 70.9), (96.4, 94.9), (70.4, 78.3)),
    "gram-negative": ((94.7, 92.0), (91.4, 84.7), (83.7, 70.8), (84.7, 80.0), (77.6, 86.1)),
}


def recalls(rows: Sequence[Labelled], calls: Sequence[str], names: Sequence[str]) -> list[float]:
    return [
        float(
            np.mean([call == name for row, call in zip(rows, calls, strict=True) if row.locations[0] == name])
        )
        for name in names
    ]


def bayes_tables(
    train: Sequence[Labelled], test: Sequence[Labelled], psortb_path: Path, curves: Curves
) -> dict[str, Table]:
    train, test = paper_set(train, "bayes"), in_scope(test, "bayes")
    psortb = read_guesses(psortb_path, [*train, *test])
    tables: dict[str, Table] = {
        "psortb": [
            [
                "Gram type",
                "location",
                "published: PSORTb, Bayes",
                f"{PAPER}: PSORTb, Bayes (rows)",
                f"{SEPARATED}: PSORTb, Bayes (rows)",
            ]
        ]
    }
    for gram, names in BAYES_LOCATIONS.items():
        own, labels = singly_located([row for row in train if row.organism == gram], names)
        held = [row for row in test if row.organism == gram]
        folds = stratified_folds(labels, FOLDS, np.random.default_rng(1))
        table: Table = [["variant", *names, "negative set", "mean", "published mean"]]
        means: dict[str, list[float]] = {
            PAPER: [],
            SEPARATED: [],
            "published": [mean / 100 for mean in PUBLISHED_MEANS[gram]],
        }
        for variant, published in zip(VARIANTS, PUBLISHED_MEANS[gram], strict=True):
            values = node_values([row.sequence for row in own], variant)
            classifier = NaiveBayes.fitted(variant, values, labels, len(names))
            crossed = [names[n] for n in cross_validated(variant, values, labels, folds).argmax(1)]
            results = [(own, crossed), (held, _calls(classifier, held, names))]
            columns = []
            for protocol, (rows, calls), pool in zip((PAPER, SEPARATED), results, (train, test), strict=True):
                opposite = [row for row in pool if row.organism != gram]
                answers = zip(opposite, _calls(classifier, opposite, names), strict=True)
                negative = np.mean(
                    [
                        place_in("gram-positive", row.locations[0]) == place_in("gram-positive", call)
                        for row, call in answers
                    ]
                )
                own_recalls = recalls(rows, calls, names)
                means[protocol].append(float(np.mean(own_recalls)))
                columns.append([*own_recalls, negative, means[protocol][-1]])
            table.append(
                [
                    variant,
                    *(f"{100 * a:.0f} / {100 * b:.0f}" for a, b in zip(*columns, strict=True)),
                    f"{published:.0f}",
                ]
            )
            if variant == DEFAULT_VARIANT:
                for name, pair in zip(names, PUBLISHED_COMPARISON[gram], strict=True):
                    cells = []
                    for rows, calls in results:
                        both = [
                            (psortb[r.id].best == name, c == name)
                            for r, c in zip(rows, calls, strict=True)
                            if r.id in psortb and r.locations[0] == name
                        ]
                        cells.append(
                            "{:.0f}, {:.0f} ({})".format(*100 * np.mean(both, 0), len(both)) if both else ""
                        )
                    tables["psortb"].append([gram, name, "{:.0f}, {:.0f}".format(*pair), *cells])
        tables[gram] = table
        for protocol, values_by_variant in means.items():
            for representation, line in zip(
                REPRESENTATIONS, np.reshape(values_by_variant, (3, -1)), strict=True
            ):
                curves[f"bayes: {gram}", "residues read"][representation, protocol] = (
                    list(WINDOWS),
                    line.tolist(),
                )
    return tables


def _calls(classifier: NaiveBayes, rows: Sequence[Labelled], names: Sequence[str]) -> list[str]:
    values = node_values([row.sequence for row in rows], classifier.variant, len(classifier.table))
    return [names[n] for n in classifier.log_likelihood(values).argmax(1)]
