"""The three columns that `funannotate annotate -a` reads."""

from ..qualifiers import one_line
from ..records import Protein
from ..submission import MARK, findings
from ..writer import Writer


class FunannotateWriter(Writer):
    def entry(self, protein: Protein) -> str:
        phrases = findings(protein)
        if (call := protein.call) and call.locations:
            phrases.insert(0, f"location {' and '.join(call.locations)} (confidence {call.confidence:.2f})")
        transcript = one_line((protein.locus and protein.locus.transcript_id) or protein.id)
        return "".join(f"{transcript}\tnote\t{MARK}:{one_line(phrase)}\n" for phrase in phrases)
