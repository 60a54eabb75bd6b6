"""Answers the questions of Bifocal's peer tests. Each takes arrays and settings, and gives arrays."""

from unittest.mock import patch

import torch
from torch import Tensor, nn

Arrays = dict[str, Tensor]


def under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): value for name, value in arrays.items() if name.startswith(prefix)}


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: value.detach().clone() for name, value in arrays.items()}


def image(pixels: Tensor) -> Tensor:
    """From bytes [batch, height, width, 3]."""
    return (pixels.permute(0, 3, 1, 2) / 255).contiguous()


@torch.no_grad()
def unsettle(model: nn.Module, *inputs: Tensor) -> None:
    """Makes new weights a fair test on these inputs.

    No scale stays at one or shift at zero. Batch norms get statistics that keep signals alive in inference, and shifts
    near one, without which a deep stack of them multiplies rounding errors. No ReLU of a ResNet is left near its
    corner, where one rounding would change every gradient before it by a percent.
    """
    for name, parameter in model.named_parameters():
        if parameter.ndim == 1 or "A_logs" in name:
            parameter += 0.1 * torch.randn_like(parameter)
    norms = {module: module.momentum for module in model.modules() if isinstance(module, nn.BatchNorm2d)}
    shifts: list[Tensor] = []
    hooks = [norm.register_forward_pre_hook(lambda ran, _: shifts.append(ran.get_parameter("bias"))) for norm in norms]

    def relu_in_a_gap(x: Tensor) -> Tensor:
        shift = -_widest_gap(x.transpose(0, 1).flatten(1))
        shifts[-1] += shift
        return (x + shift[:, None, None]).relu()

    for norm in norms:
        norm.momentum = 1
        # One channel goes the other way, or no ReLU would cut anything that a max-pool keeps.
        norm.get_parameter("bias").add_(1)[0].sub_(2)
    with patch.object(Tensor, "relu_", relu_in_a_gap):
        model.train()(*inputs)
    for (norm, momentum), hook in zip(norms.items(), hooks, strict=True):
        hook.remove()
        norm.momentum = momentum
        norm.get_buffer("running_var").mul_(1.2)


def _widest_gap(rows: Tensor) -> Tensor:
    """For each row, the point near zero that is farthest from all its values."""
    ordered = torch.cat([rows, rows.new_tensor([-0.2, 0.2]).expand(len(rows), 2)], 1).clamp(-0.2, 0.2).sort().values
    width, start = ordered.diff().max(1, keepdim=True)
    return (ordered.gather(1, start) + width / 2).flatten()
