"""The PyTorch twin's side of bench.py, which tells the protocol."""

import fcntl
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
import twin
from safetensors.torch import load_file, save_file
from torch import Tensor
from triton_scan import triton_scan
from twin.layers import Scanner
from twin.scan import chunked_scan
from twin.training import Training

DEVICE = "cuda"
ROUND_SECONDS = 0.4
Work = Iterator[tuple[str, Callable[[], Any], float]]


def deleted_scan(u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """Costs nothing. The projections that feed a scan still run, but get no gradient."""
    return u.to(step.dtype)


def error(actual: Tensor, expected: Tensor) -> float:
    return float((actual.detach().cpu().float() - expected.cpu()).norm() / expected.norm())


def image(pixels: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    return (pixels.to(DEVICE, non_blocking=True).to(dtype) / 255).permute(0, 3, 1, 2)


def write_case(file: Path, keys: Mapping[str, Any], side: int, batch: int) -> None:
    """Random weights and inputs, and what the twin makes of them in float32 with its plain PyTorch scan."""
    torch.manual_seed(1)
    model = twin.build(keys).to(DEVICE)
    rgb, aux = torch.randint(256, (2, batch, side, side, 3), dtype=torch.uint8)
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
        elif isinstance(module, torch.nn.Linear):
            module.reset_parameters()
        elif isinstance(module, Scanner):
            # At their first values, the skip term and small linear layers would hide the scans from the outputs.
            torch.nn.init.zeros_(module.Ds)
            torch.nn.init.constant_(module.dt_projs_bias, -1)
    with torch.no_grad():
        raw = model(image(rgb), image(aux))
        if isinstance(raw, Tensor):
            target = (torch.rand(batch, side, side, 1) < 0.3).float()
        else:
            corner, size = torch.rand(2, batch, 32, 2) * side / 2
            target = torch.cat([corner, corner + size + 4, torch.randint(3, (batch, 32, 1))], -1)
        sections = {
            "loss": {"loss": model.losses(raw, target.to(DEVICE))["loss"]},
            "output": model.outputs(model.eval()(image(rgb[:1]), image(aux[:1]))),
            "weight": twin.state(model),
            "input": {"rgb": rgb, "aux": aux, "target": target},
        }
    arrays = {f"{s}/{name}": x.float().cpu().contiguous() for s, part in sections.items() for name, x in part.items()}
    save_file(arrays, file)


class Case:
    def __init__(self, file: str, keys: Mapping[str, Any]) -> None:
        self.arrays, self.keys = load_file(file), keys
        self.rgb, self.aux = (self.arrays["input/" + sensor].byte().pin_memory() for sensor in ("rgb", "aux"))

    def section(self, name: str) -> dict[str, Tensor]:
        return {key.split("/")[1]: x for key, x in self.arrays.items() if key.startswith(name + "/")}

    def model(self, variant: str, dtype: torch.dtype) -> Any:
        model: Any = twin.build(self.keys, deleted_scan if variant == "no scan" else triton_scan)
        twin.load(model, self.section("weight"))
        model.to(DEVICE, dtype, memory_format=torch.channels_last).eval()
        with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16, enabled=dtype == torch.bfloat16):
            model(image(self.rgb[:1], dtype), image(self.aux[:1], dtype))  # Builds the tables of token orders.
        if variant == "compiled":
            model.forward = torch.compile(model.forward, mode="reduce-overhead", dynamic=False)
        return model


def training(case: Case, variant: str, recipe: Mapping[str, Any]) -> Work:
    model, target = case.model(variant, torch.float32), case.arrays["input/target"].pin_memory()
    network = torch.autocast(DEVICE, torch.bfloat16)(model.forward)
    model.forward = lambda *images: torch.utils._pytree.tree_map(Tensor.float, network(*images))
    trainer = Training(model, {**recipe, "accumulateTo": 0, "learningRate": 1e-5}, 1_000_000)

    def step() -> Tensor:
        torch.compiler.cudagraph_mark_step_begin()
        return trainer.step(image(case.rgb), image(case.aux), target.to(DEVICE, non_blocking=True))["loss"]

    yield "bfloat16", step, error(step(), case.arrays["loss/loss"])


def latency(case: Case, variant: str) -> Work:
    """For bfloat16 the whole model is converted, which is faster than autocast."""
    for name in ["bfloat16"] if variant == "compiled" else ["float32", "bfloat16"]:
        dtype = getattr(torch, name)

        @torch.no_grad()
        def run(model: Any = case.model(variant, dtype), dtype: torch.dtype = dtype) -> dict[str, Tensor]:  # noqa: B008
            raw = model(image(case.rgb[:1], dtype), image(case.aux[:1], dtype))
            return {key: x.cpu() for key, x in model.outputs(raw).items()}

        outputs = run()
        yield name, run, max(error(outputs[key], x) for key, x in case.section("output").items())


def scan(size: str) -> Work:
    """Of operands that are already in each slot's order, with Δ projected and the four results left apart."""
    batch, channels, side, _, states = map(int, size.split(","))
    maps, rows, weights = (4, side * side, batch, channels), (4, side * side, batch, states), (4, channels)
    u, step, B, C = (torch.randn(shape, device=DEVICE).bfloat16() for shape in (maps, maps, rows, rows))
    bias, D = torch.randn(2, *weights, device=DEVICE)
    operands = [x.requires_grad_() for x in (u, step, bias - 4, -torch.rand(*weights, states).to(D) * 8, B, C, D)]

    def both_ways(run: Any, x: list[Tensor]) -> list[Tensor]:
        y = run(*x)
        return [y, *torch.autograd.grad(y, x, x[0].detach())]

    small = [(x[:, :500] if x.dim() == 4 else x).detach().float().requires_grad_() for x in operands]
    worst = max(map(error, both_ways(triton_scan, small), (x.detach() for x in both_ways(chunked_scan, small))))
    yield f"{size} forward", torch.no_grad()(lambda: triton_scan(*operands)), worst
    yield f"{size} both ways", lambda: both_ways(triton_scan, operands), worst


def milliseconds(once: Callable[[], Any]) -> float:
    """The mean over one round, after two runs to warm up. It waits for the GPU only at the end."""
    once(), once(), torch.cuda.synchronize()
    start, runs = time.perf_counter(), 0
    while runs < 5 or (runs < 200 and time.perf_counter() - start < ROUND_SECONDS):
        once()
        runs += 1
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000 / runs


def main(kind: str, *arguments: str) -> None:
    torch.backends.cudnn.allow_tf32 = False
    with ExitStack() as turn:
        if kind == "scan":
            entries = [entry for size in arguments for entry in scan(size)]
        else:
            file, variant, settings = arguments
            keys, recipe = json.loads(settings)
            case = Case(file, keys)
            if kind == "training" and variant != "compiled":
                # Two eager steps at once might not fit the card.
                fcntl.flock(turn.enter_context(open(file)), fcntl.LOCK_EX)
            entries = list(training(case, variant, recipe) if kind == "training" else latency(case, variant))
        work = {name: run for name, run, _ in entries}
        for run in work.values():
            run(), run(), run()
        torch.cuda.empty_cache()
    print(json.dumps({name: found for name, _, found in entries}), flush=True)
    for line in sys.stdin:
        name = line.strip()
        print(json.dumps(milliseconds(work[name]) if name else torch.cuda.empty_cache()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
