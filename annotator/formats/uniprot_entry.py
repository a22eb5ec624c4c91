"""Writes a new TrEMBL-style entry for a protein from any input."""

import re

from Bio.SeqUtils.CheckSum import crc64

from ..records import Protein, Status
from ..submission import MARK
from ..version import RELEASE_DATE
from ..writer import Run, Writer
from .uniprot_lines import with_results, wrapped

ACCESSION_PREFIX = "LOCAL-"  # no real accession has a hyphen after letters
UNIDENTIFIED_TAXON = "32644"

# Average residue masses as UniProt uses them; Biopython's differ enough to change the rounded sum.
_WATER = 18.01524
_MASSES = {
    **{"A": 71.0788, "C": 103.1388, "D": 115.0886, "E": 129.1155, "F": 147.1766, "G": 57.0519, "H": 137.1411},
    **{
        "I": 113.1594,
        "K": 128.1741,
        "L": 113.1594,
        "M": 131.1926,
        "N": 114.1038,
        "P": 97.1167,
        "Q": 128.1307,
    },
    **{"R": 156.1875, "S": 87.0782, "T": 101.1051, "V": 99.1326, "W": 186.2132, "Y": 163.1760},
    **{"B": 114.6532, "J": 113.1594, "O": 237.3018, "U": 150.0388, "X": 111.3306, "Z": 128.7473},
}
_LINEAGES = {
    "gram-negative": ("Bacteria",),
    "gram-positive": ("Bacteria",),
    "archaea": ("Archaea",),
    "animal": ("Eukaryota", "Metazoa"),
    "fungus": ("Eukaryota", "Fungi"),
    "plant": ("Eukaryota", "Viridiplantae"),
    "eukaryote": ("Eukaryota",),
}


def sequence_lines(sequence: str) -> list[str]:
    mass = round(_WATER + sum(mass * sequence.count(residue) for residue, mass in _MASSES.items()))
    blocks = [sequence[start : start + 10] for start in range(0, len(sequence), 10)]
    return [
        f"SQ   SEQUENCE   {len(sequence)} AA;  {mass} MW;  {crc64(sequence).removeprefix('CRC-')} CRC64;",
        *("     " + " ".join(blocks[start : start + 6]) for start in range(0, len(blocks), 6)),
    ]


def _field(text: str) -> str:
    """Semicolons end a field, and braces hold evidence."""
    return text.translate(str.maketrans(";{}", ",()")).strip()


class UniprotWriter(Writer):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._count = 0

    def entry(self, protein: Protein) -> str:
        if not protein.sequence:
            return ""
        self._count += 1
        length, taxon = len(protein.sequence), protein.taxon
        open_ends = [1] * (not protein.start_complete) + [length] * (not protein.end_complete)
        genes = [("Name", protein.gene), ("ORFNames", protein.locus_tag)]
        guessed = () if protein.organism_probabilities else _LINEAGES.get(protein.organism)
        name = re.sub(r"[\s;]", "_", protein.id)
        lines = [
            f"ID   {name:<23} Unreviewed; {length:>9} AA.",
            f"AC   {ACCESSION_PREFIX}{self._count:06};",
            f"DT   {RELEASE_DATE}, integrated into {MARK}.",
            f"DT   {RELEASE_DATE}, sequence version 1.",
            f"DT   {RELEASE_DATE}, entry version 1.",
            *wrapped(
                "DE", f"SubName: Full={_field(protein.product) or 'Uncharacterized protein'};", "         "
            ),
            *["DE   Flags: Fragment;"] * (bool(open_ends) or protein.status == Status.PARTIAL),
            *wrapped("GN", " ".join(f"{key}={_field(value)};" for key, value in genes if value)),
            *wrapped("OS", f"{taxon.name.removesuffix('.') or 'unidentified'}."),
            *[f"OG   {protein.organelle.capitalize()}."] * bool(protein.organelle),
            *wrapped(
                "OC", "; ".join([*filter(None, taxon.lineage)] or guessed or ["unclassified entries"]) + "."
            ),
            f"OX   NCBI_TaxID={taxon.ncbi_id or UNIDENTIFIED_TAXON};",
            *[f"CC   -!- CAUTION: No location was predicted: {protein.status}."] * (not protein.predictable),
            "PE   4: Predicted;",
            *(f"FT   NON_TER         {position}" for position in open_ends),
            *sequence_lines(protein.sequence),
            "//",
        ]
        return "\n".join(with_results(lines, protein)) + "\n"
