"""The names that public vocabularies give to each location."""

from typing import NamedTuple


class Term(NamedTuple):
    uniprot: str
    go_id: str
    go_name: str


_TERMS = {
    "cytoplasm": Term("Cytoplasm", "GO:0005737", "cytoplasm"),
    "cell_membrane": Term("Cell membrane", "GO:0005886", "plasma membrane"),
    "periplasm": Term("Periplasm", "GO:0042597", "periplasmic space"),
    "outer_membrane": Term("Cell outer membrane", "GO:0009279", "cell outer membrane"),
    "cell_wall": Term("Secreted, cell wall", "GO:0005618", "cell wall"),
    "secreted": Term("Secreted", "GO:0005576", "extracellular region"),
    "nucleus": Term("Nucleus", "GO:0005634", "nucleus"),
    "mitochondrion": Term("Mitochondrion", "GO:0005739", "mitochondrion"),
    "plastid": Term("Plastid", "GO:0009536", "plastid"),
    "endoplasmic_reticulum": Term("Endoplasmic reticulum", "GO:0005783", "endoplasmic reticulum"),
    "golgi": Term("Golgi apparatus", "GO:0005794", "Golgi apparatus"),
    "lysosome_vacuole": Term("Vacuole", "GO:0005773", "vacuole"),
    "peroxisome": Term("Peroxisome", "GO:0005777", "peroxisome"),
    "membrane": Term("Membrane", "GO:0016020", "membrane"),
}
_ORGANISM_TERMS = {
    ("cell_membrane", "gram-negative"): _TERMS["cell_membrane"]._replace(uniprot="Cell inner membrane"),
    ("lysosome_vacuole", "animal"): Term("Lysosome", "GO:0005764", "lysosome"),
}


def terms(locations: tuple[str, ...], organism: str) -> list[Term]:
    """A location that a plugin made up has no public term."""
    return [_ORGANISM_TERMS.get((name, organism), _TERMS[name]) for name in locations if name in _TERMS]
