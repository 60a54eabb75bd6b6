"""The LDFE block. Equation numbers are the paper's."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .layers import OTHER, Maps, Scanner, channels_first, channels_last, named, squeeze_excite
from .scan import Scan


@dataclass(frozen=True)
class Switches:
    size: str = "paper"
    swap: bool = True
    global_: str = "enhance"
    local: str = "enhance"
    global_denoise: bool = True
    local_denoise: bool = True
    l1_axis: str = "width"
    l1_scale: str = "mean"
    mixer: str = "scan"


class ChannelNorm(nn.LayerNorm):
    def forward(self, input: Tensor) -> Tensor:
        return channels_first(super().forward(channels_last(input)))


class Gated(nn.Module):
    """Mamba's block around a token mixer, with channels last."""

    def add_gate(self, width: int, inner: int) -> None:
        self.in_proj = nn.Linear(width, 2 * inner, bias=False)
        self.conv2d = nn.Conv2d(inner, inner, 3, padding=1, groups=inner)
        self.out_norm = nn.LayerNorm(inner)
        self.out_proj = nn.Linear(inner, width, bias=False)

    def mix(self, u: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, x: Tensor) -> Tensor:
        x, z = self.in_proj(x).chunk(2, -1)
        u = channels_last(F.silu(self.conv2d(channels_first(x))))
        return self.out_proj(self.out_norm(self.mix(u)) * F.silu(z))


class GatedScan(Scanner, Gated):
    def __init__(self, width: int, inner: int, states: int, scan: Scan) -> None:
        super().__init__(width, inner, states, scan)
        self.add_gate(width, inner)

    def mix(self, u: Tensor) -> Tensor:
        return self.merge(self.select(u), u)


class GatedAttention(Gated):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.add_gate(width, inner)
        self.qkv, self.proj = nn.Linear(inner, 3 * inner), nn.Linear(inner, inner)

    def mix(self, u: Tensor) -> Tensor:
        q, k, v = self.qkv(u.flatten(1, 2)).unflatten(-1, (3, 8, -1)).permute(2, 0, 3, 1, 4)
        return self.proj(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(u.shape))


class GlobalStream(nn.Module):
    def __init__(self, c: int, switches: Switches, scan: Scan) -> None:
        super().__init__()
        self.denoise = switches.global_denoise
        if self.denoise:
            self.main = named(norm=ChannelNorm(c), conv=nn.Conv2d(c, c, 1), grouped=nn.Conv2d(c, c, 1, groups=8))
            depthwise = nn.Conv2d(c, c, 3, padding=1, groups=c)
            self.gate = named(norm=ChannelNorm(c), depthwise=depthwise, pointwise=nn.Conv2d(c, c, 1), silu=nn.SiLU())
        self.norm = nn.LayerNorm(c, eps=1e-6)
        inner, states = (c, 1) if switches.size == "nano" else (2 * c, 16)
        self.op = GatedScan(c, inner, states, scan) if switches.mixer == "scan" else GatedAttention(c, inner)

    def forward(self, own: Tensor, other: Tensor) -> Tensor:
        """Eq. 8, and the residual mixer."""
        x = F.channel_shuffle(self.main(own), 8) * self.gate(other) if self.denoise else own
        return x + channels_first(self.op(self.norm(channels_last(x))))


