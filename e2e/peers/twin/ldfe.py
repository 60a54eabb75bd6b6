"""LDFE: two backbones that meet in Laplacian blocks, under a path aggregation neck."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from . import detection
from .backbones import C3, C2f, CspBlock, Darknet, ResNet, conv
from .laplacian import LaplacianBlock, Switches
from .layers import SENSORS, Maps
from .scan import Scan


@dataclass(frozen=True)
class Config(Switches):
    backbone: str = "v8"
    taps: str = "pooled"
    sensors: str = "both"
    stages: Sequence[int] = (2, 3, 5)
    box_prior: str = "flat"


PRESETS = {
    "paper": Config(),
    "stock": Config(size="stock", taps="stock"),
    "nano": Config(size="nano", taps="stock", stages=(3, 4, 5), box_prior="small"),
}


def backbone(config: Config) -> Darknet | ResNet:
    block = C3 if config.backbone == "v5" else C2f
    match config.backbone, config.size:
        case "resnet50", "nano":
            return ResNet(16, (1, 1, 1, 1))
        case "resnet50", _:
            return ResNet(64, (3, 4, 6, 3))
        case _, "nano":
            return Darknet(block, (16, 32, 64, 128, 256), (1, 2, 2, 1))
        case "v5", "stock":
            return Darknet(block, (64, 128, 256, 512, 1024), (3, 6, 9, 3))
    return Darknet(block, (64, 128, 256, 512, 512), (3, 6, 6, 3) if config.size == "stock" else (3, 9, 9, 3))


def halve(x: Tensor) -> Tensor:
    return F.avg_pool2d(x, 2, ceil_mode=True)


class Neck(nn.ModuleDict):
    """Unpooled taps leave a gap: their strides are 4, 8 and 32."""

    def __init__(self, config: Config, taps: Sequence[int]) -> None:
        super().__init__()
        block: CspBlock = C3 if config.backbone == "v5" and config.size != "stock" else C2f
        depth, fine, middle, coarse = (1, 64, 128, 256) if config.size == "nano" else (3, 256, 512, 512)
        if (config.backbone, config.size) == ("resnet50", "paper"):
            coarse = 1024
        self.widths, self.gap = (fine, middle, coarse), config.taps == "unpooled"
        self["12"] = block(taps[2] + taps[1], middle, depth, False)
        self["15"] = block(middle + taps[0], fine, depth, False)
        self["16"], self["18"] = conv(fine, fine, 3, 2), block(fine + middle, middle, depth, False)
        self["19"], self["21"] = conv(middle, middle, 3, 2), block(middle + taps[2], coarse, depth, False)

    def forward(self, t3: Tensor, t4: Tensor, t5: Tensor) -> list[Tensor]:
        def up_and_join(x: Tensor, factor: int, finer: Tensor) -> Tensor:
            return torch.cat([F.interpolate(x, scale_factor=factor)[..., : finer.shape[2], : finer.shape[3]], finer], 1)

        n = self["12"](up_and_join(t5, 4 if self.gap else 2, t4))
        o3 = self["15"](up_and_join(n, 2, t3))
        o4 = self["18"](torch.cat([self["16"](o3), n], 1))
        down = halve(self["19"](o4)) if self.gap else self["19"](o4)
        return [o3, o4, self["21"](torch.cat([down, t5], 1))]


class Ldfe(nn.Module):
    def __init__(self, config: Config, classes: int, scan: Scan) -> None:
        super().__init__()
        self.config, self.taps = config, (3, 4, 5) if config.taps == "stock" else (2, 3, 5)
        for sensor in SENSORS[config.sensors]:
            self.add_module(sensor, stream := backbone(config))
        stages = config.stages if config.sensors == "both" else ()
        self.fusion = nn.ModuleDict({str(i): LaplacianBlock(stream.widths[i - 1], config, scan) for i in stages})
        self.neck = Neck(config, [stream.widths[i - 1] for i in self.taps])
        strides = (4, 8, 32) if self.neck.gap else (8, 16, 32)
        self.head = detection.Head(self.neck.widths, strides, classes, config.box_prior)

    def forward(self, rgb: Tensor, aux: Tensor) -> detection.Raw:
        maps, taps = {s: rgb if s == "rgb" else aux for s in SENSORS[self.config.sensors]}, []
        for stage in range(1, 6):
            maps = {s: self.get_submodule(s)(x, stage) for s, x in maps.items()}
            if str(stage) in self.fusion:
                maps = self.fusion[str(stage)](maps)
            if stage in self.taps:
                first, *rest = maps.values()
                tap = sum(rest, first) if self.fusion else sum(rest, first) / len(maps)
                taps.append(halve(tap) if self.config.taps == "pooled" and stage < 5 else tap)
        return self.head(self.neck(*taps))

    def outputs(self, raw: detection.Raw) -> Maps:
        return {"boxes": raw.corners() * raw.strides, "scores": raw.logits.sigmoid()}

    def losses(self, raw: detection.Raw, target: Tensor) -> Maps:
        return detection.losses(raw, target)
