"""CSPDarknet and ResNet as five stages each, and the blocks that the neck and head share with them."""

from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import Standardise, named


def conv(before: int, after: int, kernel: int = 1, stride: int = 1) -> nn.Sequential:
    return named(
        conv=nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False),
        bn=nn.BatchNorm2d(after, eps=1e-3, momentum=0.03),
        silu=nn.SiLU(inplace=True),
    )


class Csp(nn.Module):
    """Holds the chain of bottlenecks that is half of a cross-stage partial block."""

    def __init__(self, half: int, depth: int, first_kernel: int, shortcuts: bool) -> None:
        super().__init__()
        self.shortcuts = shortcuts
        self.m = nn.ModuleList(named(cv1=conv(half, half, first_kernel), cv2=conv(half, half, 3)) for _ in range(depth))

    def chain(self, x: Tensor) -> list[Tensor]:
        """x, and what each bottleneck makes of it."""
        maps = [x]
        for bottleneck in self.m:
            maps.append(maps[-1] + bottleneck(maps[-1]) if self.shortcuts else bottleneck(maps[-1]))
        return maps


class C2f(Csp):
    def __init__(self, before: int, after: int, depth: int, shortcuts: bool) -> None:
        super().__init__(after // 2, depth, 3, shortcuts)
        self.cv1, self.cv2 = conv(before, after), conv((depth + 2) * after // 2, after)

    def forward(self, x: Tensor) -> Tensor:
        bypass, x = self.cv1(x).chunk(2, 1)
        return self.cv2(torch.cat([bypass, *self.chain(x)], 1))


class C3(Csp):
    def __init__(self, before: int, after: int, depth: int, shortcuts: bool) -> None:
        super().__init__(after // 2, depth, 1, shortcuts)
        self.cv1, self.cv2, self.cv3 = conv(before, after // 2), conv(before, after // 2), conv(after, after)

    def forward(self, x: Tensor) -> Tensor:
        return self.cv3(torch.cat([self.chain(self.cv1(x))[-1], self.cv2(x)], 1))


CspBlock = Callable[[int, int, int, bool], Csp]


class Sppf(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.cv1, self.cv2 = conv(width, width // 2), conv(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        pyramid = [self.cv1(x)]
        while len(pyramid) < 4:
            pyramid.append(F.max_pool2d(pyramid[-1], 5, 1, 2))
        return self.cv2(torch.cat(pyramid, 1))


class Darknet(nn.ModuleList):
    STAGES = ((0,), (1, 2), (3, 4), (5, 6), (7, 8, 9))

    def __init__(self, block: CspBlock, widths: Sequence[int], depths: Sequence[int]) -> None:
        super().__init__([conv(3, widths[0], 6 if block is C3 else 3, 2)])
        for before, after, depth in zip(widths, widths[1:], depths, strict=False):
            self.extend([conv(before, after, 3, 2), block(after, after, depth, True)])
        self.append(Sppf(widths[-1]))
        self.widths = list(widths)

    def forward(self, x: Tensor, stage: int) -> Tensor:
        for layer in self.STAGES[stage - 1]:
            x = self[layer](x)
        return x


class Residual(nn.Module):
    def __init__(self, before: int, inner: int, stride: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv_norm(before, inner, 1, 1)
        self.conv2, self.bn2 = _conv_norm(inner, inner, 3, stride)
        self.conv3, self.bn3 = _conv_norm(inner, 4 * inner, 1, 1)
        self.downsample = nn.Identity() if before == 4 * inner else _conv_norm(before, 4 * inner, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())).relu_()
        return (self.bn3(self.conv3(y)) + self.downsample(x)).relu_()


class ResNet(nn.Module):
    def __init__(self, width: int, depths: Sequence[int]) -> None:
        super().__init__()
        self.standardise = Standardise()
        self.conv1, self.bn1 = _conv_norm(3, width, 7, 2)
        self.widths = [width] + [4 * width << i for i in range(4)]
        for i, depth in enumerate(depths):
            rest = (Residual(self.widths[i + 1], width << i, 1) for _ in range(depth - 1))
            self.add_module(f"layer{i + 1}", nn.Sequential(Residual(self.widths[i], width << i, 2 if i else 1), *rest))

    def forward(self, x: Tensor, stage: int) -> Tensor:
        if stage == 1:
            return self.bn1(self.conv1(self.standardise(x))).relu_()
        return self.get_submodule(f"layer{stage - 1}")(F.max_pool2d(x, 3, 2, 1) if stage == 2 else x)


def _conv_norm(before: int, after: int, kernel: int, stride: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(after))