class Global(nn.ModuleDict):
    """Eq. 6: the channel swap and GS²E."""

    def __init__(self, width: int, switches: Switches, scan: Scan) -> None:
        super().__init__({s: GlobalStream(width, switches, scan) for s in OTHER})
        self.swap = switches.swap
        self.register_buffer("swapped", (torch.arange(width) // (width // 4) % 2 == 1).view(-1, 1, 1), False)

    def forward(self, maps: Maps) -> Maps:
        if self.swap:
            maps = {s: torch.where(self.get_buffer("swapped"), maps[OTHER[s]], x) for s, x in maps.items()}
        return {s: self[s](x, maps[OTHER[s]]) for s, x in maps.items()}


class SpatialAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        for i, kernel in enumerate((3, 5, 7, 9)):
            self.add_module(str(i), nn.Conv1d(width // 4, width // 4, kernel, padding="same", groups=width // 4))
        self.rows, self.columns = nn.GroupNorm(4, width), nn.GroupNorm(4, width)

    def forward(self, x: Tensor) -> Tensor:
        rows, columns = self.rows(self._filter(x.mean(3))), self.columns(self._filter(x.mean(2)))
        return rows.sigmoid()[..., None] * columns.sigmoid()[..., None, :]

    def _filter(self, profile: Tensor) -> Tensor:
        return torch.cat([self.get_submodule(str(i))(part) for i, part in enumerate(profile.chunk(4, 1))], 1)


class LocalStream(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.channel, self.spatial = squeeze_excite(width, bias=True), SpatialAttention(width)
        # The details' mean is near zero, so smaller biases could leave every hidden unit dead.
        for layer in "fc1", "fc2":
            nn.init.ones_(self.channel.get_parameter(f"{layer}.bias"))

    def forward(self, x: Tensor) -> Tensor:
        return x * self.spatial(x) * self.channel(x.mean((2, 3)))[..., None, None]


class Local(nn.Module):
    """LC²E, Eqs. 9 to 11."""

    def __init__(self, width: int, switches: Switches) -> None:
        super().__init__()
        self.axis = {"width": 3, "channel": 1}[switches.l1_axis] if switches.local_denoise else None
        self.norm = torch.sum if switches.l1_scale == "sum" else torch.mean
        self.shared = nn.ModuleList(nn.Conv2d(width, width, 1) for _ in range(3))
        self.rgb, self.aux = LocalStream(width), LocalStream(width)

    def forward(self, maps: Maps) -> Maps:
        rgb, aux = (x / (self.norm(x.abs(), self.axis, True) + 1e-4) if self.axis else x for x in maps.values())
        # A softmax over two values is the sigmoid of their difference.
        fused = torch.lerp(aux, rgb, (rgb - aux).sigmoid())
        shared = self.shared[2](F.silu(self.shared[1](F.silu(self.shared[0](fused)))))
        return {"rgb": maps["rgb"] + self.rgb(rgb) * shared, "aux": maps["aux"] + self.aux(aux) * shared}


class Blend(nn.Module):
    """The rules of Tables 7 and 8 that learn nothing."""

    def __init__(self, rule: str) -> None:
        super().__init__()
        self.rule = rule

    def forward(self, maps: Maps) -> Maps:
        if self.rule == "identity":
            return maps
        both = torch.stack(list(maps.values()))
        share = F.normalize(both.abs().sum(2, True), 1, 0, 1e-8) if self.rule == "l1" else 0.5
        return dict.fromkeys(maps, (share * both).sum(0))


class LaplacianBlock(nn.ModuleDict):
    def __init__(self, width: int, switches: Switches, scan: Scan) -> None:
        super().__init__()
        self["global"] = Global(width, switches, scan) if switches.global_ == "enhance" else Blend(switches.global_)
        self["local"] = Local(width, switches) if switches.local == "enhance" else Blend(switches.local)
        taps = torch.tensor([1.0, 4, 6, 4, 1]) / 16
        self.register_buffer("gaussian", taps.outer(taps).repeat(width, 1, 1, 1), persistent=False)

    def forward(self, maps: Maps) -> Maps:
        """Eqs. 1, 2 and 5."""
        smooth = {s: self._smooth(x) for s, x in maps.items()}
        details = self["local"]({s: x - self._down_up(smooth[s]) for s, x in maps.items()})
        return {s: maps[s] + x + details[s] for s, x in self["global"](smooth).items()}

    def _smooth(self, x: Tensor) -> Tensor:
        return F.conv2d(F.pad(x, (2, 2, 2, 2), "reflect"), self.get_buffer("gaussian"), groups=x.shape[1])

    def _down_up(self, x: Tensor) -> Tensor:
        stuffed = torch.zeros_like(x)
        stuffed[..., ::2, ::2] = 4 * x[..., ::2, ::2]
        return self._smooth(stuffed)
