"""The `refine` stage."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from subloc.annotator import Context, Option, Protein, UsageError
from subloc.models.model_folder import SHIPPED_REFINER, ModelError

from .location import located, trimmed_chain
from .shared_model import ModelStage, as_input_errors

if TYPE_CHECKING:
    from subloc.models.refinement.refiner import Refiner

REFINED = "network+esm2"


class RefineStage(ModelStage):
    """Asks a protein language model about the proteins that the network is unsure of."""

    options = (
        Option("accurate", False, "refine unsure calls with a protein language model; takes minutes"),
        Option("accurate-all", False, "refine every call"),
        Option("backbone", "", "a folder with the language model, in place of a download", metavar="DIR"),
        Option("device", "auto", "where the language model runs: cpu, cuda, cuda:1, mps", metavar="NAME"),
        Option("refiner", "", "a folder with heads of your own training", metavar="DIR"),
    )
    needs = ("organism", "location")
    results = ("decided_by",)
    switches = ("accurate", "accurate-all")
    continues = "location"

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._deciders: Counter[str] = Counter()
        self._heads = self._stored(settings["refiner"] or str(SHIPPED_REFINER))
        if self._heads.kind != "refiner":
            raise UsageError(
                f"refiner: {settings['refiner']} holds a {self._heads.kind} model, not a refiner"
            )
        if self._heads.settings["network"] not in (
            self.model.label,
            *self.model.origin.get("earlier_exports", ()),
        ):
            raise UsageError(
                f"--accurate is calibrated for {self._heads.settings['network']}, "
                f"so it cannot refine {self.model.label}: leave out --model or --accurate"
            )
        key = (RefineStage, self._heads.label, settings["backbone"], settings["device"])
        self.refiner = context.shared(key, self._load)

    def _load(self) -> "Refiner":
        try:
            from subloc.models.refinement.language_model import choose_hardware
            from subloc.models.refinement.refiner import Refiner
        except ImportError as error:
            raise UsageError(
                f"--accurate needs the extra `accurate` ({error}): "
                'run pip install ".[accurate]" in your copy of subloc-annotate'
            ) from error
        try:
            hardware = choose_hardware(self.settings["device"])
        except ModelError as error:
            raise UsageError(str(error)) from error
        with as_input_errors():
            return Refiner(self._heads, self.predictor, self.settings["backbone"], hardware)

    def process(self, proteins: Sequence[Protein]) -> Sequence[Protein]:
        from subloc.models.refinement.refiner import one_thread_per_protein

        deciders = list(map(self._decider, proteins))
        self._deciders.update(deciders)
        chosen = [protein for protein, decider in zip(proteins, deciders, strict=True) if decider == REFINED]
        with one_thread_per_protein():
            self.context.map(self.refiner.head_logits, list({trimmed_chain(p)[0] for p in chosen}))
            return [
                (self._refined(protein) if decider == REFINED else protein).with_results(decided_by=decider)
                for protein, decider in zip(proteins, deciders, strict=True)
            ]

    def _decider(self, protein: Protein) -> str:
        if protein.call and protein.call.reason:
            return "genome" if protein.call.best_location == protein.organelle else "network"
        analysis = self.predictor.analyse(*trimmed_chain(protein))
        is_sent = self.settings["accurate-all"] or self.refiner.is_needed(analysis, protein.organism)
        return REFINED if is_sent else "network"

    def _refined(self, protein: Protein) -> Protein:
        return located(replace(protein, call=None), self.refiner, self.settings["min-confidence"])

    def notes(self) -> Sequence[str]:
        return [
            f"Refined: {self._deciders[REFINED]:,} of {self._deciders.total():,} proteins, "
            f"by {self.refiner.backbone.repository} on {self.refiner.hardware}"
        ]

    def provenance(self) -> Mapping[str, object]:
        return {"accurate-all": self.settings["accurate-all"], "refiner": self._heads.label}
