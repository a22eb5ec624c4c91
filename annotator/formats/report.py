"""The HTML report: one file that holds its data, style and script, and may load nothing else."""

import json
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from string import Template

from ..qualifiers import called, result_text
from ..records import Protein, Topology
from ..summary import SKIP_REASONS
from ..writer import Run, Writer

SCRIPTS = ("elements.js", "cell.js", "charts.js", "detail.js", "table.js", "page.js")
FIELDS = (
    *("id", "gene", "product", "status", "organism", "length", "place", "locations", "best", "confidence"),
    *("probabilities", "reason", "signal", "signalType", "helices", "strands", "nTerminus", "results"),
)


def _json(value: object) -> str:
    """With `<` escaped, no text can close the element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (files(__package__) / "report_page" / name).read_text(encoding="utf-8")


class ReportWriter(Writer):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._script = "\n".join(map(_asset, SCRIPTS))
        self._before, self._after = map(Template, _asset("page.html").split("$proteins"))
        self._separator = ""

    def opening(self) -> str:
        digest = b64encode(sha256(self._script.encode()).digest()).decode()
        return self._before.substitute(style=_asset("page.css"), script_digest=digest)

    def entry(self, protein: Protein) -> str:
        call, locus, topology = protein.call, protein.locus, protein.topology or Topology()
        row = [
            *(
                protein.id,
                protein.gene or protein.locus_tag,
                protein.product,
                protein.status,
                protein.organism,
            ),
            len(protein.sequence),
            f"{locus.contig}:{locus.start}-{locus.end} ({locus.strand})" if locus else "",
            called(call) if call else [],
            call.best_location if call else "",
            round(call.confidence, 4) if call else None,
            [_rounded(call.probabilities.get(name)) for name in self.run.locations] if call else [],
            call.reason if call else "",
            *(
                topology.signal_peptide,
                topology.signal_type,
                topology.helices,
                topology.strands,
                topology.n_terminus,
            ),
            {name: result_text(value) for name, value in protein.results.items()},
        ]
        separator, self._separator = self._separator, ",\n"
        return separator + _json(row)

    def closing(self) -> Iterable[str]:
        summary = self.run.summary
        facts = {
            "name": PurePath(summary.name).name,
            "provenance": self.run.provenance,
            "notes": summary.notes,
            "fields": FIELDS,
            "locations": self.run.locations,
            "skipReasons": SKIP_REASONS,
        }
        return [self._after.substitute(facts=_json(facts), script=self._script)]


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 3)
