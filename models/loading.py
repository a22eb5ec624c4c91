"""Makes a working model of a stored one."""

from .bayes import DEFAULT_VARIANT, Bayes
from .locator import Locator
from .model_folder import ModelError, StoredModel
from .nnpsl import Nnpsl
from .predictor import Predictor
from .tuned_network import TunedNetwork

KINDS = ("network", "nnpsl", "bayes")


def locator_of(model: StoredModel, bayes_variant: str = DEFAULT_VARIANT) -> Locator:
    if model.kind == "refiner":
        raise ModelError("this folder holds heads for --accurate: name it with --refiner, not --model")
    if model.kind not in KINDS:
        raise ModelError(f"this release knows no model of the kind '{model.kind}': upgrade subloc-annotate")
    try:
        if model.kind == "network":
            return TunedNetwork(model) if "tuned_locations" in model.settings else Predictor(model)
        return Nnpsl(model) if model.kind == "nnpsl" else Bayes(model, bayes_variant)
    except Exception as error:  # the settings and arrays may be wrong in any way
        raise ModelError(f"cannot load the model {model.label}: {error!r}") from error
