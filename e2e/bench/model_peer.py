"""The PyTorch twin's training step and latency."""

from collections.abc import Mapping
from typing import Any

import torch
import twin
from oracle import under
from pieces import Work, device, error, fastest_scan, on_gpu, save
from race import Job
from safetensors.torch import load_file
from torch import Tensor
from twin.layers import Scanner
from twin.training import Training


def deleted_scan(u: Tensor, step: Tensor, bias: Tensor, A: Tensor, B: Tensor, C: Tensor, D: Tensor) -> Tensor:
    """Costs nothing. The projections that feed a scan still run, but get no gradient."""
    return u.to(step.dtype)


def pinned(x: Tensor) -> Tensor:
    return x.pin_memory() if on_gpu() else x


def image(pixels: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    return (pixels.to(device(), non_blocking=True).to(dtype) / 255).permute(0, 3, 1, 2)


def write_case(job: Job) -> None:
    """Random weights and inputs, and what the twin makes of them in float32 with its plain PyTorch scan."""
    torch.manual_seed(1)
    model, side, batch = twin.build(job.keys).to(device()), job.side, job.batch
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
            "loss": {"loss": model.losses(raw, target.to(device()))["loss"]},
            "output": model.outputs(model.eval()(image(rgb[:1]), image(aux[:1]))),
            "weight": twin.state(model),
            "input": {"rgb": rgb, "aux": aux, "target": target},
        }
    save(job, sections)


class Case:
    def __init__(self, job: Job) -> None:
        self.arrays, self.keys = load_file(job.path), job.keys
        self.rgb, self.aux = (pinned(self.arrays["input/" + sensor].byte()) for sensor in ("rgb", "aux"))

    def section(self, name: str) -> dict[str, Tensor]:
        return under(name + "/", self.arrays)

    def model(self, variant: str, dtype: torch.dtype) -> Any:
        scan = deleted_scan if variant == "no scan" else fastest_scan()
        # Tracing the CPU scan's loops would take hours.
        model: Any = twin.build(
            self.keys, torch.compiler.disable(scan) if variant == "compiled" and not on_gpu() else scan
        )
        twin.load(model, self.section("weight"))
        model.to(device(), dtype, memory_format=torch.channels_last).eval()
        with torch.no_grad(), torch.autocast(device(), torch.bfloat16, enabled=dtype == torch.bfloat16):
            model(image(self.rgb[:1], dtype), image(self.aux[:1], dtype))  # Builds the tables of token orders.
        if variant == "compiled":
            model.forward = torch.compile(model.forward, mode="reduce-overhead" if on_gpu() else None, dynamic=False)
        return model


def training(case: Case, variant: str, recipe: Mapping[str, Any]) -> Work:
    model, target = case.model(variant, torch.float32), pinned(case.arrays["input/target"].clone())
    if on_gpu():
        network = torch.autocast(device(), torch.bfloat16)(model.forward)
        model.forward = lambda *images: torch.utils._pytree.tree_map(Tensor.float, network(*images))
    rgb, aux, expected = case.rgb, case.aux, case.arrays["loss/loss"].clone()
    # The file's copy of the weights must not count towards the peak.
    case.arrays.clear()
    trainer = Training(model, {**recipe, "accumulateTo": 0, "learningRate": 1e-5}, 1_000_000)

    def step() -> Tensor:
        torch.compiler.cudagraph_mark_step_begin()
        return trainer.step(image(rgb), image(aux), target.to(device(), non_blocking=True))["loss"]

    yield "bfloat16" if on_gpu() else "float32", step, error(step(), expected)


def latency(case: Case, variant: str) -> Work:
    """For bfloat16 the whole model is converted, which is faster than autocast."""
    on_card = ["bfloat16"] if variant == "compiled" else ["float32", "bfloat16"]
    for name in on_card if on_gpu() else ["float32"]:
        dtype = getattr(torch, name)

        @torch.no_grad()
        def run(model: Any = case.model(variant, dtype), dtype: torch.dtype = dtype) -> dict[str, Tensor]:  # noqa: B008
            raw = model(image(case.rgb[:1], dtype), image(case.aux[:1], dtype))
            return {key: x.cpu() for key, x in model.outputs(raw).items()}

        outputs = run()
        yield name, run, max(error(outputs[key], x) for key, x in case.section("output").items())
