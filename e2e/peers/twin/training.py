"""A recipe on PyTorch's own optimisers."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from . import Network, muon, state
from .layers import Maps


class Training:
    """`recipe` holds every key of an experiment's `training` section."""

    def __init__(self, model: Network, recipe: Mapping[str, Any], batches_per_epoch: int) -> None:
        self.model, self.recipe, self.batches_per_epoch = model.train(), recipe, batches_per_epoch
        self.batches = self.waiting = self.updates = 0
        self.accumulation = max(recipe["accumulateTo"] / recipe["batchSize"], 1)
        self.optimizers = self._optimizers()
        self.current = state(model)
        self.average = {name: x.clone() for name, x in self.current.items()} if recipe["ema"]["decay"] else {}

    def step(self, rgb: Tensor, aux: Tensor, target: Tensor) -> Maps:
        """Takes one batch, and updates the weights if enough have come."""
        losses = self.model.losses(self.model(rgb, aux), target)
        (losses["loss"] * (len(rgb) if self.recipe["optimizer"]["sumImages"] else 1)).backward()
        self.waiting += 1
        if self.waiting >= round(self._warm(1, self.accumulation)):
            self._update()
        self.batches += 1
        return {name: loss.detach() for name, loss in losses.items()}

    def weights(self) -> Maps:
        return self.average or self.current

    def _optimizers(self) -> list[torch.optim.Optimizer]:
        settings, decay = self.recipe["optimizer"], self.recipe["optimizer"]["weightDecay"]
        if settings["sumImages"] and self.recipe["accumulateTo"]:
            decay *= self.recipe["batchSize"] * round(self.accumulation) / self.recipe["accumulateTo"]
        matrices = muon.matrices(self.model) if settings["method"] == "muon" else []
        weights: list[Tensor] = []
        scales: list[Tensor] = []
        biases: list[Tensor] = []
        for module in self.model.modules():
            norm = isinstance(module, nn.BatchNorm2d | nn.LayerNorm | nn.GroupNorm)
            for name, parameter in module.named_parameters(recurse=False):
                if not any(parameter is matrix for matrix in matrices):
                    (biases if "bias" in name else scales if norm else weights).append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": weights, "weight_decay": decay, "first_rate": 0},
            {"params": scales, "weight_decay": 0, "first_rate": 0},
            {"params": biases, "weight_decay": 0, "first_rate": self.recipe["warmup"]["biasRate"]},
        ]
        if settings["method"] == "sgd":
            return [torch.optim.SGD(groups, momentum=settings["momentum"], nesterov=True, fused=True)]
        adam = torch.optim.Adam if settings["method"] == "adam" else torch.optim.AdamW
        rest = adam(groups, betas=(settings["momentum"], 0.999), fused=True)
        return [rest, muon.Muon(matrices, settings["momentum"], decay)] if matrices else [rest]

    def _update(self) -> None:
        settings, ema = self.recipe["optimizer"], self.recipe["ema"]
        for group in (group for optimizer in self.optimizers for group in optimizer.param_groups):
            group["lr"] = self._warm(group["first_rate"], self._rate())
            if "momentum" in group:
                group["momentum"] = self._warm(self.recipe["warmup"]["momentum"], settings["momentum"])
        if self.waiting > 1 and not settings["sumImages"]:
            torch._foreach_div_([p.grad for p in self.model.parameters() if p.grad is not None], self.waiting)
        if settings["clipNorm"]:
            nn.utils.clip_grad_norm_(self.model.parameters(), settings["clipNorm"], foreach=True)
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        self.waiting, self.updates = 0, self.updates + 1
        if self.average:
            kept = ema["decay"] * (1 - math.exp(-self.updates / ema["ramp"]))
            torch._foreach_lerp_(list(self.average.values()), list(self.current.values()), 1 - kept)

    def _rate(self) -> float:
        schedule, epoch = self.recipe["schedule"], self.batches // self.batches_per_epoch
        factor, done = schedule["factor"], epoch / self.recipe["epochs"]
        curves = {
            "linear": (1 - factor) * (1 - done) + factor,
            "cosine": (1 - factor) * math.cos(done * math.pi / 2) ** 2 + factor,
            "step": factor ** (epoch // schedule["stepEpochs"]),
        }
        return self.recipe["learningRate"] * curves[schedule["curve"]]

    def _warm(self, first: float, last: float) -> float:
        warmup = self.recipe["warmup"]
        length = max(round(warmup["epochs"] * self.batches_per_epoch), warmup["batches"])
        return first + (last - first) * min(self.batches / length, 1) if length else last
