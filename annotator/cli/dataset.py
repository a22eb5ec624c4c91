"""`subloc-models dataset`: a labelled table from a UniProt flat file."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable

from subloc.models.encoding import AMINO_ACIDS
from subloc.models.labelled import Labelled
from subloc.models.redundancy import without_redundancy

from ..errors import InputError
from ..formats.recognition import recognise
from ..formats.table import delimited, inert
from ..formats.uniprot import entry_protein, is_fragment, whole_entries
from ..formats.uniprot_locations import StatedLocations, stated_locations
from ..inputs import display_name, open_source, read_chunks
from ..lineage import taylor_gram_type
from ..outputs import check_destinations, whole_files, writing
from ..records import Protein, Status

Test = Callable[[list[str], Protein, StatedLocations], bool]


def _filters(arguments: argparse.Namespace) -> dict[str, Test]:
    """In order: an entry counts under the first that removes it."""
    always: dict[str, Test] = {
        "no location": lambda lines, protein, stated: not stated.names,
        "viral": lambda lines, protein, stated: protein.status == Status.VIRAL,
        "organism not known": lambda lines, protein, stated: not protein.organism,
        "fragment": lambda lines, protein, stated: is_fragment(lines),
        "ambiguous residues": lambda lines, protein, stated: (
            not (protein.predictable and set(protein.sequence) <= set(AMINO_ACIDS))
        ),
        "uncertain location": lambda lines, protein, stated: stated.uncertain,
    }
    if arguments.no_plants:
        always["plant"] = lambda lines, protein, stated: protein.organism == "plant"
    if arguments.no_membrane:
        always["membrane protein"] = lambda lines, protein, stated: stated.transmembrane
    if arguments.single_location:
        always["several locations"] = lambda lines, protein, stated: len(stated.names) > 1
    return always


def build_dataset(arguments: argparse.Namespace) -> None:
    check_destinations([arguments.output], [arguments.entries])
    filters, rows = _filters(arguments), []
    removed = Counter(dict.fromkeys(filters, 0))
    with open_source(display_name(arguments.entries), read_chunks(arguments.entries)) as source:
        if recognise(source.name, source.rewound()) != "uniprot":
            raise InputError(f"{source.name}: not a UniProt flat file")
        for lines in whole_entries(source):
            protein, stated = entry_protein(lines), stated_locations(lines)
            if arguments.taylor_gram_types:
                protein = taylor_gram_type(protein)
            if reason := next((name for name, test in filters.items() if test(lines, protein, stated)), None):
                removed[reason] += 1
            else:
                rows.append(
                    Labelled(
                        protein.id, protein.sequence, protein.organism, stated.names, "", stated.transmembrane
                    )
                )
    kept = without_redundancy(rows)
    removed["over 90% identical"] = len(rows) - len(kept)
    with whole_files([arguments.output]) as (stream,), writing(arguments.output):
        stream.write(delimited(["id", "organism", "location", "membrane", "sequence"]))
        for row in kept:
            stream.write(
                delimited(
                    [inert(row.id), row.organism, ",".join(row.locations), int(row.membrane), row.sequence]
                )
            )
    print(
        f"{source.name}: {removed.total() + len(kept):,} entries, {len(kept):,} kept. Removed:",
        file=sys.stderr,
    )
    for reason, count in removed.items():
        print(f"  {reason:<22}{count:>9,}", file=sys.stderr)
