"""The organisms and locations that models speak of, in the order of their outputs."""

PROKARYOTES = ("gram-negative", "gram-positive", "archaea")
EUKARYOTES = ("animal", "fungus", "plant", "eukaryote")
ORGANISMS = PROKARYOTES + EUKARYOTES

PROKARYOTE_LOCATIONS = ("cytoplasm", "cell_membrane", "secreted", "cell_wall", "periplasm", "outer_membrane")
EUKARYOTE_LOCATIONS = (
    "cytoplasm",
    "cell_membrane",
    "secreted",
    "nucleus",
    "mitochondrion",
    "endoplasmic_reticulum",
    "golgi",
    "lysosome_vacuole",
    "peroxisome",
    "plastid",
)
LOCATIONS = tuple(dict.fromkeys(PROKARYOTE_LOCATIONS + EUKARYOTE_LOCATIONS))

# Each is a prefix of its domain's locations, so a slice of a model's output selects it.
COMPARTMENTS = {
    "gram-negative": PROKARYOTE_LOCATIONS,
    "gram-positive": PROKARYOTE_LOCATIONS[:4],
    "archaea": PROKARYOTE_LOCATIONS[:4],
    "animal": EUKARYOTE_LOCATIONS[:9],
    "fungus": EUKARYOTE_LOCATIONS[:9],
    "plant": EUKARYOTE_LOCATIONS,
    "eukaryote": EUKARYOTE_LOCATIONS,
}

SIGNAL_TYPES = ("sec", "lipoprotein", "tat")

# Columns of the per-residue output. The first five are exclusive states.
INSIDE, OUTSIDE, HELIX, STRAND, SIGNAL, CLEAVAGE = range(6)
STATE_COUNT = 5
