"""The `transmembrane` stage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from subloc.annotator import Call, Context, Option, Protein, Topology
from subloc.models.analysis import Analysis
from subloc.models.model_folder import load_model
from subloc.models.vocabulary import EUKARYOTES

from .shared_model import MODEL, ModelStage, as_input_errors


class TransmembraneStage(ModelStage):
    """Finds signal peptides, transmembrane helices and barrel strands."""

    options = (
        Option(
            "transmembrane",
            None,
            "annotate: report segments; exclude: also call such proteins `membrane`; off: skip; "
            "auto is exclude with nnpsl, else annotate",
            choices=("annotate", "exclude", "off"),
        ),
        MODEL,
    )
    follows = ("organism",)
    provides = ("topology",)

    @classmethod
    def settled(cls, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        if settings["transmembrane"]:
            return settings
        with as_input_errors():
            knows_membranes = load_model(settings["model"]).kind != "nnpsl"
        return {**settings, "transmembrane": "annotate" if knows_membranes else "exclude"}

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._helical = self._barrels = self._signals = 0

    def foresee(self, proteins: Sequence[Protein]) -> None:
        if self.settings["transmembrane"] != "off":
            self.read_ahead.start((protein.sequence, protein.start_complete) for protein in proteins)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        if self.settings["transmembrane"] == "off":
            return proteins
        analyses = self.analyse([(protein.sequence, protein.start_complete) for protein in proteins])
        return list(map(self._mapped, proteins, analyses))

    def _mapped(self, protein: Protein, analysis: Analysis) -> Protein:
        signal_length, signal_type, helices, strands, starts_inside, certainty = analysis.segments
        if signal_length and protein.organism in EUKARYOTES:
            signal_type = "sec"  # their secretory pathway has no other
        n_terminus = ("in" if starts_inside else "out") if helices or strands else ""
        topology = Topology(
            (1, signal_length) if signal_length else None, signal_type, helices, strands, n_terminus
        )
        self._helical += bool(helices)
        self._barrels += bool(strands)
        self._signals += bool(signal_length)
        if n_terminus and self.settings["transmembrane"] == "exclude":
            call = Call.of(("membrane",), {"membrane": certainty}, "has transmembrane segments")
            return replace(protein, topology=topology, call=call)
        return replace(protein, topology=topology)

    def locations(self) -> Sequence[str]:
        return ("membrane",) if self.settings["transmembrane"] == "exclude" else ()

    def notes(self) -> Sequence[str]:
        if self.settings["transmembrane"] == "off":
            return []
        return [
            f"Topology: {self._helical:,} with transmembrane helices, {self._barrels:,} with a barrel, "
            f"{self._signals:,} with a signal peptide"
        ]
