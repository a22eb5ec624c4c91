"""The model options, and the loaded models that the built-in stages share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from subloc.annotator import InputError, Option, Stage
from subloc.annotator.errors import unknown_name
from subloc.models.analysis import Analysis
from subloc.models.bayes import DEFAULT_VARIANT, VARIANTS
from subloc.models.encoding import Chain
from subloc.models.loading import locator_of
from subloc.models.locator import Locator
from subloc.models.model_folder import ModelError, StoredModel, load_model, shipped_names
from subloc.models.predictor import Predictor

from .read_ahead import ReadAhead

DEFAULT_MODEL = "network"


def _model(text: str) -> str:
    if text not in shipped_names() and not Path(text).is_dir():
        raise ValueError(f"no such folder, and an {unknown_name('model', text, shipped_names())}")
    return text


def _variant(text: str) -> str:
    if text not in VARIANTS:
        raise ValueError(unknown_name("variant", text, VARIANTS))
    return text


MODEL = Option("model", DEFAULT_MODEL, "network, nnpsl, bayes, or a model folder", _model, metavar="NAME")
BAYES_VARIANT = Option(
    "bayes-variant",
    DEFAULT_VARIANT,
    "for bayes: counts, residues or fractions, then a hyphen and 10, 20, 30, 40, 50 or all",
    _variant,
    metavar="NAME",
)


@contextmanager
def as_input_errors() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise InputError(str(error)) from error


class ModelStage(Stage):
    def _stored(self, name: str) -> StoredModel:
        with as_input_errors():
            return self.context.shared((StoredModel, name), lambda: load_model(name))

    def _locator(self, name: str) -> Locator:
        model = self._stored(name)
        variant = self.settings.get(BAYES_VARIANT.name, DEFAULT_VARIANT) if model.kind == "bayes" else ""
        with as_input_errors():
            return self.context.shared((Locator, name, variant), lambda: locator_of(model, variant))

    @cached_property
    def model(self) -> StoredModel:
        return self._stored(self.settings["model"])

    @cached_property
    def locator(self) -> Locator:
        return self._locator(self.settings["model"])

    @cached_property
    def predictor(self) -> Predictor:
        """Only a network tells organism and topology, so the shipped one stands in for the other kinds."""
        network = self._locator(self.settings["model"] if self.model.kind == "network" else DEFAULT_MODEL)
        assert isinstance(network, Predictor)
        return network

    @cached_property
    def read_ahead(self) -> ReadAhead:
        own = ReadAhead(self.predictor, self.context)
        shared: ReadAhead = self.context.scratch.setdefault((ReadAhead, self.predictor), own)
        return shared

    def analyse(self, chains: Sequence[Chain]) -> list[Analysis]:
        with as_input_errors():
            return self.read_ahead.analyses(chains) if chains else []

    def provenance(self) -> Mapping[str, object]:
        unused = "" if self.model.kind == "bayes" else BAYES_VARIANT.name
        recorded = {name: value for name, value in self.settings.items() if name != unused}
        return recorded | {"model": self.model.label}
