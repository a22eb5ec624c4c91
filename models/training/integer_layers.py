"""Stand-ins for the network's layers that export as ONNX Runtime's integer operators.

Each input's range is fixed in advance, so no time goes on measuring it, and a convolution hands its bytes
straight to the next layer. They serve only the export: in PyTorch they return zeros of the right shape.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .architecture import Block, Convolution
from .layouts import Layout

LARGEST_WEIGHT = 64  # 7 bits, so that sums cannot overflow on processors without VNNI


class Grid(NamedTuple):
    """How a byte stands for a number."""

    step: Tensor
    zero: Tensor

    @classmethod
    def spanning(cls, values: Tensor) -> "Grid":
        low, high = values.min().clamp(max=0), values.max().clamp(min=1e-6)
        step = (high - low) / 255
        return cls(step, (-low / step).round().to(torch.uint8))

    def encode(self, values: Tensor) -> Tensor:
        return _operator("QuantizeLinear", values.shape, torch.uint8, values, *self)


class IntegerLinear(nn.Module):
    def __init__(self, layer: nn.Linear, grid: Grid) -> None:
        super().__init__()
        weights, self.steps = _integer_weights(layer)
        self.weights, self.offsets, self.grid = weights.T.contiguous(), layer.bias.data, grid

    def forward(self, x: Tensor) -> Tensor:
        return self.from_codes(self.grid.encode(x))

    def from_codes(self, codes: Tensor) -> Tensor:
        shape = *codes.shape[:2], len(self.offsets)
        inputs = codes, self.weights, self.grid.step, self.steps, self.grid.zero, _NO_OFFSET, self.offsets
        return _operator("com.microsoft::MatMulIntegerToFloat", shape, torch.float32, *inputs)


class IntegerConvolution(nn.Module):
    """Gives bytes on `output_grid`."""

    def __init__(self, layer: Convolution, grid: Grid, output_grid: Grid) -> None:
        super().__init__()
        weights, self.steps = _integer_weights(layer)
        self.weights = weights.unflatten(1, (len(layer.distances), -1)).mT.contiguous()
        self.offsets = (layer.bias.data / (self.steps * grid.step)).round().int()
        self.grid, self.output_grid = grid, output_grid
        self.window = {"pads_i": [layer.distances[-1]] * 2, "dilations_i": [layer.dilation]}

    def forward(self, x: Tensor) -> Tensor:
        shape = *x.shape[:2], len(self.offsets)
        kernel = self.weights, self.steps, _NO_OFFSET
        inputs = self.grid.encode(x), *self.grid, *kernel, *self.output_grid, self.offsets
        return _operator(
            "com.microsoft::QLinearConv", shape, torch.uint8, *inputs, channels_last_i=1, **self.window
        )


class IntegerBlock(nn.Module):
    """The mixing layer's grid starts at zero, which does the work of the ReLU."""

    def __init__(self, block: Block, grid: Grid, mixing_grid: Grid) -> None:
        super().__init__()
        self.norm = block.norm
        self.convolve = IntegerConvolution(block.convolve, grid, mixing_grid)
        self.mix = IntegerLinear(block.mix, mixing_grid)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        return x + self.mix.from_codes(self.convolve(self.norm(x)))


_NO_OFFSET = torch.tensor(0, dtype=torch.int8)


def _integer_weights(layer: nn.Linear) -> tuple[Tensor, Tensor]:
    """With a step for each output."""
    steps = layer.weight.data.abs().amax(1).clamp(min=1e-9) / LARGEST_WEIGHT
    return (layer.weight.data / steps[:, None]).round().to(torch.int8), steps


def _operator(
    name: str, shape: Sequence[int], dtype: torch.dtype, *inputs: Tensor, **attributes: object
) -> Tensor:
    sizes = list(map(int, shape))

    class Operator(torch.autograd.Function):
        @staticmethod
        def forward(context: object, *inputs: Tensor) -> Tensor:
            return torch.zeros(sizes, dtype=dtype)

        @staticmethod
        def symbolic(graph: Any, *inputs: Any) -> Any:
            kind = inputs[0].type().with_dtype(dtype).with_sizes([None, None, sizes[-1]])
            return graph.op(name, *inputs, **attributes).setType(kind)

    result: Tensor = Operator.apply(*inputs)  # type: ignore[no-untyped-call]
    return result
