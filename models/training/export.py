"""Writes a trained network as ONNX, for one protein at a time."""

import io
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ..encoding import encode
from ..network import OUTPUTS
from .architecture import LocationNetwork, Single

FEWEST_QUANTISED_WEIGHTS = 16_000  # smaller layers gain no speed


class _Deployed(nn.Module):
    def __init__(self, network: LocationNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        outputs = self.network(tokens, Single())
        return tuple(getattr(outputs, name) for name in OUTPUTS)


def exported(network: LocationNetwork) -> bytes:
    """The larger matrices become 7-bit integers, which cannot overflow on processors without VNNI."""
    stream = io.BytesIO()
    torch.onnx.export(
        _Deployed(network).eval(),
        (torch.from_numpy(encode(np.zeros(200, np.int64), True)),),
        stream,  # type: ignore[arg-type]
        input_names=["tokens"],
        output_names=list(OUTPUTS),
        dynamic_axes={"tokens": {0: "length"}, "residues": {0: "length"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(stream.getvalue())
    sizes = {tensor.name: np.prod(tensor.dims) for tensor in model.graph.initializer}
    small = [
        node.name + suffix
        for node in model.graph.node
        for suffix in ("", "_MatMul")
        if node.op_type in ("Gemm", "MatMul") and sizes.get(node.input[1], 0) < FEWEST_QUANTISED_WEIGHTS
    ]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "network.onnx"
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=small,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        return path.read_bytes()
