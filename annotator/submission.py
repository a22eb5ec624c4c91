"""The qualifiers that NCBI accepts in a submission, written so that they can be told from a publisher's."""

import re
from collections.abc import Iterator

from .locations import terms
from .qualifiers import Qualifiers, one_line, ranges, result_text
from .records import Protein
from .version import VERSION

MARK = "subloc-annotate"
INFERENCE = f"ab initio prediction:{MARK}:"


def findings(protein: Protein) -> list[str]:
    """Everything but the location, as phrases."""
    phrases = []
    if topology := protein.topology:
        for name, spans in (
            (f"{topology.signal_type} signal peptide", ranges([topology.signal_peptide])),
            ("transmembrane helices", ranges(topology.helices)),
            ("transmembrane strands", ranges(topology.strands)),
        ):
            if spans:
                phrases.append(f"{name} {' '.join(spans)}")
    return phrases + [f"{name} {result_text(value)}" for name, value in protein.results.items()]


def submission_qualifiers(protein: Protein, existing: Qualifiers, note_key: str) -> Qualifiers:
    """The note names each GO term that is added, which is how a later run knows to take it out."""
    stated = ",".join(existing.get("go_component") or existing.get("GO_component", ()))
    places, components = [], []
    for location in protein.call.locations if protein.call else ():
        places.append(location.replace("_", " "))
        for term in terms((location,), protein.organism):
            if (number := term.go_id.removeprefix("GO:")) not in stated:
                places[-1] += f" ({term.go_id})"
                components.append(f"{term.go_name}|{number}||IEA")
    phrases = ([f"location {' and '.join(places)}"] if places else []) + findings(protein)
    if not phrases:
        return {}
    notes = [" ".join(f"{MARK} predicts {one_line(phrase)}".replace('"', "'").split()) for phrase in phrases]
    values = {note_key: notes, "inference": [INFERENCE + VERSION], "go_component": components}
    return {name: texts for name, texts in values.items() if texts}


def own_submission_values(attributes: Qualifiers) -> Iterator[tuple[str, str]]:
    notes = [
        (key, note)
        for key in ("Note", "note")
        for note in attributes.get(key, ())
        if note.startswith(f"{MARK} predicts ")
    ]
    numbers = {
        number
        for _, note in notes
        if "predicts location " in note
        for number in re.findall(r"GO:(\d+)", note)
    }
    yield from reversed(notes)
    yield from (
        ("inference", value) for value in attributes.get("inference", ()) if value.startswith(INFERENCE)
    )
    for value in reversed(attributes.get("go_component", ())):
        if any(value.endswith(f"|{number}||IEA") for number in numbers):
            yield "go_component", value
