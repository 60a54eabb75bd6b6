"""The selective scan. K: slots, L: tokens, b: batch, E: channels, N: states."""

from typing import Any, Protocol

import torch
import torch.nn.functional as F
from torch import Tensor

# Floats in one chunk's states. On a CPU a few such arrays should fit the cache; a GPU wants few, large launches.
CHUNK = {"cpu": 1 << 19, "cuda": 1 << 27}
# With fewer floats than this to a token, a call for each token costs more than the arithmetic.
WIDE = {"cpu": 1 << 12, "cuda": 1 << 22}


class Scan(Protocol):
    def __call__(self, u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
        """y = C·h + D·u, where h ← exp(Δ·A)·h + Δ·B·u from zero, and Δ = softplus(step + bias).

        u, step and y are [K, L, b, E]; B and C [K, L, b, N]; A [K, E, N]; bias and D [K, E].
        """


def plain_scan(u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """The recurrence as the papers write it, differentiated by autograd."""
    h, ys = u.new_zeros(()), []
    delta = F.softplus(step + bias[:, None, None])
    for u_t, delta_t, B_t, C_t in zip(*(x.unbind(1) for x in (u, delta, B, C)), strict=True):
        h = (delta_t[..., None] * A[:, None]).exp() * h + (delta_t * u_t)[..., None] * B_t[:, :, None]
        ys.append((h * C_t[:, :, None]).sum(-1))
    return torch.stack(ys, 1) + D[:, None, None] * u


def chunked_scan(u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """Works in place on a chunk of tokens at a time, and recomputes each chunk's states for the backward pass."""
    delta = F.softplus(step + bias[:, None, None])
    y = _Chunked.apply(delta, delta * u, A.mT[:, None, None].contiguous(), B, C)
    return torch.addcmul(y, D[:, None, None], u)


class _Chunked(torch.autograd.Function):
    """States are [K, tokens, b, N, E], so that the innermost axis is a long one. v is Δ·u."""

    @staticmethod
    def forward(ctx: Any, delta: Tensor, v: Tensor, A: Tensor, B: Tensor, C: Tensor) -> Tensor:
        tokens = max(CHUNK[v.device.type] // (v[:, 0].numel() * B.shape[-1]), 16)
        ctx.chunks = [slice(start, start + tokens) for start in range(0, v.shape[1], tokens)]
        y, starts = torch.empty_like(v), [v.new_zeros(())]
        for t in ctx.chunks:
            _, h = _states(delta[:, t], v[:, t], A, B[:, t], starts[-1])
            y[:, t] = _over_states(C[:, t], h)
            starts.append(h[:, -1].clone())
        ctx.save_for_backward(delta, v, A, B, C, *starts[:-1])
        return y

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor, ...]:
        delta, v, A, B, C, *starts = ctx.saved_tensors
        d_delta, dv, dB, dC = (torch.empty_like(x) for x in (delta, v, B, C))
        dA, carried = torch.zeros_like(A), v.new_zeros(())
        for t, start in zip(reversed(ctx.chunks), reversed(starts), strict=True):
            decay, h = _states(delta[:, t], v[:, t], A, B[:, t], start)
            dh = C[:, t, ..., None] * dy[:, t, :, None]
            dh[:, -1] += carried
            _recur(dh, decay[:, 1:], backwards=True)
            dv[:, t] = _over_states(B[:, t], dh)
            dB[:, t], dC[:, t] = _over_channels(dh, v[:, t]), _over_channels(h, dy[:, t])
            exponent = dh.mul_(decay)
            carried = exponent[:, 0].clone()
            exponent[:, 0] *= start
            exponent[:, 1:] *= h[:, :-1]
            d_delta[:, t] = torch.mul(exponent, A, out=h).sum(-2)
            dA += exponent.mul_(delta[:, t, :, None]).sum((1, 2), keepdim=True)
        return d_delta, dv, dA, dB, dC


def _states(delta: Tensor, v: Tensor, A: Tensor, B: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
    decay, h = (delta[..., None, :] * A).exp_(), B[..., None] * v[..., None, :]
    h[:, 0].addcmul_(decay[:, 0], start)
    _recur(h, decay[:, 1:], backwards=False)
    return decay, h


def _recur(h: Tensor, link: Tensor, backwards: bool) -> None:
    """h[t + 1] += link[t]·h[t] along axis 1, in turn; or its transpose, h[t] += link[t]·h[t + 1]."""

    def spread(earlier: Tensor, factor: Tensor, later: Tensor) -> None:
        (earlier if backwards else later).addcmul_(factor, later if backwards else earlier)

    if h.shape[1] <= 4 or h[:, 0].numel() >= WIDE[h.device.type]:
        rows = h.unbind(1)
        steps = list(zip(rows, link.unbind(1), rows[1:], strict=False))
        for each in reversed(steps) if backwards else steps:
            spread(*each)
        return
    # The odd tokens form a recurrence of half the length, and each even token hangs on its neighbours.
    odd, pairs = h[:, 1::2], h.shape[1] // 2
    into = h[:, : 2 * pairs : 2], link[:, ::2], odd
    out_of = h[:, 1:-1:2], link[:, 1::2], h[:, 2::2]
    spread(*(out_of if backwards else into))
    _recur(odd, link[:, 1 : 2 * pairs - 2 : 2] * link[:, 2::2], backwards)
    spread(*(into if backwards else out_of))


def _over_states(weights: Tensor, h: Tensor) -> Tensor:
    return weights * h[..., 0, :] if h.shape[-2] == 1 else (weights[..., None, :] @ h)[..., 0, :]


def _over_channels(h: Tensor, weights: Tensor) -> Tensor:
    return (h * weights[..., None, :]).sum(-1) if h.shape[-2] == 1 else (weights[..., None, :] @ h.mT)[..., 0, :]
