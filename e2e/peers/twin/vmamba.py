"""The VMamba encoder, variant s1l8, on maps with channels last."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import Scanner, Tokens, channels_first, channels_last, named
from .scan import Scan


class Conv(nn.Conv2d):
    def forward(self, input: Tensor) -> Tensor:
        return channels_last(super().forward(channels_first(input)))


def mlp(width: int) -> nn.Sequential:
    return named(fc1=nn.Linear(width, 4 * width), gelu=nn.GELU(), fc2=nn.Linear(4 * width, width))


class Mixer(Scanner):
    def __init__(self, width: int, scan: Scan, order: str = "ss2d", window: int = 1) -> None:
        super().__init__(width, width, 1, scan, order, window)
        self.in_proj = nn.Linear(width, width, bias=False)
        self.conv2d = Conv(width, width, 3, padding=1, groups=width, bias=False)
        self.out_norm = nn.LayerNorm(width)
        self.out_proj = nn.Linear(width, width, bias=False)


class Mixing(nn.Module):
    """A mixer behind its norm, in two halves so that fusion can step in between them."""

    def __init__(self, width: int, scan: Scan, order: str = "ss2d", window: int = 1) -> None:
        super().__init__()
        self.norm, self.op = nn.LayerNorm(width), Mixer(width, scan, order, window)

    def select(self, x: Tensor) -> Tokens:
        return self.op.select(F.silu(self.op.conv2d(self.op.in_proj(self.norm(x)))))

    def mix(self, tokens: Tokens, like: Tensor) -> Tensor:
        return self.op.out_proj(self.op.out_norm(self.op.merge(tokens, like)))


class Block(Mixing):
    def __init__(self, width: int, scan: Scan, order: str = "ss2d", window: int = 1, drop: float = 0) -> None:
        super().__init__(width, scan, order, window)
        self.norm2, self.mlp, self.drop = nn.LayerNorm(width), mlp(width), drop

    def forward(self, x: Tensor) -> Tensor:
        x = x + self._drop_path(self.mix(self.select(x), x))
        return x + self._drop_path(self.mlp(self.norm2(x)))

    def _drop_path(self, branch: Tensor) -> Tensor:
        if not (self.training and self.drop):
            return branch
        kept = torch.rand(len(branch), 1, 1, 1, device=branch.device) > self.drop
        return branch * (kept.to(branch.dtype) / (1 - self.drop))


class Encoder(nn.Module):
    """Identity layers stand where the public model permutes, so that layers keep their numbers."""

    def __init__(self, width: int, depths: Sequence[int], drop: float, scan: Scan, order: str, window: int) -> None:
        super().__init__()
        self.patch_embed = nn.Sequential(
            *self._halving(3, width // 2), nn.Identity(), nn.GELU(), *self._halving(width // 2, width)
        )
        drops = (drop * block / (sum(depths) - 1) for block in range(sum(depths)))
        self.layers = nn.ModuleList()
        for stage, depth in enumerate(depths):
            c = width << stage
            blocks = [Block(c, scan, kind, window, next(drops)) for kind in ["ss2d"] * (depth - 1) + [order]]
            downsample = nn.Sequential(nn.Identity(), *(self._halving(c, 2 * c) if stage < 3 else ()))
            self.layers.append(named(blocks=nn.Sequential(*blocks), downsample=downsample))

    def forward(self, x: Tensor, stage: int) -> Tensor:
        entry = self.layers.get_submodule(f"{stage - 1}.downsample") if stage else self.patch_embed
        return self.layers.get_submodule(f"{stage}.blocks")(entry(x))

    @staticmethod
    def _halving(before: int, after: int) -> list[nn.Module]:
        return [Conv(before, after, 3, 2, 1), nn.Identity(), nn.LayerNorm(after)]
