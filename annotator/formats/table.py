"""The tab-separated table."""

import csv
import io
import re
from collections.abc import Iterable

from ..qualifiers import TABLE_COLUMNS, called, one_line, ranges, result_text
from ..records import Protein, Topology
from ..writer import Writer

_NO_TOPOLOGY = Topology()
_FORMULA = re.compile(r"\s*[=+@-].")


def inert(text: str) -> str:
    """Text that stays in its cell, and that a spreadsheet does not run as a formula."""
    return "'" * bool(_FORMULA.match(text)) + one_line(text)


def delimited(cells: Iterable[object], delimiter: str = "\t") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return line.getvalue()


class TableWriter(Writer):
    def opening(self) -> str:
        return delimited(
            [*TABLE_COLUMNS, *self.run.result_names, *(f"p_{name}" for name in self.run.locations)]
        )

    def entry(self, protein: Protein) -> str:
        call, locus, topology = protein.call, protein.locus, protein.topology or _NO_TOPOLOGY
        cells: dict[str, object] = {
            "id": inert(protein.id),
            "status": protein.status,
            "organism": protein.organism,
            "signal_peptide": ",".join(ranges([topology.signal_peptide])),
            "signal_type": topology.signal_type,
            "tm_helices": ",".join(ranges(topology.helices)),
            "tm_strands": ",".join(ranges(topology.strands)),
            "n_terminus": topology.n_terminus,
            "length": len(protein.sequence) or "",
            "trimmed": protein.trimmed,
            "locus_tag": inert(protein.locus_tag),
            "gene": inert(protein.gene),
            "product": inert(protein.product),
        }
        if locus:
            cells.update(
                contig=inert(locus.contig), start=locus.start, end=locus.end, strand=inert(locus.strand)
            )
        if call:
            cells.update(
                location=",".join(called(call)),
                best_location=call.best_location,
                confidence=f"{call.confidence:.4f}",
                reliability=call.reliability,
                reason=inert(call.reason),
            )
        results = [protein.results.get(name, "") for name in self.run.result_names]
        return delimited(
            [cells.get(column, "") for column in TABLE_COLUMNS]
            + [inert(value) if isinstance(value, str) else result_text(value) for value in results]
            + [f"{call.probabilities.get(name, 0):.4f}" if call else "" for name in self.run.locations]
        )
