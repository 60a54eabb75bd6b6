"""The twin's results."""

from typing import Any
from unittest.mock import patch

import torch
import torch.nn.functional as F
import twin
from twin.scan import chunked_scan, plain_scan
from twin.training import Training

from . import Arrays, image, prefixed, under, unsettle

Keys = dict[str, Any]
# By a max-pool's side: more than the rounding error of what it reads, in ResNet's stem and in the far deeper SPPF.
MARGINS = {3: 1e-6, 5: 2e-5}


def one_pass(given: Arrays, model: Keys) -> Arrays:
    """Random weights, and with them the outputs in inference, and the outputs, losses and gradients in training.

    Each result is computed in float64, and comes with `noise/NAME`: the relative error of the same twin in float32.
    """
    while True:
        network = twin.build(model)
        unsettle(network, image(given["rgb"]), image(given["aux"]))
        if _pools_are_decided(network, given):
            break
    weights = twin.state(network)

    def run(network: twin.Network, given: Arrays) -> Arrays:
        images = image(given["rgb"]), image(given["aux"])
        with torch.no_grad():
            inference = network.outputs(network.eval()(*images))
        draws = [given[f"noise{i}"] for i in range(len(under("noise", given)))]
        with patch("torch.rand", side_effect=draws):
            raw = network.train()(*images)
        losses = network.losses(raw, given["target"])
        losses["loss"].backward()
        gradients = {f"grad.{name}": p.grad for name, p in network.named_parameters() if p.grad is not None}
        return prefixed("inference/", inference) | network.outputs(raw) | losses | gradients

    # The float64 twin scans as the papers write it, so the noise also holds the fast scan to account.
    results = []
    for dtype, scan in (torch.float64, plain_scan), (torch.float32, chunked_scan):
        network = twin.build(model, scan).to(dtype)
        twin.load(network, weights)
        results.append(run(network, {name: value.to(dtype) for name, value in given.items()}))
    exact, rounded = results
    noise = {name: ((rounded[name] - value).norm() / value.norm()).nan_to_num() for name, value in exact.items()}
    return exact | prefixed("noise/", noise) | prefixed("weight/", weights)


def training(given: Arrays, model: Keys, recipe: Keys, batches: int, per_epoch: int) -> Arrays:
    """Each update's loss, and the weights after the last."""
    network = twin.build(model)
    twin.load(network, under("weight/", given))
    trainer, losses, waiting = Training(network, recipe, per_epoch), [], []
    for index in range(batches):
        batch = under(f"batch{index}/", given)
        waiting.append(trainer.step(image(batch["rgb"]), image(batch["aux"]), batch["target"])["loss"])
        if not trainer.waiting:
            losses.append(torch.stack(waiting).mean())
            waiting.clear()
    return trainer.weights() | {"losses": torch.stack(losses)}


@torch.no_grad()
def _pools_are_decided(network: twin.Network, given: Arrays) -> bool:
    """Whether every max-pool has a clear winner. In a near tie, rounding chooses where the gradient goes."""
    with patch.object(F, "max_pool2d", wraps=F.max_pool2d) as pool:
        network.train()(image(given["rgb"]), image(given["aux"]))
    for call in pool.call_args_list:
        x, side, stride, padding = call.args
        windows = F.pad(x, [padding] * 4, value=-torch.inf).unfold(2, side, stride).unfold(3, side, stride)
        gaps = windows.amax((-2, -1), keepdim=True) - windows
        if (closest := gaps[gaps > 0].min()) < MARGINS[side]:
            print(f"A max-pool is decided by {closest:.1e}. Drawing other weights.")
            return False
    return True
