"""Runs ESM-2 (Lin et al. 2023) on one protein at a time, so that no result depends on a batch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm

from ..model_folder import ModelError

START, END, FIRST_RESIDUE = 0, 2, 4
TOKENS = {letter: token for token, letter in enumerate("LAGVSERTIDPKQNFYMHWCXBUZO", FIRST_RESIDUE)}
UNMASKED_SHARE = 0.88  # of tokens in ESM-2's training; it scales its input to match
ROTARY_BASE = 10_000
LARGEST_REUSED_BLOCK = 31 << 20


class Hardware(NamedTuple):
    device: torch.device
    integer_products: bool
    attention_type: torch.dtype

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else self.device.type
        return f"{name} ({'int8' if self.integer_products else 'float32'})"


def choose_hardware(device_name: str = "auto") -> Hardware:
    """Narrow numbers are used only where the processor has instructions for them."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    names = ["cpu"]
    if accelerator:
        names = [
            accelerator.type,
            *(f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count())),
            "cpu",
        ]
    if device_name not in ("auto", *names):
        raise ModelError(f"device: PyTorch finds no '{device_name}' here, only {', '.join(names)}")
    device = torch.device(names[0] if device_name == "auto" else device_name)
    abilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    attention_type = torch.bfloat16 if abilities.get("avx512_bf16") else torch.float32
    return Hardware(device, bool(abilities.get("avx512_vnni")), attention_type)


def quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Int8 values, and the size of one step in each row."""
    step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).float() / 127 + 1e-12
    return (rows / step).round_().to(torch.int8), step


class Projection(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, hardware: Hardware) -> None:
        super().__init__()
        weight, step = quantised(weight) if hardware.integer_products else (weight, None)
        self.weight, self.bias, self.step = weight.T, bias, None if step is None else step.T

    def forward(self, x: Tensor) -> Tensor:
        if self.step is None:
            return torch.addmm(self.bias, x.float(), self.weight)
        values, step = quantised(x)
        products = torch._int_mm(values, self.weight).float().mul_(step)
        return torch.addcmul(self.bias, products, self.step, out=products)


class Layer(nn.Module):
    def __init__(self, tensors: dict[str, Tensor], heads: int, hardware: Hardware) -> None:
        super().__init__()

        def joined(*names: str) -> tuple[Tensor, Tensor]:
            weight, bias = ([tensors[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
            return torch.cat(weight), torch.cat(bias)

        self.heads, self.attention_type = heads, hardware.attention_type
        self.attention_norm, self.expansion_norm = joined("attention.LayerNorm"), joined("LayerNorm")
        roles = (f"attention.self.{role}" for role in ("query", "key", "value"))
        self.to_roles = Projection(*joined(*roles), hardware)
        self.from_attention = Projection(*joined("attention.output.dense"), hardware)
        self.expand = Projection(*joined("intermediate.dense"), hardware)
        self.contract = Projection(*joined("output.dense"), hardware)

    def forward(self, x: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
        width = x.shape[1:]
        roles = self.to_roles(layer_norm(x, width, *self.attention_norm)).view(len(x), 3, self.heads, -1)
        turned = roles[:, :2] * cosines + roles[:, :2].roll(roles.shape[-1] // 2, -1) * sines
        query, key, value = (
            role.transpose(0, 1).to(self.attention_type).contiguous()
            for role in (*turned.unbind(1), roles[:, 2])
        )
        # On a CPU this takes two thirds of the time of PyTorch's fused attention.
        attended = (query @ key.mT).softmax(-1) @ value
        x = x.add(self.from_attention(attended.transpose(0, 1).reshape(x.shape)))
        return x.add(self.contract(gelu(self.expand(layer_norm(x, width, *self.expansion_norm)))))


class LanguageModel:
    """Gives the state of each residue after the chosen numbers of layers. Threads may share it."""

    def __init__(self, weights: Path, heads: int, depths: Sequence[int], hardware: Hardware) -> None:
        self.depths, self.hardware = depths, hardware
        # Once a block this large has been freed, glibc stops returning each layer's buffers to the system.
        torch.empty(LARGEST_REUSED_BLOCK, dtype=torch.uint8)

        def tensors(prefix: str) -> dict[str, Tensor]:
            with safe_open(weights, "pt") as stored:
                names = [name for name in stored.offset_keys() if name.startswith(prefix)]
                return {
                    name.removeprefix(prefix): stored.get_tensor(name).to(hardware.device) for name in names
                }

        self.tokens = tensors("esm.embeddings.word_embeddings.")["weight"] * UNMASKED_SHARE
        self.layers = [Layer(tensors(f"esm.encoder.layer.{i}."), heads, hardware) for i in range(max(depths))]
        self.width = len(depths) * self.tokens.shape[1]
        head_width = self.tokens.shape[1] // heads
        self._frequencies = ROTARY_BASE ** -(torch.arange(0, head_width, 2).to(hardware.device) / head_width)
        # Shared by queries and keys, so that their product gets the usual scale.
        self._role_scale = head_width**-0.25

    @torch.no_grad()
    def embed(self, sequence: str) -> Tensor:
        device = self.hardware.device
        tokens = [START, *(TOKENS.get(letter, TOKENS["X"]) for letter in sequence), END]
        x = self.tokens[torch.tensor(tokens, device=device)]
        angles = torch.arange(len(tokens), device=device).view(-1, 1, 1, 1) * self._frequencies
        cosines = torch.cat([angles.cos(), angles.cos()], -1) * self._role_scale
        sines = torch.cat([-angles.sin(), angles.sin()], -1) * self._role_scale
        states = []
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x, cosines, sines)
            if depth in self.depths:
                states.append(layer_norm(x[1:-1], x.shape[1:]))
        return torch.cat(states, 1)
