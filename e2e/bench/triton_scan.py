"""The peer's scan on a GPU, in Triton. It follows the twin's `Scan` protocol.

A program takes a tile of tokens by channels, one state at a time. Both passes first find what each tile adds to a
state, then carry that through the tiles, and then scan within each tile from its true start.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor
from triton.language import tensor

# Tokens in a tile; then the channels in a tile and the warps that share it, for each kernel. Best on an H100.
TILE = 16
SUMS, FORWARD, BACKWARD = (64, 1), (32, 1), (32, 1)


@triton.jit
def _compose(decay: tensor, added: tensor, next_decay: tensor, next_added: tensor) -> tensor:
    return decay * next_decay, added * next_decay + next_added


@triton.jit
def _place(L: tensor, batch: tensor, E: tensor, N: tl.constexpr, T: tl.constexpr, W: tl.constexpr) -> tensor:
    """Where the program's tile lies in a map [K, L, b, E], in B or C [K, b, N, L] and in the states."""
    tile, sequence = tl.program_id(0), tl.program_id(2).to(tl.int64)
    slot, image = sequence // batch, sequence % batch
    t, e = tile * T + tl.arange(0, T), tl.program_id(1) * W + tl.arange(0, W)
    in_map = (slot * L * batch + image) * E + (t[:, None] * batch * E + e[None, :])
    in_states = (sequence * tl.num_programs(0) + tile) * (N + 1) * E + e
    return t, e, slot * E + e, in_map, sequence * N * L + t, in_states


@triton.jit
def _delta(step: tensor, bias: tensor, inside: tensor) -> tensor:
    raw = tl.load(step, inside, 0).to(tl.float32) + bias[None, :]
    return tl.where(inside, tl.maximum(raw, 0) + tl.log(1 + tl.exp(-tl.abs(raw))), 0)


@triton.jit
def _sums(
    x: tensor, step: tensor, bias: tensor, A: tensor, rows: tensor, states: tensor, L: tensor, batch: tensor, E: tensor,
    N: tl.constexpr, T: tl.constexpr, W: tl.constexpr, BACK: tl.constexpr,
) -> None:  # fmt: skip
    """From u and B, the state after the tile; or from dy and C, the gradient of the state before it."""
    t, e, row, at, in_rows, in_states = _place(L, batch, E, N, T, W)
    inside = (t < L)[:, None] & (e < E)[None, :]
    delta = _delta(step + at, tl.load(bias + row, e < E, 0).to(tl.float32), inside)
    value, span, total = tl.load(x + at, inside, 0).to(tl.float32), tl.cumsum(delta, 0), tl.sum(delta, 0)
    if not BACK:
        value, span = value * delta, total[None, :] - span
    tl.store(states + in_states + N * E, total, e < E)
    for n in range(N):
        rate = tl.load(A + row * N + n, e < E, 0).to(tl.float32) * 1.44269504
        weight = tl.load(rows + in_rows + n * L, t < L, 0).to(tl.float32)
        tl.store(states + in_states + n * E, tl.sum(tl.exp2(span * rate[None, :]) * value * weight[:, None], 0), e < E)


