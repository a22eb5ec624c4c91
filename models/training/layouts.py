"""The ways to hold several proteins in one tensor."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor
from torch.nn.functional import pad


class Layout(ABC):
    """How a batch holds its proteins. Each sees what it would see alone."""

    @abstractmethod
    def window(self, x: Tensor, distances: tuple[int, ...]) -> Tensor:
        """The channels of each position's neighbours, side by side, and zeros past a protein's ends."""

    @abstractmethod
    def total(self, x: Tensor) -> Tensor: ...

    @abstractmethod
    def weighted_total(self, values: Tensor, weights: Tensor) -> Tensor:
        """By protein, head and channel. Each head weighs its own share of the channels."""

    @abstractmethod
    def spread(self, per_protein: Tensor) -> Tensor: ...


class Stacked(Layout):
    """Proteins of one length on an axis of their own, as in prediction.

    Sums are matrix products, one for each protein, whose order of adding does not depend on the batch.
    """

    def window(self, x: Tensor, distances: tuple[int, ...]) -> Tensor:
        return torch.cat([_shifted(x, by) for by in distances], -1)

    def total(self, x: Tensor) -> Tensor:
        return (x.new_ones(x.shape[0], 1, x.shape[1]) @ x).flatten(1)

    def weighted_total(self, values: Tensor, weights: Tensor) -> Tensor:
        heads = int(weights.shape[-1])
        every_pair = regrouped(weights.transpose(1, 2) @ values, int(values.shape[2]) // heads)
        return every_pair[:, torch.arange(heads) * (heads + 1)]

    def spread(self, per_protein: Tensor) -> Tensor:
        return per_protein[:, None]


class Packed(Layout):
    """Proteins laid end to end, so that training batches have one shape."""

    def __init__(self, owner: Tensor, proteins: int) -> None:
        self.owner = owner
        self.membership = (owner == torch.arange(proteins)[:, None]).float()

    def window(self, x: Tensor, distances: tuple[int, ...]) -> Tensor:
        owner = self.owner[:, None].expand(-1, len(x) // len(self.owner)).reshape(-1, 1) + 1
        return torch.cat(
            [_shifted(x, by) * (_shifted(owner, by) == owner) if by else x for by in distances], -1
        )

    def total(self, x: Tensor) -> Tensor:
        return self.membership @ x.reshape(len(self.owner), -1, x.shape[-1]).sum(1)

    def weighted_total(self, values: Tensor, weights: Tensor) -> Tensor:
        heads = weights.shape[-1]
        weighted = values.unflatten(1, (heads, -1)) * weights[..., None]
        return self.total(weighted.flatten(1)).reshape(len(self.membership), heads, -1)

    def spread(self, per_protein: Tensor) -> Tensor:
        return self.membership.T @ per_protein


def _shifted(x: Tensor, distance: int) -> Tensor:
    if distance >= 0:
        return pad(x, (0, 0, 0, distance))[..., distance:, :]
    return pad(x, (0, 0, -distance, 0))[..., :distance, :]


def regrouped(x: Tensor, width: int) -> Tensor:
    return x.reshape(*x.shape[:-2], -1, width)
