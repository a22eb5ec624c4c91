"""Adds a protein's results to the lines of a UniProt entry, each in its proper place."""

import re
import textwrap
from collections.abc import Iterable

from ..locations import terms
from ..qualifiers import one_line, result_text
from ..records import Protein, Span, Topology
from ..submission import MARK

EVIDENCE = f"ECO:0000256|SAM:{MARK}"
LINE_WIDTH = 80

_CODES_AFTER = {
    "CC": ("DR", "PE", "KW", "FT", "SQ"),
    "DR": ("PE", "KW", "FT", "SQ"),
    "KW": ("FT", "SQ"),
    "FT": ("SQ",),
}
_TOPICS_BEFORE_LOCATION = (
    *("FUNCTION", "CATALYTIC ACTIVITY", "COFACTOR", "ACTIVITY REGULATION", "ENZYME REGULATION"),
    *("BIOPHYSICOCHEMICAL PROPERTIES", "PATHWAY", "SUBUNIT", "INTERACTION"),
)
_TOPICS_AFTER_MISCELLANEOUS = ("SIMILARITY", "CAUTION", "SEQUENCE CAUTION", "WEB RESOURCE")
_FEATURES_BEFORE_SIGNAL = ("INIT_MET",)
_FEATURES_BEFORE_TRANSMEM = ("INIT_MET", "SIGNAL", "TRANSIT", "PROPEP", "CHAIN", "PEPTIDE", "TOPO_DOM")
_KEYWORDS = {
    "Cell inner membrane": ("Cell inner membrane", "Cell membrane", "Membrane"),
    "Cell membrane": ("Cell membrane", "Membrane"),
    "Cell outer membrane": ("Cell outer membrane", "Membrane"),
    "Secreted, cell wall": ("Cell wall", "Secreted"),
}
_FEATURE = re.compile(r"FT   (\w+) +[<?]?(\d*)(?:\.\.| +)?[>?]?(\d*)")


def wrapped(code: str, text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        " ".join(one_line(text).split()),
        LINE_WIDTH,
        initial_indent=f"{code}   ",
        subsequent_indent=f"{code}   {indent}",
        break_on_hyphens=False,
    )


def with_results(lines: list[str], protein: Protein) -> list[str]:
    """What the entry already has, it keeps, and is not given again. Lines have no line ending."""
    lines = list(lines)
    keywords: list[str] = []
    topology = _add_features(lines, protein.topology or Topology(), keywords)
    if (
        protein.call
        and protein.call.locations
        and not any(_topic(line) == "SUBCELLULAR LOCATION" for line in lines)
    ):
        _add_location(lines, protein, topology, keywords)
    if protein.results and not any(line.startswith(f"CC   -!- MISCELLANEOUS: {MARK}") for line in lines):
        results = "; ".join(f"subloc_{name}={result_text(value)}" for name, value in protein.results.items())
        comment = wrapped("CC", f"-!- MISCELLANEOUS: {MARK} results: {results}. {{{EVIDENCE}}}.", "    ")
        later = (i for i, line in enumerate(lines) if _topic(line) in _TOPICS_AFTER_MISCELLANEOUS)
        _insert(lines, next(later, _comments_end(lines)), comment)
    _add_keywords(lines, keywords)
    return lines


def _topic(line: str) -> str:
    return line[9:].partition(":")[0] if line.startswith("CC   -!- ") else ""


def _section_end(lines: list[str], code: str) -> int:
    return next(index for index, line in enumerate(lines) if line.startswith(_CODES_AFTER[code]))


def _comments_end(lines: list[str]) -> int:
    copyright_block = (index for index, line in enumerate(lines) if line.startswith("CC   -----"))
    return next(copyright_block, _section_end(lines, "CC"))


def _insert(lines: list[str], index: int, added: Iterable[str]) -> None:
    lines[index:index] = added


def _add_location(lines: list[str], protein: Protein, topology: Topology, keywords: list[str]) -> None:
    assert protein.call
    crossings = len(topology.helices) + len(topology.strands)
    passes = (
        f"; {'Multi' if crossings > 1 else 'Single'}-pass membrane protein {{{EVIDENCE}}}"
        if crossings
        else ""
    )
    places = []
    for location in protein.call.locations:
        known = terms((location,), protein.organism)
        place = known[0].uniprot if known else location.replace("_", " ").capitalize()
        is_soluble = location in ("cytoplasm", "periplasm", "secreted", "cell_wall")
        places.append(f"{place} {{{EVIDENCE}}}{'' if is_soluble else passes}.")
        for term in known:
            keywords += _KEYWORDS.get(place, (place,))
            _add_go_reference(lines, f"DR   GO; {term.go_id}; C:{term.go_name}; IEA:{MARK}.")
    reason = f", {protein.call.reason}" if protein.call.reason else ""
    note = f"Note=Confidence {protein.call.confidence:.2f}{reason}. {{{EVIDENCE}}}."
    later = (i for i, line in enumerate(lines) if _topic(line) not in ("", *_TOPICS_BEFORE_LOCATION))
    comment = wrapped("CC", " ".join(["-!- SUBCELLULAR LOCATION:", *places, note]), "    ")
    _insert(lines, next(later, _comments_end(lines)), comment)