@triton.jit
def _carry(
    states: tensor,
    carried: tensor,
    A: tensor,
    tiles: tensor,
    batch: tensor,
    E: tensor,
    N: tl.constexpr,
    BACK: tl.constexpr,
) -> None:
    """Gives each tile what reaches it from the tiles before, or after."""
    n, e, sequence = tl.program_id(0), tl.program_id(1) * 32 + tl.arange(0, 32), tl.program_id(2).to(tl.int64)
    rate = tl.load(A + (sequence // batch * E + e) * N + n, e < E, 0).to(tl.float32)
    h, i = tl.zeros([32], tl.float32), tl.arange(0, 32)
    for first in range(0, tiles, 32):
        tile = tiles - 1 - first - i if BACK else first + i
        at = (sequence * tiles + tile[:, None]) * (N + 1) * E + e[None, :]
        before = at + (N + 1) * E if BACK else at - (N + 1) * E
        inside = (first + i < tiles)[:, None] & (e < E)[None, :]
        follows = inside & (first + i > 0)[:, None]
        decay = tl.exp(rate[None, :] * tl.load(states + before + N * E, follows, 0))
        decay, added = tl.associative_scan((decay, tl.load(states + before + n * E, follows, 0)), 0, _compose)
        reached = decay * h[None, :] + added
        tl.store(carried + at + n * E, reached, inside)
        h = tl.sum(tl.where((i == 31)[:, None], reached, 0), 0)


@triton.jit
def _forward(
    u: tensor, step: tensor, bias: tensor, A: tensor, B: tensor, C: tensor, D: tensor, starts: tensor, y: tensor,
    L: tensor, batch: tensor, E: tensor, N: tl.constexpr, T: tl.constexpr, W: tl.constexpr,
) -> None:  # fmt: skip
    t, e, row, at, in_rows, in_states = _place(L, batch, E, N, T, W)
    inside = (t < L)[:, None] & (e < E)[None, :]
    delta = _delta(step + at, tl.load(bias + row, e < E, 0).to(tl.float32), inside)
    x = tl.load(u + at, inside, 0).to(tl.float32)
    total, v = x * tl.load(D + row, e < E, 0).to(tl.float32)[None, :], x * delta
    for n in range(N):
        rate = tl.load(A + row * N + n, e < E, 0).to(tl.float32) * 1.44269504
        b = tl.load(B + in_rows + n * L, t < L, 0).to(tl.float32)[:, None]
        c = tl.load(C + in_rows + n * L, t < L, 0).to(tl.float32)[:, None]
        decay, h = tl.associative_scan((tl.exp2(delta * rate[None, :]), v * b), 0, _compose)
        total += c * (h + decay * tl.load(starts + in_states + n * E, e < E, 0)[None, :])
    tl.store(y + at, total, inside)


@triton.jit
def _backward(
    u: tensor, step: tensor, bias: tensor, A: tensor, B: tensor, C: tensor, D: tensor, starts: tensor, ends: tensor,
    dy: tensor, du: tensor, d_step: tensor, dB: tensor, dC: tensor, d_weights: tensor,
    L: tensor, batch: tensor, E: tensor, N: tl.constexpr, T: tl.constexpr, W: tl.constexpr,
) -> None:  # fmt: skip
    """`d_weights` is [K, b, tiles, N + 2, E]: each tile's share for A, the bias and D."""
    t, e, row, at, in_rows, in_states = _place(L, batch, E, N, T, W)
    inside = (t < L)[:, None] & (e < E)[None, :]
    offset = tl.load(bias + row, e < E, 0).to(tl.float32)
    delta = _delta(step + at, offset, inside)
    following = _delta(step + at + batch * E, offset, inside & ((t + 1 < L) & (t % T < T - 1))[:, None])
    x, g_y = tl.load(u + at, inside, 0).to(tl.float32), tl.load(dy + at, inside, 0).to(tl.float32)
    v, dv, d_delta = x * delta, tl.zeros([T, W], tl.float32), tl.zeros([T, W], tl.float32)
    shares = d_weights + (tl.program_id(2).to(tl.int64) * tl.num_programs(0) + tl.program_id(0)) * (N + 2) * E + e
    for n in range(N):
        rate = tl.load(A + row * N + n, e < E, 0).to(tl.float32)[None, :]
        b = tl.load(B + in_rows + n * L, t < L, 0).to(tl.float32)[:, None]
        c = tl.load(C + in_rows + n * L, t < L, 0).to(tl.float32)[:, None]
        decay, h = tl.associative_scan((tl.exp2(delta * (rate * 1.44269504)), v * b), 0, _compose)
        h += decay * tl.load(starts + in_states + n * E, e < E, 0)[None, :]
        decay, g = tl.associative_scan((tl.exp2(following * (rate * 1.44269504)), g_y * c), 0, _compose, reverse=True)
        g += decay * tl.load(ends + in_states + n * E, e < E, 0)[None, :]
        tl.atomic_add(dB + in_rows + n * L, tl.sum(g * v, 1), t < L, sem="relaxed")
        tl.atomic_add(dC + in_rows + n * L, tl.sum(g_y * h, 1), t < L, sem="relaxed")
        exponent = g * (h - v * b)
        dv += g * b
        d_delta += exponent * rate
        tl.store(shares + n * E, tl.sum(exponent * delta, 0), e < E)
    d_raw = (d_delta + dv * x) * (1 - tl.exp(-delta))
    tl.store(d_step + at, d_raw, inside)
    tl.store(du + at, dv * delta + g_y * tl.load(D + row, e < E, 0).to(tl.float32)[None, :], inside)
    tl.store(shares + N * E, tl.sum(d_raw, 0), e < E)
    tl.store(shares + (N + 1) * E, tl.sum(g_y * x, 0), e < E)


def _launch(kernel: Any, block: tuple[int, int], u: Tensor, states: int, *arguments: Tensor, **flags: bool) -> None:
    K, L, b, E = u.shape
    grid = triton.cdiv(L, TILE), triton.cdiv(E, block[0]), K * b
    kernel[grid](u, *arguments, L, b, E, states, TILE, block[0], **flags, num_warps=block[1])


def _empty_states(u: Tensor, rows: int) -> Tensor:
    K, L, b, E = u.shape
    return u.new_empty(K, b, triton.cdiv(L, TILE), rows, E, dtype=torch.float32)


def _reaching(x: Tensor, step: Tensor, bias: Tensor, A: Tensor, rows: Tensor, back: bool) -> Tensor:
    (K, _, b, E), N = x.shape, A.shape[-1]
    states, carried = _empty_states(x, N + 1), _empty_states(x, N + 1)
    _launch(_sums, SUMS, x, N, step, bias, A, rows, states, BACK=back)
    _carry[N, triton.cdiv(E, 32), K * b](states, carried, A, states.shape[2], b, E, N, back, num_warps=2)
    return carried


def _run_forward(operands: list[Tensor]) -> list[Tensor]:
    u, step, bias, A, B, _, _ = operands
    starts, y = _reaching(u, step, bias, A, B, back=False), torch.empty_like(u)
    _launch(_forward, FORWARD, u, A.shape[-1], *operands[1:], starts, y)
    return [y, starts]


def _empty_gradients(saved: list[Tensor]) -> list[Tensor]:
    u, step, _, A, B, *_ = saved
    dB, dC = (torch.zeros_like(B, dtype=torch.float32) for _ in range(2))
    return [torch.empty_like(u), torch.empty_like(step), dB, dC, _empty_states(u, A.shape[-1] + 2)]


def _run_backward(saved: list[Tensor], dy: Tensor) -> list[Tensor]:
    u, step, bias, A, _, C, *_ = saved
    ends, gradients = _reaching(dy, step, bias, A, C, back=True), _empty_gradients(saved)
    _launch(_backward, BACKWARD, u, A.shape[-1], *saved[1:], ends, dy, *gradients)
    return gradients


# torch.compile needs them as operators. Eager code calls the functions, and saves the dispatcher's time.
_forward_op = torch.library.custom_op("peer::scan", _run_forward, mutates_args=())
_forward_op.register_fake(lambda x: [torch.empty_like(x[0]), _empty_states(x[0], x[3].shape[-1] + 1)])
_backward_op = torch.library.custom_op("peer::scan_backward", _run_backward, mutates_args=())
_backward_op.register_fake(lambda saved, _: _empty_gradients(saved))


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
        operands = [x.contiguous() for x in (u, step, bias, A, B.permute(0, 2, 3, 1), C.permute(0, 2, 3, 1), D)]
        y, starts = (_forward_op if torch.compiler.is_compiling() else _run_forward)(operands)
        ctx.save_for_backward(*operands, starts)
        return y

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor, ...]:
        run = _backward_op if torch.compiler.is_compiling() else _run_backward
        du, d_step, dB, dC, shares = run(list(ctx.saved_tensors), dy.contiguous())
        total = shares.sum((1, 2))
        return du, d_step, total[:, -2], total[:, :-2].mT, dB.permute(0, 3, 1, 2), dC.permute(0, 3, 1, 2), total[:, -1]


def triton_scan(u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    return _Scan.apply(u.to(step.dtype), step, bias, A, B, C, D)
