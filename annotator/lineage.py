"""The kind of organism that a stated lineage means. Gram type stands for one membrane or two."""

import re
from dataclasses import replace
from functools import lru_cache

from .records import Protein, Status

VIRUS = "virus"

# Old and current names, of phyla and of the classes that differ from their phylum.
_ONE_MEMBRANE = """
    Bacillota Firmicutes Actinomycetota Actinobacteria Actinobacteriota Mycoplasmatota Tenericutes Mollicutes
    Chloroflexota Chloroflexi Thermomicrobiota Patescibacteria Patescibacteriota Minisyncoccota
    Saccharibacteria Saccharimonadota
"""
_TWO_MEMBRANES = """
    Pseudomonadati Pseudomonadota Proteobacteria Campylobacterota Thermodesulfobacteriota
    Desulfobacterota Myxococcota Bdellovibrionota Bacteroidota Bacteroidetes Chlorobiota Chlorobi Chlamydiota
    Chlamydiae Planctomycetota Planctomycetes Verrucomicrobiota Verrucomicrobia Lentisphaerota Lentisphaerae
    Spirochaetota Spirochaetes Cyanobacteriota Cyanobacteria Deinococcota Deinococcus-Thermus Fusobacteriota
    Fusobacteria Aquificota Aquificae Thermotogota Thermotogae Synergistota Synergistetes Acidobacteriota
    Acidobacteria Nitrospirota Nitrospirae Deferribacterota Deferribacteres Dictyoglomota Dictyoglomi
    Elusimicrobiota Elusimicrobia Fibrobacterota Fibrobacteres Gemmatimonadota Gemmatimonadetes Armatimonadota
    Armatimonadetes Chrysiogenota Chrysiogenetes Ignavibacteriota Ignavibacteriae Thermodesulfobacteria
    Negativicutes Veillonellaceae Acidaminococcaceae Halanaerobiales Limnochordia
"""
_ORGANISMS = {
    **dict.fromkeys(_ONE_MEMBRANE.split(), "gram-positive"),
    **dict.fromkeys(_TWO_MEMBRANES.split(), "gram-negative"),
    "Archaea": "archaea",
    "Eukaryota": "eukaryote",
    "Metazoa": "animal",
    "Fungi": "fungus",
    "Viridiplantae": "plant",
    "Viruses": VIRUS,
}
_TAYLOR = {
    "gram-positive": "Actinobacteri|Actinomycetota|Deinococc|Firmicutes|Bacillota|Planctomycet|Thermotog",
    "gram-negative": "Chlamydi|Verrucomicrobi|Cyanobacteri|Chloroflex|Fusobacteri|Nitrospir|Proteobacteria"
    "|Pseudomonadota|Spirochaet|Chlorobi|Bacteroid",
}


@lru_cache(1024)
def organism_of(lineage: tuple[str, ...]) -> str:
    """The narrowest known rank decides. Empty where the lineage does not tell."""
    names = [name.removeprefix("Candidatus ") for name in lineage]
    return next((_ORGANISMS[name] for name in reversed(names) if name in _ORGANISMS), "")


def classified(protein: Protein) -> Protein:
    organism = organism_of(protein.taxon.lineage)
    if organism == VIRUS:
        return replace(protein, status=Status.VIRAL) if protein.predictable else protein
    return replace(protein, organism=organism) if organism else protein


def taylor_gram_type(protein: Protein) -> Protein:
    """The list of Taylor et al. (2006), which misfiles some phyla. For replication only."""
    lineage = " ".join(protein.taxon.lineage)
    if not lineage.startswith("Bacteria"):
        return protein
    return replace(
        protein, organism=next((name for name, stems in _TAYLOR.items() if re.search(stems, lineage)), "")
    )
