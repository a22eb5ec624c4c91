"""The `--model` option, and the one predictor that the built-in stages share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from subloc.annotator import InputError, Option, Stage
from subloc.annotator.errors import unknown_name
from subloc.models.model_folder import ModelError, load_model, shipped_names
from subloc.models.predictor import Analysis, Predictor


def _model(text: str) -> str:
    if text not in shipped_names() and not Path(text).is_dir():
        raise ValueError(f"no such folder, and an {unknown_name('model', text, shipped_names())}")
    return text


MODEL = Option("model", "network", "a shipped model's name, or a model folder", _model, metavar="NAME")


class ModelStage(Stage):
    @cached_property
    def predictor(self) -> Predictor:
        name = self.settings["model"]
        try:
            return self.context.shared((Predictor, name), lambda: Predictor(load_model(name)))
        except ModelError as error:
            raise InputError(str(error)) from error

    def analyse(self, chains: Sequence[tuple[str, bool]]) -> list[Analysis]:
        """Each chain is a sequence, and whether its start is complete."""
        analyse = self.predictor.analyse
        return self.context.map(lambda chain: analyse(*chain), chains)

    def provenance(self) -> Mapping[str, object]:
        return {**self.settings, "model": self.predictor.label}
