"""Muon (Jordan et al., 2024), scaled to Adam's step. PyTorch's own takes no convolutions and rounds to bfloat16."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn


def matrices(model: nn.Module) -> list[Tensor]:
    """The weights of the layers that mix all their channels."""
    layers = (m for m in model.modules() if isinstance(m, nn.Linear | nn.Conv2d))
    return [layer.weight for layer in layers if getattr(layer, "groups", 1) == 1]


def orthogonalise(x: Tensor) -> Tensor:
    """Five Newton-Schulz iterations, which take every singular value to about one."""
    if x.shape[0] > x.shape[1]:
        return orthogonalise(x.T).T
    x = x / (x.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], beta: float, decay: float) -> None:
        super().__init__(weights, {"lr": 0, "first_rate": 0})
        self.beta, self.decay = beta, decay

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = orthogonalise(weight.grad.lerp(momentum.lerp_(weight.grad, 1 - self.beta), self.beta).flatten(1))
            weight.mul_(1 - group["lr"] * self.decay)
            weight.sub_(update.reshape_as(weight), alpha=0.2 * math.sqrt(max(update.shape)) * group["lr"])