def _add_go_reference(lines: list[str], reference: str) -> None:
    existing = [index for index, line in enumerate(lines) if line.startswith("DR   GO; ")]
    if not any(lines[index][:19] == reference[:19] for index in existing):
        later = (index for index in existing if "; C:" not in lines[index])
        lines.insert(next(later, existing[-1] + 1 if existing else _section_end(lines, "DR")), reference)


def _add_features(lines: list[str], topology: Topology, keywords: list[str]) -> Topology:
    """Returns the crossings that it added."""
    features = [match for line in lines if (match := _FEATURE.match(line))]
    kinds = {feature[1] for feature in features}
    taken = [
        (int(feature[2] or 1), int(feature[3] or feature[2] or 1))
        for feature in features
        if feature[1] in ("SIGNAL", "TRANSIT", "TRANSMEM", "INTRAMEM")
    ]
    # Before 2019 the two ends stood in columns of their own.
    old_layout = any(feature.string[13:21].strip() for feature in features)

    def add(kind: str, spans: Iterable[Span], note: str, preceding: tuple[str, ...]) -> tuple[Span, ...]:
        free = tuple((a, b) for a, b in spans if all(b < start or end < a for start, end in taken))
        if kind in kinds or not free:
            return ()
        later = (
            i for i, line in enumerate(lines) if (match := _FEATURE.match(line)) and match[1] not in preceding
        )
        added = [line for span in free for line in _feature_lines(kind, span, note, old_layout)]
        _insert(lines, next(later, _section_end(lines, "FT")), added)
        return free

    signal_note = {"tat": "Tat-type signal", "lipoprotein": "Lipoprotein signal"}.get(
        topology.signal_type, ""
    )
    if topology.signal_peptide and add(
        "SIGNAL", [topology.signal_peptide], signal_note, _FEATURES_BEFORE_SIGNAL
    ):
        keywords += ["Signal", "Lipoprotein"] if topology.signal_type == "lipoprotein" else ["Signal"]
    if helices := add("TRANSMEM", topology.helices, "Helical", _FEATURES_BEFORE_TRANSMEM):
        keywords += ["Membrane", "Transmembrane", "Transmembrane helix"]
    if strands := add("TRANSMEM", topology.strands, "Beta stranded", _FEATURES_BEFORE_TRANSMEM):
        keywords += ["Membrane", "Transmembrane", "Transmembrane beta strand"]
    return Topology(helices=helices, strands=strands)


def _feature_lines(kind: str, span: Span, note: str, old_layout: bool) -> list[str]:
    if old_layout:
        head = f"FT   {kind:<8} {span[0]:>6} {span[1]:>6}       "
        evidence = f"{{{EVIDENCE}}}."
        return [f"{head}{note}.", "FT".ljust(len(head)) + evidence] if note else [head + evidence]
    qualifiers = [f'/note="{note}"'] * bool(note) + [f'/evidence="{EVIDENCE}"']
    return [f"FT   {kind:<16}{span[0]}..{span[1]}", *("FT".ljust(21) + text for text in qualifiers)]


def _add_keywords(lines: list[str], keywords: list[str]) -> None:
    places = [index for index, line in enumerate(lines) if line.startswith("KW   ")]
    text = ""
    for index in places:
        text += ("" if text.endswith("-") else " ") + lines[index][5:].strip()
    items = [item.strip() for item in text.removesuffix(".").split(";") if item.strip()]
    present = {item.partition(" {")[0] for item in items}
    if not (missing := set(keywords) - present):
        return
    items += [f"{keyword} {{{EVIDENCE}}}" for keyword in missing]
    items.sort(key=lambda item: item.partition(" {")[0].lower())
    rows = [""]
    for item in [*(f"{item};" for item in items[:-1]), f"{items[-1]}."]:
        # A keyword stays on one line if it can.
        if rows[-1] and len(f"KW   {rows[-1]} {item}") > LINE_WIDTH:
            rows.append("")
        rows[-1] = f"{rows[-1]} {item}".strip()
    lines[:] = [line for line in lines if not line.startswith("KW   ")]
    _insert(lines, _section_end(lines, "KW"), [line for row in rows for line in wrapped("KW", row)])
