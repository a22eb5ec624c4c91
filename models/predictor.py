"""The default model: sequences in; organism, topology and location out."""

from collections.abc import Sequence

from .analysis import Analysis, RecentAnalyses, analyses_of
from .calibration import Calibration, coherent_logits
from .encoding import Chain
from .locator import Locator, Prediction, domain_of
from .model_folder import GRAPH, StoredModel
from .network import Network, Reading
from .vocabulary import LOCATIONS, ORGANISMS

MIN_CONFIDENCE = {"prokaryote": 0.7, "eukaryote": 0.4}


class Predictor(Locator):
    """Recent analyses are remembered, so several questions cost one run."""

    locations, organisms = LOCATIONS, ORGANISMS
    keeps_summary = False

    def __init__(self, model: StoredModel) -> None:
        self.calibration = Calibration(**model.settings["calibration"])
        self.network = Network(model.files[GRAPH])
        self.recent = RecentAnalyses()

    def analyse(self, sequence: str, start_complete: bool) -> Analysis:
        chain = sequence, start_complete
        return self.recent.get(chain) or self.interpret([chain], self.network.read([chain]))[0]

    def interpret(self, chains: Sequence[Chain], readings: Sequence[Reading]) -> list[Analysis]:
        analyses = analyses_of(chains, readings, self.keeps_summary)
        for chain, analysis in zip(chains, analyses, strict=True):
            self.recent.add(chain, analysis)
        return analyses

    def probabilities(self, analysis: Analysis, organism: str) -> dict[str, float]:
        logits = coherent_logits(analysis.locations, organism, analysis.segments)
        return self.calibration.probabilities(logits, organism)

    def locate(self, sequence: str, start_complete: bool, organism: str) -> Prediction:
        analysis = self.analyse(sequence, start_complete)
        return self.calibration.prediction(self.probabilities(analysis, organism), organism, analysis.genuine)

    def default_min_confidence(self, organism: str) -> float:
        return MIN_CONFIDENCE[domain_of(organism)]
