"""Writes a trained network as ONNX, for proteins of one padded length at a time."""

import io
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy

import onnx
import torch
from torch import Tensor, nn

from ..encoding import Chain, encode_stack
from ..network import OUTPUTS
from .architecture import Block, LocationNetwork
from .corpus import Entry
from .homology import Homology
from .integer_layers import Grid, IntegerBlock, IntegerLinear
from .layouts import Stacked
from .tabled_stem import TabledStem

RANGE_EXAMPLES = 2000
# Rounding costs most in the narrow layers and in those that run once a protein, and saves least.
FLOAT_LAYERS = ("from_stem", "score", "_head", "context", "summarise", "before_organism")


class _Deployed(nn.Module):
    def __init__(self, network: LocationNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        outputs = self.network(tokens, Stacked())
        return tuple(getattr(outputs, name) for name in OUTPUTS)


def range_examples(corpus: Sequence[Entry], homology: Homology) -> list[Chain]:
    """Training proteins, one in four as if its start were missing."""
    rows = homology.training[:: max(1, len(homology.training) // RANGE_EXAMPLES)]
    return [(corpus[row].sequence, bool(number % 4)) for number, row in enumerate(rows)]


@torch.no_grad()
def exported(network: LocationNetwork, examples: Sequence[Chain]) -> bytes:
    """The layers that run along the protein work in integers, on ranges fitted to the examples."""
    tokens = [torch.from_numpy(encode_stack([chain])) for chain in examples]
    stream = io.BytesIO()
    torch.onnx.export(
        _Deployed(_in_integers(deepcopy(network).eval(), tokens)).eval(),
        (tokens[0],),
        stream,  # type: ignore[arg-type]
        input_names=["tokens"],
        output_names=list(OUTPUTS),
        dynamic_axes={name: {0: "protein"} for name in OUTPUTS}
        | {name: {0: "protein", 1: "length"} for name in ("tokens", "residues")},
        opset_version=17,
        custom_opsets={"com.microsoft": 1},
        dynamo=False,
        autograd_inlining=False,
    )
    model = onnx.load_from_string(stream.getvalue())
    onnx.helper.strip_doc_string(model)  # they hold the paths of the source files
    return bytes(model.SerializeToString())


def _in_integers(network: LocationNetwork, examples: Sequence[Tensor]) -> LocationNetwork:
    inputs: dict[nn.Module, list[Tensor]] = defaultdict(list)
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            layer.register_forward_pre_hook(lambda layer, given: inputs[layer].extend(given[0].aminmax()))
    for tokens in examples:
        network(tokens, Stacked())
    grids = {layer: Grid.spanning(torch.stack(extremes)) for layer, extremes in inputs.items()}

    def replace_within(parent: nn.Module) -> None:
        for name, layer in parent.named_children():
            if isinstance(layer, Block):
                setattr(parent, name, IntegerBlock(layer, grids[layer.convolve], grids[layer.mix]))
            elif isinstance(layer, nn.Linear) and not name.endswith(FLOAT_LAYERS):
                setattr(parent, name, IntegerLinear(layer, grids[layer]))
            else:
                replace_within(layer)

    stem = TabledStem(network.amino_acids, network.stem)
    network.register_module("amino_acids", nn.Identity())
    network.register_module("stem", stem)
    replace_within(network)
    return network
