"""Both models and their losses in PyTorch, written from the papers: Bifocal's oracle and its speed peer.

    model = twin.build({"name": "ldfe", "preset": "nano", "classes": 3})
    losses = model.losses(model(rgb, aux), target)

Images are [batch, 3, height, width] from 0 to 1, and targets are laid out as in Bifocal's batches.
"""

import keyword
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from torch import Tensor, nn

from . import ldfe, leaf_mamba
from .scan import Scan, chunked_scan

Network = ldfe.Ldfe | leaf_mamba.LeafMamba


def build(keys: Mapping[str, Any], scan: Scan = chunked_scan) -> Network:
    """The network for the keys of an experiment's `model` section."""
    own = {_field(key): value for key, value in keys.items()}
    name, preset, classes = own.pop("name"), own.pop("preset", "paper"), own.pop("classes", 1)
    if name == "ldfe":
        return ldfe.Ldfe(replace(ldfe.PRESETS[preset], **own), classes, scan)
    return leaf_mamba.LeafMamba(replace(leaf_mamba.PRESETS[preset], **own), scan)


def state(model: nn.Module) -> dict[str, Tensor]:
    """The parameters and batch-norm statistics, which have the same names as in Bifocal."""
    return {name: value for name, value in model.state_dict().items() if value.is_floating_point()}


def load(model: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Takes Bifocal's weights, which must have exactly this model's names. Only axes of length one may differ."""
    own = state(model)
    if unmatched := own.keys() ^ weights.keys():
        raise ValueError(f"The weights and the twin differ in {sorted(unmatched)}.")
    for name, value in own.items():
        value.squeeze().copy_(weights[name].squeeze())


def _field(key: str) -> str:
    return key + "_" if keyword.iskeyword(key) else re.sub("([A-Z])", r"_\1", key).lower()
