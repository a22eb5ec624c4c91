"""Counts by location, as MultiQC's custom content."""

import json
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from ..writer import Writer


def multiqc_json(counts_by_sample: Mapping[str, Mapping[str, int]]) -> str:
    content = {
        "id": "subloc_annotate",
        "section_name": "Subcellular locations",
        "description": "predicted by subloc-annotate. A protein counts in each of its locations.",
        "plot_type": "bargraph",
        "pconfig": {"id": "subloc_annotate_plot", "title": "subloc-annotate: locations", "ylab": "Proteins"},
        "data": counts_by_sample,
    }
    return json.dumps(content, indent=1) + "\n"


class MultiqcWriter(Writer):
    def closing(self) -> Iterable[str]:
        summary = self.run.summary
        return [multiqc_json({PurePath(summary.name).name: dict(summary.locations.most_common())})]
