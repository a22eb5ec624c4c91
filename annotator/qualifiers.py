"""A protein's results as text, shared by the writers so that a new result reaches them all."""

import re
from collections.abc import Iterable

from .locations import terms
from .records import UNKNOWN, Call, Protein, ResultValue, Span, Status

Qualifiers = dict[str, list[str]]

OWN_NAME_PATTERN = r"subloc(?:_\w+)?"

TABLE_COLUMNS = (
    *("id", "status", "organism", "location", "best_location", "confidence", "reliability"),
    *(
        "signal_peptide",
        "signal_type",
        "tm_helices",
        "tm_strands",
        "n_terminus",
        "reason",
        "length",
        "trimmed",
    ),
    *("contig", "start", "end", "strand", "locus_tag", "gene", "product"),
)


def is_reserved(result_name: str) -> bool:
    return result_name in (*TABLE_COLUMNS, "go", "signal") or result_name.startswith("p_")


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text)


def ranges(spans: Iterable[Span | None]) -> list[str]:
    return [f"{span[0]}-{span[1]}" for span in spans if span]


def called(call: Call) -> list[str]:
    return list(call.locations) or [UNKNOWN]


def result_text(value: ResultValue) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def qualifiers(protein: Protein) -> Qualifiers:
    values: Qualifiers = {}
    if call := protein.call:
        values["subloc"] = called(call)
        values["subloc_confidence"] = [f"{call.confidence:.2f}"]
        values["subloc_go"] = [term.go_id for term in terms(call.locations, protein.organism)]
        values["subloc_reason"] = [call.reason]
    if topology := protein.topology:
        values["subloc_signal"] = ranges([topology.signal_peptide])
        values["subloc_signal_type"] = [topology.signal_type]
        values["subloc_tm_helices"] = ranges(topology.helices)
        values["subloc_tm_strands"] = ranges(topology.strands)
        values["subloc_n_terminus"] = [topology.n_terminus]
    if protein.status != Status.OK:
        values["subloc_status"] = [protein.status.value]
    values |= {f"subloc_{name}": [result_text(value)] for name, value in protein.results.items()}
    return {name: texts for name, texts in values.items() if any(texts)}
