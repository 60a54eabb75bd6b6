"""LEAF-Mamba: fusion, decoder and loss. Equation numbers are the paper's. Maps have channels last."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import OTHER, SENSORS, Maps, Standardise, Tokens, channels_first, channels_last, named, squeeze_excite
from .scan import Scan
from .vmamba import Block, Conv, Encoder, Mixing, mlp


@dataclass(frozen=True)
class Config:
    width: int = 96
    depths: Sequence[int] = (2, 2, 8, 2)
    drop_path: float = 0.2
    sensors: str = "both"
    scan: str = "msw"
    window: int = 2
    csop: bool = True
    sim: bool = True
    sem: bool = True
    similarity: str = "covariance"
    pool: str = "conv"
    swap: str = "c"
    weight: str = "c"
    merge: str = "concat"


PRESETS = {"paper": Config(), "nano": Config(width=16, depths=(2, 2, 2, 2), drop_path=0)}


def resize(x: Tensor, sides: Sequence[int]) -> Tensor:
    return channels_last(F.interpolate(channels_first(x), tuple(sides), mode="bilinear"))


class RowFilters(nn.Module):
    """Four filters for each of the 64 rows of a covariance matrix."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(64, 4, 64).uniform_(-1 / 8, 1 / 8))
        self.bias = nn.Parameter(torch.empty(256).uniform_(-1 / 8, 1 / 8))

    def forward(self, rows: Tensor) -> Tensor:
        return F.conv1d(rows, self.weight.view(256, 1, 64), self.bias, groups=64).flatten(1).relu()


class Csop(nn.ModuleDict):
    """Eqs. 6 to 8: a similarity map for each sensor."""

    def __init__(self, width: int, config: Config) -> None:
        super().__init__({s: named(reduce=nn.Conv2d(width, config.width, 1)) for s in OTHER})
        self.config = config
        for own in self.values() if config.similarity == "covariance" else ():
            own.add_module("rows", RowFilters() if config.pool == "conv" else None)
            own.add_module("fc", nn.Linear(256 if config.pool == "conv" else 64, 64))

    def forward(self, maps: Maps) -> Maps:
        reduced = {s: self.get_submodule(f"{s}.reduce")(channels_first(x)) for s, x in maps.items()}
        rgb, aux = (F.adaptive_avg_pool2d(reduced[s], 8).flatten(2) for s in ("rgb", "aux"))
        if self.config.similarity == "cosine":
            cells = dict.fromkeys(maps, (1 + F.cosine_similarity(rgb, aux)) / 2)
        else:
            covariance = (aux - aux.mean(1, True)).mT @ (rgb - rgb.mean(1, True)) / (self.config.width - 1)
            cells = {"rgb": self._pool("rgb", covariance.mT), "aux": self._pool("aux", covariance)}
        return {s: resize(cells[s].view(-1, 8, 8, 1), x.shape[1:3]) for s, x in maps.items()}

    def _pool(self, sensor: str, rows: Tensor) -> Tensor:
        if self.config.pool == "conv":
            summary = self.get_submodule(f"{sensor}.rows")(rows)
        else:
            summary = rows.mean(-1) if self.config.pool == "avg" else rows.amax(-1)
        return self.get_submodule(f"{sensor}.fc")(summary).sigmoid()


class Selective(nn.Module):
    """What SIM and SEM have in common: a mixer for each sensor, one of whose operands a similarity map can weight."""

    def __init__(self, width: int, config: Config, scan: Scan) -> None:
        super().__init__()
        self.config, self.csop = config, Csop(width, config) if config.csop else None
        self.rgb, self.aux = Mixing(width, scan), Mixing(width, scan)
        self.mixers = {"rgb": self.rgb, "aux": self.aux}

    def select(self, maps: Maps) -> dict[str, Tokens]:
        return {s: self.mixers[s].select(x) for s, x in maps.items()}

    def mix(self, maps: Maps, tokens: dict[str, Tokens], operand: str, gates: Maps) -> Maps:
        for s, gate in gates.items():
            tokens[s] = tokens[s]._replace(**{operand: getattr(tokens[s], operand) * self.mixers[s].op.unfold(gate)})
        return {s: x + self.mixers[s].mix(tokens[s], x) for s, x in maps.items()}


class Interaction(Selective):
    def forward(self, maps: Maps) -> Maps:
        """Eq. 9."""
        own, swap = self.select(maps), self.config.swap
        crossed = {s: own[s]._replace(**{swap: getattr(own[OTHER[s]], swap)}) for s in own}
        distance = {s: 1 - similarity for s, similarity in self.csop(maps).items()} if self.csop else {}
        return self.mix(maps, crossed, "c", distance)


