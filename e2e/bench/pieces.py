"""What the peers have in common."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from race import Job
from safetensors.torch import save_file
from torch import Tensor
from twin.scan import Scan, chunked_scan

# Each piece's name, one run of it, and how far its result is from the reference, if there is one.
Work = Iterator[tuple[str, Callable[[], Any], float | None]]


def on_gpu() -> bool:
    """A peer on the CPU is shown no card."""
    return bool(os.environ["CUDA_VISIBLE_DEVICES"])


def device() -> str:
    return "cuda" if on_gpu() else "cpu"


def fastest_scan() -> Scan:
    if not on_gpu():
        return chunked_scan
    from triton_scan import triton_scan

    return triton_scan


def error(actual: Tensor, expected: Tensor) -> float:
    return float((actual.detach().cpu().float() - expected.cpu()).norm() / expected.norm())


def save(job: Job, sections: Mapping[str, Mapping[str, Tensor]]) -> None:
    arrays = {f"{section}/{name}": x for section, part in sections.items() for name, x in part.items()}
    save_file({name: x.detach().float().cpu().contiguous() for name, x in arrays.items()}, job.path)
