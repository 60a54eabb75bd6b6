"""The scan alone in PyTorch."""

import torch
from oracle import Arrays, under
from pieces import Work, device, error, fastest_scan, on_gpu, save
from race import Job
from safetensors.torch import load_file
from twin.layers import token_order
from twin.scan import Scan, plain_scan

# Of the map on which results are compared: several chunks of tokens, yet few enough for the plain scan.
CHECKED_SIDE = 23


def write_case(job: Job) -> None:
    _, channels, side, rank, states = map(int, job.sizes[0].split(","))
    side = min(side, CHECKED_SIDE)
    torch.manual_seed(1)
    weights = {
        "tokens.u": torch.randn(1, side, side, channels),
        "tokens.packed": torch.randn(1, side, side, 4, rank + 2 * states),
        "dt_projs_weight": torch.randn(4, channels, rank) / rank**0.5,
        "dt_projs_bias": torch.randn(4, channels) - 3,
        "A_logs": torch.randn(4 * channels, states),
        "Ds": torch.randn(4 * channels),
    }
    save(job, {"weight": weights, **four_ways(weights, plain_scan)})


def four_ways(weights: Arrays, scan: Scan) -> dict[str, Arrays]:
    """What LoneScan.java computes: the sum of four scans of one image, and the gradients of its mean square."""
    leaves = {name: x.to(device()).clone().requires_grad_() for name, x in weights.items()}
    u, packed, logs = leaves["tokens.u"], leaves["tokens.packed"], leaves["A_logs"]
    order = token_order("ss2d", 1, u.shape[1], u.shape[2], u.device).view(4, -1)
    selection = torch.stack([packed.flatten(0, 2)[order[slot], slot] for slot in range(4)])[:, :, None]
    states = logs.shape[1]
    low_rank, B, C = (x.contiguous() for x in selection.split([packed.shape[-1] - 2 * states, states, states], -1))
    step = torch.einsum("klbr,ker->klbe", low_rank, leaves["dt_projs_weight"]).contiguous()
    tokens, A = u.flatten(0, 2), -logs.exp().unflatten(0, (4, -1))
    each = scan(tokens[order][:, :, None], step, leaves["dt_projs_bias"], A, B, C, leaves["Ds"].view(4, -1))
    y = torch.zeros_like(tokens).index_add(0, order.flatten(), each.flatten(0, 2)).view_as(u)
    gradients = torch.autograd.grad(y.square().mean(), list(leaves.values()))
    return {"output": {"y": y}, "gradient": dict(zip(leaves, gradients, strict=True))}


def pieces(job: Job) -> Work:
    """Timed on operands that are already in each slot's order, with Δ projected and the four results left apart."""
    scan, given = fastest_scan(), load_file(job.path)
    found = four_ways(under("weight/", given), scan)
    worst = max(error(x, given[f"{section}/{name}"]) for section, part in found.items() for name, x in part.items())

    batch, channels, side, _, states = map(int, job.sizes[0].split(","))
    maps, rows, weights = (4, side * side, batch, channels), (4, side * side, batch, states), (4, channels)
    dtype = torch.bfloat16 if on_gpu() else torch.float32
    u, step, B, C = (torch.randn(shape, device=device()).to(dtype) for shape in (maps, maps, rows, rows))
    bias, D = torch.randn(2, *weights, device=device())
    operands = [x.requires_grad_() for x in (u, step, bias - 4, -torch.rand(*weights, states).to(D) * 8, B, C, D)]
    yield "forward", torch.no_grad()(lambda: scan(*operands)), worst
    yield "forward and backward", lambda: torch.autograd.grad(scan(*operands), operands, u.detach()), worst