class Enhancement(Selective):
    def __init__(self, width: int, config: Config, scan: Scan) -> None:
        super().__init__(width, config, scan)
        self.merge = nn.Linear(2 * width, width) if config.merge == "concat" else None
        self.norm2, self.mlp = nn.LayerNorm(width), mlp(width)

    def forward(self, maps: Maps) -> Tensor:
        """Eq. 10, and the merging of the two streams."""
        rgb, aux = self.mix(maps, self.select(maps), self.config.weight, self.csop(maps) if self.csop else {}).values()
        merged = self.merge(torch.cat([rgb, aux], -1)) if self.merge else rgb + aux
        return merged + self.mlp(self.norm2(merged))


class Fusion(nn.Module):
    def __init__(self, width: int, config: Config, scan: Scan) -> None:
        super().__init__()
        self.sim = Interaction(width, config, scan) if config.sim and config.sensors == "both" else nn.Identity()
        self.sem = Enhancement(width, config, scan) if config.sem and config.sensors == "both" else None

    def forward(self, maps: Maps) -> tuple[Maps, Tensor]:
        maps = self.sim(maps)
        return maps, self.sem(maps) if self.sem else torch.stack(list(maps.values())).sum(0)


class Cbam(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.fc1, _, self.fc2 = squeeze_excite(width, bias=False)
        self.spatial = Conv(2, 1, 7, padding=3, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        pooled = torch.stack([x.mean((1, 2), True), x.amax((1, 2), True)])
        x = x * self.fc2(self.fc1(pooled).relu()).sum(0).sigmoid()
        return x * self.spatial(torch.stack([x.mean(-1), x.amax(-1)], -1)).sigmoid()


class Level(nn.Module):
    def __init__(self, width: int, coarsest: bool, scan: Scan) -> None:
        super().__init__()
        self.reduce = None if coarsest else nn.Linear(2 * width, width)
        self.block, self.cbam, self.head = Block(width, scan), Cbam(width), nn.Linear(width, 1)

    def forward(self, x: Tensor, coarser: Tensor | None) -> tuple[Tensor, Tensor]:
        x = self.cbam(self.block(x + resize(self.reduce(coarser), x.shape[1:3]) if self.reduce else x))
        return x, self.head(x)


class LeafMamba(nn.Module):
    def __init__(self, config: Config, scan: Scan) -> None:
        super().__init__()
        self.sensors, self.standardise = SENSORS[config.sensors], Standardise()
        for sensor in self.sensors:
            encoder = Encoder(config.width, config.depths, config.drop_path, scan, config.scan, config.window)
            self.add_module(sensor, encoder)
        self.fusion = nn.ModuleList(Fusion(config.width << stage, config, scan) for stage in range(4))
        self.decoder = nn.ModuleList(Level(config.width << stage, stage == 3, scan) for stage in range(4))
        for linear in self.modules():
            if isinstance(linear, nn.Linear):
                nn.init.normal_(linear.weight, std=0.02)
                if linear.bias is not None:
                    nn.init.zeros_(linear.bias)

    def forward(self, rgb: Tensor, aux: Tensor) -> Tensor:
        """Logits [batch, 4, height, width], finest level first."""
        maps = {s: channels_last(self.standardise(rgb if s == "rgb" else aux)) for s in self.sensors}
        fused, logits, x = [], [], None
        for stage, fusion in enumerate(self.fusion):
            maps, both = fusion({s: self.get_submodule(s)(own, stage) for s, own in maps.items()})
            fused.append(both)
        for level, lateral in zip(reversed(self.decoder), reversed(fused), strict=True):
            x, small = level(lateral, x)
            logits.append(resize(small, rgb.shape[2:])[..., 0])
        return torch.stack(logits[::-1], 1)

    def outputs(self, logits: Tensor) -> Maps:
        return {"saliency": logits[:, 0].sigmoid()}

    def losses(self, logits: Tensor, target: Tensor) -> Maps:
        """The pixel-position-aware loss, for masks [batch, height, width, 1]."""
        mask, p, pixels = channels_first(target), logits.sigmoid(), (2, 3)
        box = F.avg_pool2d(F.avg_pool2d(mask, (31, 1), 1, (15, 0)), (1, 31), 1, (0, 15))
        weight = 1 + 5 * (box - mask).abs()
        entropy = F.binary_cross_entropy_with_logits(logits, mask.expand_as(logits), weight, reduction="none")
        both, either = (weight * p * mask).sum(pixels), (weight * (p + mask)).sum(pixels)
        bce = (entropy.sum(pixels) / weight.sum(pixels)).mean(0).sum()
        iou = (1 - (both + 1) / (either - both + 1)).mean(0).sum()
        return {"loss": bce + iou, "bce": bce, "iou": iou}
