"""What the two models share. Mixers take maps with channels last."""

import math
from collections import OrderedDict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .scan import Scan

SENSORS = {"both": ("rgb", "aux"), "rgb": ("rgb",), "aux": ("aux",)}
OTHER = {"rgb": "aux", "aux": "rgb"}
Maps = dict[str, Tensor]


def named(**layers: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(layers))


def squeeze_excite(width: int, bias: bool) -> nn.Sequential:
    hidden = max(width // 16, 4)
    return named(fc1=nn.Linear(width, hidden, bias), relu=nn.ReLU(), fc2=nn.Linear(hidden, width, bias))


def channels_first(x: Tensor) -> Tensor:
    return x.permute(0, 3, 1, 2)


def channels_last(x: Tensor) -> Tensor:
    return x.permute(0, 2, 3, 1)


class Standardise(nn.Module):
    """By ImageNet's mean and deviation."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("moments", torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]), persistent=False)

    def forward(self, image: Tensor) -> Tensor:
        mean, deviation = self.get_buffer("moments")[..., None, None]
        return (image - mean) / deviation


@cache
def token_order(kind: str, window: int, height: int, width: int, device: torch.device) -> Tensor:
    """The pixel that each slot reads at each step, [4·L]. Slots 2 and 3 run backwards."""

    def by(key: Callable[[int, int], tuple[int, ...]]) -> list[int]:
        return sorted(range(height * width), key=lambda pixel: key(*divmod(pixel, width)))

    def horizontal(w: int) -> list[int]:
        return by(lambda i, j: (i, -j if i % 2 else j) if kind == "continuous" else (i // w, j // w, i, j))

    def vertical(w: int) -> list[int]:
        return by(lambda i, j: (j, -i if j % 2 else i) if kind == "continuous" else (j // w, i // w, j, i))

    a, b, c, d = {"msw": (1, 4, 2, 8), "window": (window,) * 4}.get(kind, (1,) * 4)
    return torch.tensor(horizontal(a) + vertical(b) + horizontal(c)[::-1] + vertical(d)[::-1], device=device)


class Tokens(NamedTuple):
    """A scan's operands in each slot's order, [4, L, batch, ·]. `x` is the papers' X."""

    x: Tensor
    step: Tensor
    b: Tensor
    c: Tensor


class Scanner(nn.Module):
    """Four selective scans over a map, with VMamba's parameters."""

    def __init__(self, width: int, inner: int, states: int, scan: Scan, order: str = "ss2d", window: int = 1) -> None:
        super().__init__()
        rank = math.ceil(width / 16)
        self.sizes, self.scan, self.kind, self.window = [rank, states, states], scan, order, window
        self.orders: dict[tuple[int, int, torch.device], Tensor] = {}
        step = torch.empty(4, inner).uniform_(math.log(0.001), math.log(0.1)).exp()
        self.x_proj_weight = nn.Parameter(torch.empty(4, sum(self.sizes), inner).uniform_(-1, 1) / inner**0.5)
        self.dt_projs_weight = nn.Parameter(torch.empty(4, inner, rank).uniform_(-1, 1) / rank**0.5)
        self.dt_projs_bias = nn.Parameter(step.expm1().log())
        self.A_logs = nn.Parameter(torch.arange(1.0, states + 1).log().repeat(4 * inner, 1))
        self.Ds = nn.Parameter(torch.ones(4 * inner))

    def unfold(self, x: Tensor) -> Tensor:
        """[batch, height, width, ·] to [4, L, batch, ·]."""
        return x.flatten(1, 2).transpose(0, 1).contiguous().index_select(0, self._order(x)).unflatten(0, (4, -1))

    def select(self, u: Tensor) -> Tokens:
        x = self.unfold(u)
        low_rank, b, c = torch.einsum("klbe,kpe->klbp", x, self.x_proj_weight).split(self.sizes, -1)
        return Tokens(x, torch.einsum("klbr,ker->klbe", low_rank, self.dt_projs_weight), b, c)

    def merge(self, tokens: Tokens, like: Tensor) -> Tensor:
        """Scans, and adds the four results up at their pixels of a map with the sides of `like`."""
        A = -self.A_logs.exp().unflatten(0, (4, -1))
        y = self.scan(tokens.x, tokens.step, self.dt_projs_bias, A, tokens.b, tokens.c, self.Ds.view(4, -1))
        total = y.new_zeros(y.shape[1:]).index_add_(0, self._order(like), y.flatten(0, 1))
        return total.transpose(0, 1).unflatten(1, like.shape[1:3])

    def _order(self, x: Tensor) -> Tensor:
        """Kept here too, because torch.compile would trace through the function's own cache."""
        key = x.shape[1], x.shape[2], x.device
        if key not in self.orders:
            self.orders[key] = token_order(self.kind, self.window, *key)
        return self.orders[key]
