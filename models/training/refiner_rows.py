"""Chooses the curated rows that are worth a large language model's time."""

from collections import Counter

import numpy as np

from ..locator import domain_of
from .corpus import Entry
from .homology import Homology

ROWS_PER_FAMILY = 3
COMMON_SHARE = 0.2  # of a domain's rows; every row of a rarer location is kept


def refiner_rows(corpus: list[Entry], homology: Homology) -> tuple[list[int], list[int]]:
    """The validation rows, and training rows with the large families of common locations thinned."""
    curated = [i for i in homology.training if corpus[i].locations]
    domains = Counter(domain_of(str(corpus[i].organism)) for i in curated)
    labels = Counter(
        (domain_of(str(corpus[i].organism)), name) for i in curated for name in corpus[i].locations
    )

    def is_common(entry: Entry) -> bool:
        domain = domain_of(str(entry.organism))
        shares = (labels[domain, name] / domains[domain] for name in entry.locations)
        return not entry.recent and min(shares) > COMMON_SHARE

    random = np.random.default_rng(0)
    kept = [
        i
        for i in curated
        if not is_common(corpus[i]) or random.random() * homology.family_size[i] < ROWS_PER_FAMILY
    ]
    return [i for i in homology.validation if corpus[i].locations], random.permutation(kept).tolist()


def row_weights(rows: list[int], homology: Homology) -> list[float]:
    return [homology.family_size[row] ** -0.25 for row in rows]
